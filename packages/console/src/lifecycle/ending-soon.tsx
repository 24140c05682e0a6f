import { Box, NativeSelect } from "@mantine/core"
import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import type { ItemOf, ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { useFilters, usePaging } from "../design/address.ts"
import { Tag } from "../design/badges.tsx"
import { Bars, type Series } from "../design/charts/charts.tsx"
import { byMonth } from "../design/charts/months.ts"
import { counted, day, unknown } from "../design/format.ts"
import { type Column, DataTable, Pager } from "../design/lists/data-table.tsx"
import { Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { WithFeeds } from "../sync/with-feeds.tsx"

const columns: ReadonlyArray<Column<ItemOf<"getEolTimeline">>> = [
  { title: "Product", cell: ({ product_name }) => product_name },
  { title: "Release", cell: ({ label }) => label },
  { title: "Category", wide: true, cell: ({ category }) => category },
  { title: "Support ends", nowrap: true, wide: true, cell: ({ eol_date }) => day(eol_date) },
  {
    title: "Left",
    right: true,
    cell: ({ days_until_eol: days }) =>
      days === null ? unknown : <Tag tone={days <= 30 ? "serious" : "neutral"}>{counted(days, "day")}</Tag>,
  },
]

const series: ReadonlyArray<Series> = [{ name: "releases", label: "Releases", color: "blue" }]

const Releases = ({ timeline }: { readonly timeline: ReplyOf<"getEolTimeline"> }): ReactNode => {
  const { oneOf, set } = useFilters()
  const paging = usePaging(10, "ending")
  const categories = [...new Set(timeline.items.map(({ category }) => category))].sort()
  const category = oneOf("category", categories)
  const releases = timeline.items.filter((release) => category === undefined || release.category === category)
  const months = byMonth(releases, ({ eol_date }) => eol_date, [timeline.from, timeline.to])
  return (
    <>
      <NativeSelect
        size="xs"
        label="Category"
        w={160}
        data={[{ value: "", label: "Any" }, ...categories]}
        value={category ?? ""}
        onChange={(event) => set({ category: event.target.value, ending: null })}
      />
      <Box my="md">
        <Bars
          label={`${counted(releases.length, "release")} by the month in which support ends`}
          points={months.map(({ at, items }) => ({ at, releases: items.length }))}
          series={series}
        />
      </Box>
      <DataTable
        label="Coming ends of life"
        rows={releases.slice(paging.offset, paging.offset + paging.limit)}
        columns={columns}
        keyOf={({ product_slug, release }) => `${product_slug} ${release}`}
        empty={<Remark>No tracked release ends in this time.</Remark>}
      />
      <Pager paging={paging} total={releases.length} />
    </>
  )
}

const Year = (): ReactNode => (
  <Loaded query={useApi("getEolTimeline", { days: 365 })}>{(timeline) => <Releases timeline={timeline} />}</Loaded>
)

export const EndingSoon = (): ReactNode => (
  <Section title="Coming ends of life" description="Releases whose support ends within a year.">
    {useSession().can("getEolTimeline") ? (
      <WithFeeds needs={["eol"]}>
        <Year />
      </WithFeeds>
    ) : (
      <Remark>Sign in to see them.</Remark>
    )}
  </Section>
)

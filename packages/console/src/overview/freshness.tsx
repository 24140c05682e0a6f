import { Text } from "@mantine/core"
import type { ReactNode } from "react"
import { unknown } from "../design/format.ts"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { Section } from "../design/page.tsx"
import { Loaded } from "../design/states.tsx"
import { PageLink, TimeAgo } from "../design/text.tsx"
import { SourceProgress, SourceState } from "../sync/source-state.tsx"
import { type Source, useStatus } from "../sync/status.ts"

const urgency: ReadonlyArray<Source["state"]> = ["syncing", "failed", "stale", "never_synced", "ok"]

const small = (content: ReactNode): ReactNode => (
  <Text size="xs" c="dimmed">
    {content}
  </Text>
)

const columns: ReadonlyArray<Column<Source>> = [
  {
    title: "Feed",
    cell: (source) => (
      <>
        <span title={source.title}>{source.name}</span>
        <SourceProgress source={source} />
      </>
    ),
  },
  {
    title: "Current as of",
    nowrap: true,
    cell: ({ last_success }) => small(last_success ? <TimeAgo instant={last_success} /> : unknown),
  },
  { title: "State", right: true, cell: (source) => <SourceState source={source} /> },
]

/** Whatever is running or wrong comes first. A feed that is off counts once it has been loaded from files. */
export const Freshness = (): ReactNode => {
  const query = useStatus()
  const used = (query.data?.sources ?? [])
    .filter(({ turned_off, state }) => turned_off === null || state !== "never_synced")
    .toSorted((a, b) => urgency.indexOf(a.state) - urgency.indexOf(b.state))
  const fresh = used.filter(({ freshness, last_error }) => freshness === "fresh" && last_error === null).length
  return (
    <Section
      title="Feeds"
      description={query.data && `${fresh} of ${used.length} are up to date.`}
      actions={<PageLink to="/sources">Details</PageLink>}
    >
      <Loaded query={query}>
        {() => <DataTable label="Feeds" rows={used} columns={columns} keyOf={({ name }) => name} empty={null} dense />}
      </Loaded>
    </Section>
  )
}

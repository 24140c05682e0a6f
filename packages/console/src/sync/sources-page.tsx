import { Text } from "@mantine/core"
import type { ReactNode } from "react"
import { count, day, unknown } from "../design/format.ts"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { Page, Section } from "../design/page.tsx"
import { Loaded } from "../design/states.tsx"
import { TimeAgo } from "../design/text.tsx"
import { SourceRemarks, SourceState } from "./source-state.tsx"
import { type Source, useStatus } from "./status.ts"

const columns: ReadonlyArray<Column<Source>> = [
  {
    title: "Source",
    width: "35%",
    cell: ({ title, licence, notice }) => (
      <>
        {title}
        <Text size="xs" c="dimmed" maw={480} style={{ overflowWrap: "anywhere" }}>
          {licence}
          {notice && `. ${notice}`}
        </Text>
      </>
    ),
  },
  {
    title: "State",
    width: "25%",
    wide: true,
    cell: (source) => (
      <>
        <SourceState source={source} />
        <SourceRemarks source={source} />
      </>
    ),
  },
  { title: "Records", right: true, wide: true, cell: ({ records }) => count(records) },
  { title: "Rejected", right: true, wide: true, cell: ({ rejected_records }) => count(rejected_records) },
  { title: "Data of", nowrap: true, wide: true, cell: ({ data_date }) => day(data_date) },
  {
    title: "Current as of",
    nowrap: true,
    wide: true,
    cell: ({ last_success }) => (last_success ? <TimeAgo instant={last_success} /> : unknown),
  },
]

export default function SourcesPage(): ReactNode {
  return (
    <Page title="Data sources" description="Glacis knows what these feeds know.">
      <Section title="Feeds">
        <Loaded query={useStatus()}>
          {({ sources }) => (
            <DataTable label="Feeds" rows={sources} columns={columns} keyOf={({ name }) => name} empty={null} />
          )}
        </Loaded>
      </Section>
    </Page>
  )
}

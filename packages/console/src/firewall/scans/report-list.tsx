import type { ReactNode } from "react"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { count } from "../../design/format.ts"
import type { Column } from "../../design/lists/data-table.tsx"
import { Listing, pageInput } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Remark } from "../../design/states.tsx"
import { Detail, PageLink, TimeAgo } from "../../design/text.tsx"
import { OutcomeTag } from "./outcome.tsx"

type Heading = ItemOf<"listScanReports">

export const originOf = ({ source, event_type, ref }: Pick<Heading, "source" | "event_type" | "ref">): string =>
  [source, event_type, ref].filter(Boolean).join(" · ")

const columns: ReadonlyArray<Column<Heading>> = [
  {
    title: "Scan of",
    cell: (scan) => (
      <div className="breaks">
        <PageLink to={`/reports/${scan.scan_id}`}>{scan.repository || "An unnamed project"}</PageLink>
        <Detail>{originOf(scan)}</Detail>
      </div>
    ),
  },
  { title: "Outcome", cell: (scan) => <OutcomeTag {...scan} /> },
  { title: "Packages", right: true, wide: true, cell: ({ summary }) => count(summary.total_packages) },
  { title: "Blocked", right: true, wide: true, cell: ({ summary }) => count(summary.blocked) },
  { title: "When", right: true, wide: true, cell: ({ created_at }) => <TimeAgo instant={created_at} /> },
]

export const ReportList = (): ReactNode => {
  const paging = usePaging(10)
  return (
    <Section title="Stored reports" description="From this page and from CI webhooks, kept for 90 days.">
      <Listing
        label="Stored reports"
        query={useApi("listScanReports", { ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        keyOf={({ scan_id }) => scan_id}
        empty={<Remark>None yet. Each scan leaves one here.</Remark>}
      />
    </Section>
  )
}

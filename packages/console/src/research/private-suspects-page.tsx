import { CircleCheck } from "lucide-react"
import { type ReactNode, useState } from "react"
import { TenantPage, useTenant } from "../access/tenant.tsx"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { NoteField } from "../design/forms/fields.tsx"
import { Confirm, Form } from "../design/forms/form.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { actionsColumn, Listing, Panel, pageInput } from "../design/lists/listing.tsx"
import { Empty } from "../design/states.tsx"
import { Detail } from "../design/text.tsx"
import { type Decided, DecidedTag, decisionDialogs, Evidence, submitFor, suspectColumns } from "./suspects.tsx"

type PrivateSuspect = ItemOf<"listPrivateSuspects">

const ReviewForm = ({
  verdict,
  suspect: { scan_id, scan },
}: {
  readonly verdict: Decided
  readonly suspect: PrivateSuspect
}): ReactNode => {
  const [reason, setReason] = useState("")
  const org_id = useTenant()
  return (
    <Form {...submitFor(verdict)} run={() => api("reviewPrivateSuspect", { scan_id, verdict, reason, org_id })}>
      <Evidence scan={scan} />
      <NoteField
        label="Reason"
        description="This holds for this organisation alone, and overrules no feed."
        required
        value={reason}
        onChange={setReason}
      />
    </Form>
  )
}

export default function PrivateSuspectsPage(): ReactNode {
  const [paging, org_id] = [usePaging(), useTenant()]
  const columns: ReadonlyArray<Column<PrivateSuspect>> = [
    ...suspectColumns,
    {
      title: "Review",
      wide: true,
      cell: ({ review }) =>
        review && (
          <>
            <DecidedTag verdict={review.verdict} />
            <Detail>{review.reason}</Detail>
          </>
        ),
    },
    actionsColumn((suspect) =>
      suspect.review === null ? (
        decisionDialogs(suspect.purl, (verdict) => <ReviewForm verdict={verdict} suspect={suspect} />)
      ) : (
        <Confirm
          title={`Withdraw the review of ${suspect.purl}`}
          button="Withdraw"
          submit="Withdraw"
          run={() => api("withdrawPrivateReview", { scan_id: suspect.scan_id, org_id })}
        >
          Its scan will decide about it again.
        </Confirm>
      ),
    ),
  ]
  return (
    <TenantPage
      title="Private suspects"
      description="The scan of a private package stays in its organisation, whose admins confirm or clear it."
    >
      <Panel>
        <Listing
          label="Private suspects"
          query={useApi("listPrivateSuspects", { org_id, ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ scan_id }) => scan_id}
          empty={
            <Empty icon={CircleCheck} title="No suspects">
              Releases come here when the scan of a private package finds a chain of signals.
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

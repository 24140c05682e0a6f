import { CircleCheck } from "lucide-react"
import type { ReactNode } from "react"
import { Picker } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { Choice, FieldRow, NoteField, type Options, useFields } from "../../design/forms/fields.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { FilterBar, useStatusTabs } from "../../design/lists/filter-bar.tsx"
import { Panel, pageInput } from "../../design/lists/listing.tsx"
import { Empty, Notice } from "../../design/states.tsx"
import { Detail, PageLink, TimeAgo } from "../../design/text.tsx"
import { ExpiryField } from "../allowlist/expiry-field.tsx"
import { GatedForm } from "../allowlist/gated-form.tsx"
import { BuildOrigin } from "../build-origin.tsx"
import type { Queue, Terms } from "../decisions/queue.ts"
import { RequestTable } from "../decisions/request-table.tsx"
import { useConsequence } from "../decisions/verdict-change.tsx"
import { releaseLabel, ScopeName } from "../release.tsx"

type Approval = ItemOf<"listApprovals">

const queue: Queue = {
  needsReasonToReject: false,
  usualSpan: "90 days",
  reject: (id, decision_reason) => api("rejectApproval", { id, decision_reason }),
  revoke: (id, decision_reason) => api("revokeApproval", { id, decision_reason }),
  preview: (approval_ids, action) => api("previewBulkApprovals", { approval_ids, action }),
  decideAll: {
    approve: (approval_ids, terms) => api("bulkApproveApprovals", { approval_ids, ...terms }),
    reject: (approval_ids, terms) => api("bulkRejectApprovals", { approval_ids, ...terms }),
  },
}

interface Grant extends Terms {
  readonly scope?: "team" | "org" | undefined
  readonly team_id?: string | undefined
}

const ApproveForm = ({ approval }: { readonly approval: Approval }): ReactNode => {
  const { id, device_id, team_ids } = approval
  const [grant, field] = useFields<Grant>({ decision_reason: "" })
  const [consequence, isFutile] = useConsequence(queue, id)
  const options: Options<Grant["scope"]> = [
    [undefined, `The ${device_id === null ? "user" : "device"} that asked`],
    ...(team_ids.length > 0 ? [["team", "Their team"] as const] : []),
    ...(useHoldsRole("tenant_admin") ? [["org", "Everyone"] as const] : []),
  ]
  return (
    <GatedForm
      submit="Approve"
      disabled={isFutile}
      release={releaseLabel(approval)}
      run={(malicious_override_ack) => api("approveApproval", { id, ...grant, malicious_override_ack })}
    >
      {consequence}
      <FieldRow>
        <Choice label="Allow for" options={options} {...field("scope")} />
        <ExpiryField usual={queue.usualSpan} {...field("expires_days")} />
      </FieldRow>
      {grant.scope === "team" && team_ids.length > 1 && (
        <Picker kind="team" label="Team" description="They are in several." required {...field("team_id")} />
      )}
      <NoteField label="Reason" {...field("decision_reason")} />
    </GatedForm>
  )
}

const requester = ({ device_id, user_id, build_context }: Approval): ReactNode => (
  <>
    {" "}
    <ScopeName scope={device_id === null ? "user" : "endpoint"} scope_ref={device_id ?? user_id} />
    <Detail>
      <BuildOrigin build={build_context} />
    </Detail>
  </>
)

const columns: ReadonlyArray<Column<Approval>> = [
  { title: "Wanted by", cell: requester },
  { title: "Held", cell: ({ created_at }) => <TimeAgo instant={created_at} /> },
]

const Queued = (): ReactNode => {
  const [paging, org_id] = [usePaging(), useTenant()]
  const [status, tabs] = useStatusTabs(["pending", "approved", "rejected", "expired"])
  return (
    <Panel>
      <FilterBar>{tabs}</FilterBar>
      <RequestTable
        label="Held releases"
        queue={queue}
        query={useApi("listApprovals", { status, org_id, with_outlook: true, ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        approveForm={(approval) => <ApproveForm approval={approval} />}
        empty={
          <Empty icon={CircleCheck} title={`No ${status ?? ""} approvals`}>
            A release is queued here when someone asks for it and a rule requires approval.
          </Empty>
        }
      />
    </Panel>
  )
}

export default function ApprovalsPage(): ReactNode {
  const [org_id, isAdmin, { user, organization, can }] = [useTenant(), useHoldsRole("tenant_admin"), useSession()]
  const hasQueue = isAdmin || user?.tier === "enterprise"
  const membersHaveNone = !hasQueue || (org_id === undefined && organization?.tier !== "enterprise")
  return (
    <TenantPage
      title="Approvals"
      description="Releases that a rule has held. They stay held until someone approves them."
    >
      {membersHaveNone && (
        <Notice title="Below the enterprise tier, only an admin's holds are queued here">
          A member whose release is held asks for an exception: with the command that Glacis prints, from a scan, or on
          the page Why?. {can("listExceptions") && <PageLink to="/exceptions">See the exception requests</PageLink>}
        </Notice>
      )}
      {hasQueue && <Queued />}
    </TenantPage>
  )
}

import { Text } from "@mantine/core"
import { CircleCheck } from "lucide-react"
import type { ReactNode } from "react"
import { Name, UserFilter } from "../../access/names.tsx"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { NoteField, useFields } from "../../design/forms/fields.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { FilterBar, TextFilter, useStatusTabs } from "../../design/lists/filter-bar.tsx"
import { Panel, pageInput } from "../../design/lists/listing.tsx"
import { Empty } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { ExpiryField, lasting } from "../allowlist/expiry-field.tsx"
import { GatedForm } from "../allowlist/gated-form.tsx"
import type { Queue, Terms } from "../decisions/queue.ts"
import { Grounds, RequestTable } from "../decisions/request-table.tsx"
import { useConsequence } from "../decisions/verdict-change.tsx"
import { releaseLabel, ScopeName } from "../release.tsx"

type Request = ItemOf<"listExceptions">

const queue: Queue = {
  needsReasonToReject: true,
  usualSpan: "As asked",
  reject: (id, decision_reason) => api("rejectException", { id, decision_reason }),
  revoke: (id, decision_reason) => api("revokeException", { id, decision_reason }),
  preview: (exception_ids, action) => api("previewBulkExceptions", { exception_ids, action }),
  decideAll: {
    approve: (exception_ids, terms) => api("bulkApproveExceptions", { exception_ids, ...terms }),
    reject: (exception_ids, terms) => api("bulkRejectExceptions", { exception_ids, ...terms }),
  },
}

const ApproveForm = ({ request }: { readonly request: Request }): ReactNode => {
  const [terms, field] = useFields<Terms>({ decision_reason: "" })
  const [consequence, isFutile] = useConsequence(queue, request.id)
  return (
    <GatedForm
      submit="Approve"
      disabled={isFutile}
      release={releaseLabel(request)}
      run={(malicious_override_ack) => api("approveException", { id: request.id, ...terms, malicious_override_ack })}
    >
      <Grounds>{request.reason}</Grounds>
      <Text component="div" size="sm">
        Allows {request.package_version === null ? <b>every version</b> : "this version"} for <ScopeName {...request} />
      </Text>
      {consequence}
      <ExpiryField usual={lasting(request.requested_expiry_days)} {...field("expires_days")} />
      <NoteField label="Reason" {...field("decision_reason")} />
    </GatedForm>
  )
}

const columns: ReadonlyArray<Column<Request>> = [
  {
    title: "Asked by",
    cell: ({ user_id, created_at }) => (
      <>
        <Name id={user_id} />
        <Detail>
          <TimeAgo instant={created_at} />
        </Detail>
      </>
    ),
  },
  {
    title: "For",
    cell: (request) => (
      <>
        {request.scope_ref === request.user_id ? "Themselves" : <ScopeName {...request} />}
        <Detail>{lasting(request.requested_expiry_days)}</Detail>
      </>
    ),
  },
]

export default function ExceptionsPage(): ReactNode {
  const [{ get }, paging, isAdmin] = [useFilters(), usePaging(), useHoldsRole("tenant_admin")]
  const [status, tabs] = useStatusTabs(["pending", "approved", "rejected"])
  const filters = { status, package_name: get("package"), user_id: get("user"), org_id: useTenant() }
  return (
    <TenantPage
      title="Exceptions"
      description="People ask for a package that the firewall stops. Approving writes an allow."
    >
      <Panel>
        <FilterBar>
          {tabs}
          <TextFilter name="package" label="Package" placeholder="Its whole name" />
          {isAdmin && <UserFilter />}
        </FilterBar>
        <RequestTable
          label="Exception requests"
          queue={queue}
          query={useApi("listExceptions", { ...filters, with_outlook: true, ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          approveForm={(request) => <ApproveForm request={request} />}
          empty={
            <Empty icon={CircleCheck} title={`No ${status ?? ""} requests`}>
              Ask for an exception from a blocked or held row of a scan, on the page Why?, or with the command glacis
              exception.
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

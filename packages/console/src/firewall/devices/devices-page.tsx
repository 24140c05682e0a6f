import { Laptop, Plus } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { TenantPage, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { unknown } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { ConfirmWithReason } from "../../design/forms/reason-dialog.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { useStatusTabs } from "../../design/lists/filter-bar.tsx"
import { actionsColumn, Listing, pageInput, RowTitle, StatusTag } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Empty } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { TokenForm, Tokens } from "./tokens.tsx"

const columns: ReadonlyArray<Column<ItemOf<"listDevices">>> = [
  {
    title: "Device",
    cell: ({ hostname, platform, agent_version }) => (
      <>
        <RowTitle>{hostname}</RowTitle>
        <Detail>
          {platform}
          {agent_version && ` · Glacis ${agent_version}`}
        </Detail>
      </>
    ),
  },
  { title: "Enrolled by", wide: true, cell: ({ user_id }) => (user_id ? <Name id={user_id} /> : unknown) },
  { title: "Team", wide: true, cell: ({ team_id }) => (team_id ? <Name id={team_id} /> : unknown) },
  { title: "Last seen", cell: ({ last_seen_at }) => (last_seen_at ? <TimeAgo instant={last_seen_at} /> : "Never") },
  actionsColumn(({ status, device_id, hostname }) =>
    status === "active" ? (
      <ConfirmWithReason
        title={`Revoke ${hostname}`}
        verb="Revoke"
        run={(reason) => api("revokeDevice", { device_id, reason })}
      >
        Its key stops working, and its place in the quota is freed.
      </ConfirmWithReason>
    ) : (
      <StatusTag status={status} />
    ),
  ),
]

export default function DevicesPage(): ReactNode {
  const [paging, issues] = [usePaging(), useSession().can("issueEnrollmentToken")]
  const [status, tabs] = useStatusTabs(["active", "revoked"])
  const enroll = issues && (
    <Dialog title="Enroll a device" button="Enroll a device" icon={Plus} look="primary">
      <TokenForm />
    </Dialog>
  )
  return (
    <TenantPage
      title="Devices"
      description="An enrolled device has a key and an allowlist of its own."
      actions={enroll}
    >
      <Section title="Enrolled" actions={tabs}>
        <Listing
          label="Devices"
          query={useApi("listDevices", { status, org_id: useTenant(), ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ device_id }) => device_id}
          empty={
            <Empty icon={Laptop} title={`No ${status ?? ""} devices`}>
              A device joins by running glacis enroll, with a token or a firewall key.
            </Empty>
          }
        />
      </Section>
      {issues && <Tokens />}
    </TenantPage>
  )
}

import type { AllowlistEvent, DecisionEvent } from "@glacis/domain/firewall/audit/audit-log"
import { ScrollText } from "lucide-react"
import type { ReactNode } from "react"
import { Name, UserFilter } from "../../access/names.tsx"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { Tag, type Tone, verdicts } from "../../design/badges.tsx"
import { moment, unknown } from "../../design/format.ts"
import type { Column } from "../../design/lists/data-table.tsx"
import { ChoiceFilter, FilterBar, TextFilter } from "../../design/lists/filter-bar.tsx"
import { Listing, Panel, pageInput } from "../../design/lists/listing.tsx"
import { Empty } from "../../design/states.tsx"
import { Detail } from "../../design/text.tsx"
import { BuildOrigin } from "../build-origin.tsx"
import { type Release, ReleaseName, ScopeName } from "../release.tsx"

type Row = ItemOf<"listFirewallAudit">

const events: Readonly<Record<AllowlistEvent | DecisionEvent, { label: string; tone: Tone }>> = {
  "allowlist.malicious_override": { label: "Malware allowed", tone: "danger" },
  "allowlist.malicious_indeterminate_pass": { label: "Allowed, not cleared", tone: "caution" },
  "allowlist.delete_denied_hard_block": { label: "Floor kept", tone: "info" },
  "exception.approved": { label: "Exception approved", tone: "good" },
  "exception.rejected": { label: "Exception rejected", tone: "neutral" },
  "exception.revoked": { label: "Exception revoked", tone: "caution" },
  "approval.approved": { label: "Hold approved", tone: "good" },
  "approval.rejected": { label: "Hold rejected", tone: "neutral" },
  "approval.revoked": { label: "Approval revoked", tone: "caution" },
}

const outcomes = new Map(Object.entries({ ...verdicts, ...events }))

const outcome = ({ action_taken }: Row): ReactNode => {
  const { label = action_taken, ...look } = outcomes.get(action_taken) ?? {}
  return <Tag {...look}>{label}</Tag>
}

const grounds = ({ decision, reason, matching_rules, reason_category }: Row): string => {
  if (decision === undefined) return reason ?? (matching_rules?.map(({ name }) => name).join(", ") || reason_category)
  const requester = decision.asked_by === decision.for ? "" : `, as ${decision.asked_by} asked`
  return `For ${decision.for}${requester}${decision.reason === null ? "" : `: ${decision.reason}`}`
}

/** The log spells "any" as `*`. */
const releaseOf = ({ ecosystem, package_name, package_version }: Row): Release => ({
  ecosystem: ecosystem === "*" ? null : ecosystem,
  package_name,
  package_version: package_version === "*" ? null : package_version,
})

const release = (row: Row): ReactNode => (
  <>
    <ReleaseName
      release={releaseOf(row)}
      user={row.decision ? null : row.user_id}
      device={row.build_context?.device_id}
    />
    <Detail>{grounds(row)}</Detail>
  </>
)

const origin = ({ user_id, decision, build_context: { device_id, ...context } = {} }: Row): ReactNode =>
  decision?.by ?? (
    <>
      {device_id ? <ScopeName scope="endpoint" scope_ref={device_id} /> : user_id ? <Name id={user_id} /> : unknown}
      <Detail>
        <BuildOrigin build={context} />
      </Detail>
    </>
  )

/** The start of a day in the reader's time zone, in which the rows are shown too. The server refuses what is no day. */
const startOf = (day: string | undefined, daysLater = 0): string | undefined => {
  const start = new Date(`${day}T00:00`)
  start.setDate(start.getDate() + daysLater)
  return start.toJSON() ?? day
}

export default function AuditPage(): ReactNode {
  const [{ get }, paging, isAdmin] = [useFilters(), usePaging(25), useHoldsRole("tenant_admin")]
  const query = useApi("listFirewallAudit", {
    package_name: get("package"),
    action_taken: get("action"),
    user_id: get("user"),
    since: startOf(get("from")),
    before: startOf(get("to"), 1),
    org_id: useTenant(),
    ...pageInput(paging),
  })
  const columns: ReadonlyArray<Column<Row>> = [
    { title: "Package", cell: release },
    { title: "Outcome", cell: outcome },
    ...(isAdmin ? [{ title: "Who", wide: true, cell: origin }] : []),
    { title: "When", wide: true, nowrap: true, cell: ({ created_at }) => moment(created_at) },
  ]
  return (
    <TenantPage
      title="Audit log"
      description={`Every verdict ${isAdmin ? "" : "of yours "}but a plain allow, and every decision on a request. Newest first.`}
    >
      <Panel>
        <FilterBar>
          <TextFilter name="package" label="Package" placeholder="Its whole name" />
          <ChoiceFilter
            name="action"
            label="Outcome"
            options={[...outcomes].map(([action, { label }]) => [action, label])}
          />
          {isAdmin && <UserFilter />}
          <TextFilter name="from" label="From" type="date" />
          <TextFilter name="to" label="To" type="date" />
        </FilterBar>
        <Listing
          label="Audit log"
          query={query}
          paging={paging}
          columns={columns}
          keyOf={({ log_id }) => log_id}
          empty={
            <Empty icon={ScrollText} title="No entries">
              Widen the filters, or scan a project: what the firewall stops or warns about is logged here.
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

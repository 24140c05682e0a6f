import type { AllowlistEvent } from "@glacis/domain/firewall/audit-log"
import { ScrollText } from "lucide-react"
import type { ReactNode } from "react"
import { Name, UserFilter } from "../../access/names.tsx"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { Tag, type Tone, verdicts } from "../../design/badges.tsx"
import type { Column } from "../../design/data-table.tsx"
import { ChoiceFilter, FilterBar, TextFilter } from "../../design/filter-bar.tsx"
import { moment, unknown } from "../../design/format.ts"
import { Listing, Panel, pageInput } from "../../design/listing.tsx"
import { Empty } from "../../design/states.tsx"
import { Detail } from "../../design/text.tsx"
import { ReleaseName, ScopeName } from "../release.tsx"

type Row = ItemOf<"listFirewallAudit">

const events: Readonly<Record<AllowlistEvent, { label: string; tone: Tone }>> = {
  "allowlist.malicious_override": { label: "Malware allowed", tone: "danger" },
  "allowlist.malicious_indeterminate_pass": { label: "Allowed, not cleared", tone: "caution" },
  "allowlist.delete_denied_hard_block": { label: "Floor kept", tone: "info" },
}

const outcomes = new Map(Object.entries({ ...verdicts, ...events }))

const outcome = ({ action_taken }: Row): ReactNode => {
  const { label = action_taken, ...look } = outcomes.get(action_taken) ?? {}
  return <Tag {...look}>{label}</Tag>
}

const release = (row: Row): ReactNode => (
  <>
    <ReleaseName release={row} user={row.user_id} device={row.build_context?.device_id} />
    <Detail>{row.reason ?? (row.matching_rules?.map(({ name }) => name).join(", ") || row.reason_category)}</Detail>
  </>
)

const origin = ({ user_id, build_context: { device_id, ...context } = {} }: Row): ReactNode => (
  <>
    {device_id ? <ScopeName scope="endpoint" scope_ref={device_id} /> : user_id ? <Name id={user_id} /> : unknown}
    <Detail>{Object.values(context).filter(Boolean).join(" · ")}</Detail>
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
      description={`Every verdict ${isAdmin ? "" : "of yours "}but a plain allow, newest first.`}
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

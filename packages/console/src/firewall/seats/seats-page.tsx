import { Progress } from "@mantine/core"
import { Pencil, Plus } from "lucide-react"
import type { ReactNode } from "react"
import { useSession } from "../../access/session.ts"
import { TenantPage, useTenantId } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ReplyOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { Figure, Figures } from "../../design/charts/figures.tsx"
import { count, counted, words } from "../../design/format.ts"
import { changedFields } from "../../design/forms/changes.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { CheckField, FieldRow, NumberField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Loaded, Notice } from "../../design/states.tsx"
import { OwnSeatRequests, SeatRequestForm, SeatRequests } from "./seat-requests.tsx"

type License = ReplyOf<"getFirewallLicense">

const TermsForm = ({ license, quota }: License): ReactNode => {
  const { tenant_id: id, purchased_seats, suspended } = license
  const [terms, field, , start] = useFields({ purchased_seats, endpoint_topup: quota.endpoint_topup, suspended })
  return (
    <Form submit="Save" run={() => api("changeFirewallLicense", { id, ...changedFields(start, terms) })}>
      <FieldRow>
        <NumberField label="Extra seats" required min={0} {...field("purchased_seats")} />
        <NumberField label="Extra devices" required min={0} {...field("endpoint_topup")} />
      </FieldRow>
      {terms.suspended !== undefined && (
        <CheckField
          label="Suspended"
          description="It gets no tokens and enrolls no devices."
          {...field("suspended")}
          value={terms.suspended}
        />
      )}
    </Form>
  )
}

const Use = ({
  label,
  used,
  cap,
}: {
  readonly label: string
  readonly used: number
  readonly cap: number | null
}): ReactNode => (
  <Figure label={label} value={count(used)} tone={cap !== null && used >= cap && "danger"}>
    {cap === null ? "No cap" : `of ${count(cap)}`}
    {cap !== null && <Progress aria-hidden size="sm" mt={6} value={(100 * used) / cap} />}
  </Figure>
)

export default function SeatsPage(): ReactNode {
  const [{ can, user }, org_id] = [useSession(), useTenantId()]
  const query = useApi("getFirewallLicense", { org_id })
  const actions = (
    <>
      {can("changeFirewallLicense") && (
        <Dialog title="Change the terms" button="Change the terms" icon={Pencil} look="plain">
          <Loaded query={query}>{(license) => <TermsForm {...license} />}</Loaded>
        </Dialog>
      )}
      {org_id === user?.org_id && (
        <Dialog title="Ask for more seats" button="Ask for seats" icon={Plus} look="primary">
          <SeatRequestForm />
        </Dialog>
      )}
    </>
  )
  return (
    <TenantPage
      title="Seats"
      description="The organisation's seats pool their devices and evaluations."
      actions={actions}
    >
      <Loaded query={query}>
        {({ license, quota, usage }) => (
          <>
            {license.suspended && (
              <Notice tone="danger" title="This organisation is suspended">
                It enrolls no devices until a global admin lifts that.
              </Notice>
            )}
            <Figures>
              <Figure label="Tier" value={words(license.tier)}>
                {counted(license.base_seats, "seat")} and {count(license.purchased_seats)} extra
              </Figure>
              <Use label="Users" used={usage.seats_used} cap={quota.total_seats} />
              <Use label="Devices" used={usage.endpoints_used} cap={quota.endpoint_quota} />
              <Use label="Evaluations this month" used={usage.calls_used} cap={quota.call_quota} />
            </Figures>
          </>
        )}
      </Loaded>
      {can("listSeatRequests") ? <SeatRequests /> : <OwnSeatRequests />}
    </TenantPage>
  )
}

import { Stack } from "@mantine/core"
import { BellOff, KeyRound } from "lucide-react"
import type { ReactNode } from "react"
import { TenantPage, useTenant } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { Tag } from "../../design/badges.tsx"
import { Dialog } from "../../design/forms/dialog.tsx"
import { optionsOf } from "../../design/forms/fields.tsx"
import { Confirm } from "../../design/forms/form.tsx"
import { Copyable } from "../../design/forms/secret.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { ChoiceFilter, FilterBar } from "../../design/lists/filter-bar.tsx"
import { Listing, Panel, pageInput, RowTitle, StatusTag } from "../../design/lists/listing.tsx"
import { Empty, Loaded } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { SendTest } from "./send-test.tsx"

const statuses = ["pending", "delivered", "failed"] as const

const columns: ReadonlyArray<Column<ItemOf<"listDeliveries">>> = [
  {
    title: "Message",
    cell: ({ subject, target, last_error }) => (
      <div className="breaks">
        <RowTitle>{subject}</RowTitle>
        <Detail>To {target}</Detail>
        <Detail>{last_error}</Detail>
      </div>
    ),
  },
  {
    title: "Status",
    cell: ({ status, failing }) =>
      failing ? (
        <>
          <Tag tone="danger">Failing</Tag>
          <Detail>Will be retried</Detail>
        </>
      ) : (
        <StatusTag status={status} />
      ),
  },
  { title: "Attempts", right: true, wide: true, cell: ({ attempts }) => attempts },
  { title: "Queued", wide: true, cell: ({ created_at }) => <TimeAgo instant={created_at} /> },
]

const SigningSecret = (): ReactNode => (
  <Loaded query={useApi("getSigningSecret", { org_id: useTenant() })}>
    {({ secret }) => (
      <Stack gap={4}>
        <Copyable label="Secret">{secret}</Copyable>
        <Detail>Webhooks and scan callbacks are signed with it, as Standard Webhooks.</Detail>
      </Stack>
    )}
  </Loaded>
)

export default function AlertsPage(): ReactNode {
  const [{ oneOf }, paging, org_id] = [useFilters(), usePaging(), useTenant()]
  const status = oneOf("status", statuses)
  const actions = (
    <>
      <SendTest />
      <Dialog title="Signing secret" button="Signing secret" icon={KeyRound} look="plain">
        <SigningSecret />
      </Dialog>
      <Confirm
        title="Replace the signing secret"
        button="Replace the secret"
        look="plain"
        submit="Replace"
        run={() => api("rotateSigningSecret", { org_id })}
      >
        Receivers that check signatures will refuse messages until they have the new secret.
      </Confirm>
    </>
  )
  return (
    <TenantPage title="Alerts" description="The last week's messages, and why any has not arrived." actions={actions}>
      <Panel>
        <FilterBar>
          <ChoiceFilter name="status" label="Status" options={optionsOf(...statuses)} />
        </FilterBar>
        <Listing
          label="Messages"
          query={useApi("listDeliveries", { status, org_id, ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={BellOff} title={status ? `No ${status} messages` : "No messages"}>
              {!status && "Give a rule someone to notify: a webhook, a Slack channel or an e-mail address."}
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

import type { Tier } from "@glacis/domain/kernel/shaping/tier"

import { useSetState } from "@mantine/hooks"
import { Pencil, Plus, Trash2 } from "lucide-react"
import type { ReactNode } from "react"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { Tag } from "../design/badges.tsx"
import { counted, unknown, words } from "../design/format.ts"
import { changedFields } from "../design/forms/changes.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import { Choice, FieldRow, NumberField, TextField, useFields } from "../design/forms/fields.tsx"
import { Confirm, Form } from "../design/forms/form.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { actionsColumn, Listing, Panel, pageInput, RowTitle } from "../design/lists/listing.tsx"
import { Page } from "../design/page.tsx"
import { PageLink } from "../design/text.tsx"
import { BundleField, tierOptions } from "./grants.tsx"
import { useHoldsRole } from "./tenant.tsx"

type Organization = ItemOf<"listOrganizations">

interface Basics {
  readonly name: string
  readonly tier: Tier
}

const BasicFields = ({
  value,
  onChange,
}: {
  readonly value: Basics
  readonly onChange: (change: Partial<Basics>) => void
}): ReactNode => (
  <FieldRow>
    <TextField label="Name" required value={value.name} onChange={(name) => onChange({ name })} />
    <Choice
      label="Tier"
      options={tierOptions}
      disabled={!useHoldsRole("global_admin")}
      value={value.tier}
      onChange={(tier) => onChange({ tier })}
    />
  </FieldRow>
)

const NewOrganizationForm = (): ReactNode => {
  const [basics, set] = useSetState<Basics>({ name: "", tier: "enterprise" })
  return (
    <Form submit="Create" run={() => api("createOrganization", basics)}>
      <BasicFields value={basics} onChange={set} />
    </Form>
  )
}

const EditOrganizationForm = ({ stored }: { readonly stored: Organization }): ReactNode => {
  const [edited, , set, start] = useFields(stored)
  const { id, global_intel_tier: bundle, global_intel_seats: seats } = edited
  const save = async (): Promise<void> => {
    const { name, tier, ...licence } = changedFields(start, edited)
    if (name !== undefined || tier !== undefined) await api("updateOrganization", { id, name, tier })
    if (Object.keys(licence).length === 0) return
    // A grant sets the tier and the seats together.
    const { global_intel_tier, global_intel_seats } = { ...(await api("getOrganization", { id })), ...licence }
    if (global_intel_tier === null) await api("withdrawOrganizationBundle", { id })
    else await api("grantOrganizationBundle", { id, tier: global_intel_tier, seats: global_intel_seats ?? undefined })
  }
  return (
    <Form submit="Save" run={save}>
      <BasicFields value={edited} onChange={set} />
      {useHoldsRole("global_admin") && (
        <FieldRow>
          <BundleField value={bundle} onChange={(global_intel_tier) => set({ global_intel_tier })} />
          <NumberField
            label="Users who may hold its keys"
            description="Blank is no cap."
            min={1}
            disabled={bundle === null}
            value={seats ?? Number.NaN}
            onChange={(typed) => set({ global_intel_seats: typed || null })}
          />
        </FieldRow>
      )}
    </Form>
  )
}

const Actions = ({ stored }: { readonly stored: Organization }): ReactNode => {
  const { id, name, is_default, user_count } = stored
  const stays = is_default ? "The default organisation stays" : user_count > 0 && "Move or remove its users first"
  return (
    <>
      <Dialog title={`Edit ${name}`} icon={Pencil}>
        <EditOrganizationForm stored={stored} />
      </Dialog>
      {useHoldsRole("global_admin") && (
        <Confirm
          title={stays || `Remove ${name}`}
          icon={Trash2}
          disabled={stays !== false}
          submit="Remove"
          run={() => api("removeOrganization", { id })}
        >
          Its teams, rules and allowlist go with it, and its internal keys are revoked.
        </Confirm>
      )}
    </>
  )
}

const columns: ReadonlyArray<Column<Organization>> = [
  {
    title: "Organisation",
    cell: ({ name, is_default }) => (
      <RowTitle>
        {name} {is_default && <Tag>Default</Tag>}
      </RowTitle>
    ),
  },
  { title: "Tier", wide: true, cell: ({ tier }) => words(tier) },
  { title: "Global Intel licence", wide: true, cell: ({ global_intel_tier: tier }) => (tier ? words(tier) : unknown) },
  {
    title: "Users",
    nowrap: true,
    cell: ({ id, user_count }) => <PageLink to={`/admin/users?org=${id}`}>{counted(user_count, "user")}</PageLink>,
  },
  actionsColumn((stored) => <Actions stored={stored} />),
]

export default function OrganizationsPage(): ReactNode {
  const paging = usePaging()
  const create = useHoldsRole("global_admin") && (
    <Dialog title="New organisation" button="New organisation" icon={Plus} look="primary">
      <NewOrganizationForm />
    </Dialog>
  )
  return (
    <Page title="Organisations" description="Each has its own users, rules, allowlist and logs." actions={create}>
      <Panel>
        <Listing
          label="Organisations"
          query={useApi("listOrganizations", pageInput(paging))}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={null}
        />
      </Panel>
    </Page>
  )
}

import { useSetState } from "@mantine/hooks"
import { Bot, Plus } from "lucide-react"
import type { ReactNode } from "react"
import { useNavigate } from "react-router"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { Tag } from "../../design/badges.tsx"
import { day, unknown, words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { FieldRow, TextField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { Filter, FilterBar } from "../../design/lists/filter-bar.tsx"
import { Listing, Panel, pageInput, RowTitle } from "../../design/lists/listing.tsx"
import { Empty } from "../../design/states.tsx"
import { PageLink } from "../../design/text.tsx"
import { accountName, Picker } from "../names.tsx"
import { TenantPage, useTenantId } from "../tenant.tsx"
import { TeamList } from "./memberships.tsx"
import { type Placement, PlacementFields } from "./placement-fields.tsx"

const NewAccountForm = ({ service }: { readonly service: boolean }): ReactNode => {
  const navigate = useNavigate()
  const [{ name, password }, field] = useFields({ name: "", password: "" })
  const [placement, place] = useSetState<Placement>({ org_id: useTenantId(), role: "member", tier: null, teams: [] })
  const placed = { ...placement, tier: placement.tier ?? undefined }
  return (
    <Form
      submit="Create"
      run={() =>
        service
          ? api("createServiceAccount", { ...placed, name: name.trim() })
          : api("createUser", { ...placed, email: name, password })
      }
      onSuccess={({ id }) => service && navigate(`/admin/users/${id}`)}
    >
      {service ? (
        <TextField
          label="Name"
          description="It cannot sign in. You mint its keys, for CI or a fleet."
          required
          {...field("name")}
        />
      ) : (
        <FieldRow>
          <TextField label="E-mail" inputMode="email" required {...field("name")} />
          <TextField
            label="First password"
            type="password"
            autoComplete="new-password"
            description="At least 8 characters."
            required
            minLength={8}
            {...field("password")}
          />
        </FieldRow>
      )}
      <PlacementFields value={placement} onChange={place} />
    </Form>
  )
}

const columns: ReadonlyArray<Column<ItemOf<"listUsers">>> = [
  {
    title: "User",
    cell: ({ id, email, service_account, disabled }) => (
      <RowTitle>
        <PageLink to={`/admin/users/${id}`}>{accountName(email)}</PageLink>{" "}
        {service_account && <Tag icon={Bot}>Service account</Tag>} {disabled && <Tag tone="caution">Disabled</Tag>}
      </RowTitle>
    ),
  },
  { title: "Role", cell: ({ role }) => words(role) },
  { title: "Tier", wide: true, cell: ({ tier }) => words(tier) },
  { title: "Teams", wide: true, cell: ({ teams }) => (teams.length === 0 ? unknown : <TeamList teams={teams} />) },
  { title: "Since", wide: true, nowrap: true, cell: ({ created_at }) => day(created_at) },
]

export default function UsersPage(): ReactNode {
  const [paging, navigate] = [usePaging(), useNavigate()]
  const actions = (
    <>
      <Dialog title="New service account" button="New service account" icon={Bot} look="plain">
        <NewAccountForm service />
      </Dialog>
      <Dialog title="New user" button="New user" icon={Plus} look="primary">
        <NewAccountForm service={false} />
      </Dialog>
    </>
  )
  return (
    <TenantPage
      title="Users"
      description="People, and the service accounts of machines."
      crossesFrom="global_admin"
      actions={actions}
    >
      <Panel>
        <FilterBar>
          <Filter>
            <Picker
              kind="user"
              label="Find a user"
              value={undefined}
              onChange={(id) => navigate(`/admin/users/${id}`)}
            />
          </Filter>
        </FilterBar>
        <Listing
          label="Users"
          query={useApi("listUsers", { org_id: useTenantId(), ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={<Empty title="No users">Create the first, as a tenant admin.</Empty>}
        />
      </Panel>
    </TenantPage>
  )
}

import { Pencil, Plus, Trash2, Users } from "lucide-react"
import { type ReactNode, useState } from "react"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { count, unknown, words } from "../design/format.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import { FieldRow, TextField, useFields } from "../design/forms/fields.tsx"
import { Confirm, Form } from "../design/forms/form.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { actionsColumn, Listing, Panel, pageInput, RowTitle } from "../design/lists/listing.tsx"
import { Empty } from "../design/states.tsx"
import { BundleField } from "./grants.tsx"
import { TenantPage, useTenantId } from "./tenant.tsx"

type Team = ItemOf<"listTeams">

const NewTeamForm = (): ReactNode => {
  const id = useTenantId()
  const [name, setName] = useState("")
  return (
    <Form submit="Create" run={() => api("createTeam", { id, name })}>
      <TextField label="Name" required value={name} onChange={setName} />
    </Form>
  )
}

const EditTeamForm = ({ team }: { readonly team: Team }): ReactNode => {
  const [{ id, name, global_intel_tier: tier }, field, set, start] = useFields(team)
  const save = async (): Promise<void> => {
    if (tier !== start.global_intel_tier)
      await (tier === null ? api("withdrawTeamBundle", { id }) : api("grantTeamBundle", { id, tier }))
    if (name !== start.name) await api("renameTeam", { id, name })
  }
  return (
    <Form submit="Save" run={save}>
      <FieldRow>
        <TextField label="Name" required {...field("name")} />
        <BundleField value={tier} onChange={(global_intel_tier) => set({ global_intel_tier })} />
      </FieldRow>
    </Form>
  )
}

const columns: ReadonlyArray<Column<Team>> = [
  { title: "Team", cell: ({ name }) => <RowTitle>{name}</RowTitle> },
  { title: "Global Intel licence", wide: true, cell: ({ global_intel_tier: tier }) => (tier ? words(tier) : unknown) },
  { title: "Members", right: true, cell: ({ member_count }) => count(member_count) },
  actionsColumn((team) => (
    <>
      <Dialog title={`Edit ${team.name}`} icon={Pencil}>
        <EditTeamForm team={team} />
      </Dialog>
      <Confirm
        title={`Remove ${team.name}`}
        icon={Trash2}
        submit="Remove"
        run={() => api("removeTeam", { id: team.id })}
      >
        Its members stay in the organisation, but its allowlist entries, blocks too, no longer apply to them.
      </Confirm>
    </>
  )),
]

export default function TeamsPage(): ReactNode {
  const paging = usePaging()
  return (
    <TenantPage
      title="Teams"
      description="A team has an allowlist of its own, and admins who decide its requests. Add members on a user's page."
      crossesFrom="global_admin"
      actions={
        <Dialog title="New team" button="New team" icon={Plus} look="primary">
          <NewTeamForm />
        </Dialog>
      }
    >
      <Panel>
        <Listing
          label="Teams"
          query={useApi("listTeams", { id: useTenantId(), ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={Users} title="No teams">
              Create one to hand decisions to a team admin.
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

import { Globe, KeyRound, Pencil, Plus, Trash2 } from "lucide-react"
import type { ReactNode } from "react"
import { useNavigate, useParams } from "react-router"
import { api } from "../../api/client.ts"
import { useApi } from "../../api/queries.ts"
import { usePaging } from "../../design/address.ts"
import { Facts } from "../../design/charts/figures.tsx"
import { day, words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { Confirm } from "../../design/forms/form.tsx"
import { Listing, pageInput, StatusTag } from "../../design/lists/listing.tsx"
import { Page, Section } from "../../design/page.tsx"
import { Empty, Loaded } from "../../design/states.tsx"
import { PageLink } from "../../design/text.tsx"
import { keyColumns } from "../keys/key-columns.tsx"
import { MintForm } from "../keys/mint-form.tsx"
import { accountName, Name } from "../names.tsx"
import { useSession } from "../session.ts"
import { TeamList } from "./memberships.tsx"
import { EditUserForm, type OfUser, UserBundleForm } from "./user-forms.tsx"

const columns = keyColumns(({ id }) => api("revokeKey", { id }))

const ServiceKeyForm = ({ user: { id, tier } }: OfUser): ReactNode => (
  <Loaded query={useApi("listMintableScopes", { id })}>
    {({ items }) => (
      <MintForm
        allowed={items}
        issuedOnce={tier === "registered"}
        mint={(request) => api("mintKeyFor", { ...request, id })}
      />
    )}
  </Loaded>
)

const Keys = ({ user }: OfUser): ReactNode => {
  const paging = usePaging()
  const actions = (
    <>
      {user.tier === "registered" && (
        <Confirm
          title="Allow one more key"
          button="Allow one more"
          submit="Allow"
          run={() => api("resetKeyIssuance", { id: user.id })}
        >
          The registered tier is issued one key, once. This lets the account have another.
        </Confirm>
      )}
      {user.service_account && (
        <Dialog title={`New key for ${accountName(user.email)}`} button="New key" icon={Plus} wide>
          <ServiceKeyForm user={user} />
        </Dialog>
      )}
    </>
  )
  return (
    <Section title="Keys" actions={actions}>
      <Listing
        label="Keys"
        query={useApi("listKeys", { user_id: user.id, ...pageInput(paging) })}
        paging={paging}
        columns={columns}
        keyOf={({ id }) => id}
        empty={
          <Empty icon={KeyRound} title="No keys">
            {user.service_account ? "Mint one for the machine that will use this account." : "People mint their own."}
          </Empty>
        }
      />
    </Section>
  )
}

const User = ({ user }: OfUser): ReactNode => {
  const { id, org_id, global_intel_tier: bundle, global_intel_expires_at: ends } = user
  const [navigate, self, name] = [useNavigate(), useSession().user, accountName(user.email)]
  const list = org_id === self?.org_id ? "/admin/users" : `/admin/users?org=${org_id}`
  // The page is left first, or it would read the removed user again.
  const remove = async (): Promise<void> => {
    await api("removeUser", { id })
    await navigate(list, { flushSync: true })
  }
  const actions = (
    <>
      <Confirm
        title={`Remove ${name}`}
        button="Remove"
        icon={Trash2}
        look="plain"
        disabled={id === self?.id}
        submit="Remove"
        run={remove}
      >
        The account goes, with its keys and sessions, and the devices that it enrolled are revoked.
      </Confirm>
      <Dialog title={`Licence of ${name}`} button="Licence" icon={Globe} look="plain">
        <UserBundleForm user={user} />
      </Dialog>
      <Dialog title={`Edit ${name}`} button="Edit" icon={Pencil} look="primary">
        <EditUserForm user={user} />
      </Dialog>
    </>
  )
  return (
    <Page title={name} description={<PageLink to={list}>All users</PageLink>} actions={actions}>
      <Section title={user.service_account ? "Service account" : "Account"}>
        <Facts
          of={{
            Status: <StatusTag status={user.disabled ? "disabled" : "active"} />,
            Organisation: <Name id={org_id} />,
            Role: words(user.role),
            Tier: words(user.tier),
            Teams: user.teams.length > 0 && <TeamList teams={user.teams} />,
            "Own Global Intel licence":
              bundle &&
              `${words(bundle)}${ends ? `, ${Date.parse(ends) > Date.now() ? "until" : "ended on"} ${day(ends)}` : ""}`,
            Since: day(user.created_at),
          }}
        />
      </Section>
      <Keys user={user} />
    </Page>
  )
}

export default function UserPage(): ReactNode {
  const { id = "" } = useParams()
  return <Loaded query={useApi("getUser", { id })}>{(user) => <User user={user} />}</Loaded>
}

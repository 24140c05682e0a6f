import { KeyRound } from "lucide-react"
import type { ReactNode } from "react"
import { api } from "../../api/client.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { counted } from "../../design/format.ts"
import { CheckField } from "../../design/forms/fields.tsx"
import { Listing, pageInput } from "../../design/lists/listing.tsx"
import { Page, Section } from "../../design/page.tsx"
import { Empty, Loaded } from "../../design/states.tsx"
import { BundleNotice } from "../account/bundle.tsx"
import { keyColumns } from "./key-columns.tsx"
import { MintForm } from "./mint-form.tsx"

const columns = keyColumns(({ id }) => api("revokeOwnKey", { id }))

const allowance = (cap: number | null): string => {
  if (cap === null) return "Your tier allows any number of keys."
  return cap === 0
    ? "Your tier holds no keys. Ask an admin for a higher one."
    : `Your tier allows ${counted(cap, "active key")}. Past that, revoke one first.`
}

export default function KeysPage(): ReactNode {
  const [{ get, set }, paging] = [useFilters(), usePaging()]
  const include_revoked = get("revoked") !== undefined
  return (
    <Page title="Platform API Keys" description="A key acts as you, for one kind of work.">
      <BundleNotice />
      <Loaded query={useApi("getTierProfile", {})}>
        {({ tier, allowed_scopes, max_keys }) => (
          <Section title="New key" description={allowance(max_keys)}>
            <MintForm
              allowed={allowed_scopes}
              issuedOnce={tier === "registered"}
              mint={(request) => api("mintKey", request)}
            />
          </Section>
        )}
      </Loaded>
      <Section
        title="Your keys"
        actions={
          <CheckField
            label="Show revoked"
            value={include_revoked}
            onChange={(on) => set({ revoked: on ? "yes" : null })}
          />
        }
      >
        <Listing
          label="Your keys"
          query={useApi("listOwnKeys", { include_revoked, ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={KeyRound} title="No keys">
              Pick a category above to generate one.
            </Empty>
          }
        />
      </Section>
    </Page>
  )
}

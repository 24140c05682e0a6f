import { Plus, ServerCog } from "lucide-react"
import type { ReactNode } from "react"
import { keyName, keyUse } from "../access/keys/key-columns.tsx"
import { Name, Picker } from "../access/names.tsx"
import { api } from "../api/client.ts"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { words } from "../design/format.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import { Choice, FieldRow, NoteField, optionsOf, TextField, useFields } from "../design/forms/fields.tsx"
import { Form } from "../design/forms/form.tsx"
import { Copyable, ShownOnce } from "../design/forms/secret.tsx"
import type { Column } from "../design/lists/data-table.tsx"
import { Listing, pageInput } from "../design/lists/listing.tsx"
import { Page, Section } from "../design/page.tsx"
import { Empty } from "../design/states.tsx"
import { NetworkControls } from "./network-controls.tsx"

type Key = ItemOf<"listInternalKeys">

interface Request extends Pick<Key, "name" | "export_tier"> {
  readonly org_id?: string | undefined
  readonly allowed: string
}

const KeyForm = (): ReactNode => {
  const [{ allowed, ...request }, field] = useFields<Request>({ name: "", export_tier: "premium", allowed: "" })
  return (
    <Form
      submit="Generate the key"
      run={() => api("createInternalKey", { ...request, ip_allowlist: allowed.split(/[\s,;]+/).filter(Boolean) })}
      result={({ key, int_token }) => (
        <>
          <ShownOnce />
          <Copyable label="Key">{key}</Copyable>
          <Copyable label="Companion token, for the header x-int-token">{int_token}</Copyable>
        </>
      )}
    >
      <TextField label="Name" required placeholder="The service that will use it" {...field("name")} />
      <FieldRow>
        <Picker
          kind="organization"
          label="Organisation"
          placeholder="None"
          description="Whose rules and private data it gets."
          {...field("org_id")}
        />
        <Choice label="Export tier" options={optionsOf("premium", "base")} {...field("export_tier")} />
      </FieldRow>
      <NoteField
        label="Allowed from"
        description="Addresses, CIDR ranges and domains. Blank is anywhere."
        {...field("allowed")}
      />
    </Form>
  )
}

const columns: ReadonlyArray<Column<Key>> = [
  { title: "Key", cell: keyName },
  { title: "Organisation", wide: true, cell: ({ org_id }) => (org_id ? <Name id={org_id} /> : "None") },
  { title: "Exports", wide: true, cell: ({ export_tier }) => words(export_tier) },
  {
    title: "Allowed from",
    wide: true,
    cell: (key) => [...key.ip_allowlist, ...key.domain_allowlist].join(", ") || "Anywhere",
  },
  ...keyUse<Key>(({ id }) => api("revokeInternalKey", { key_id: id })),
]

export default function InternalKeysPage(): ReactNode {
  const paging = usePaging()
  return (
    <Page
      title="Internal keys"
      description="For your own services. They call the internal plane, which hides no field."
      actions={
        <Dialog title="New internal key" button="New key" icon={Plus} look="primary">
          <KeyForm />
        </Dialog>
      }
    >
      <Section title="Keys">
        <Listing
          label="Internal keys"
          query={useApi("listInternalKeys", pageInput(paging))}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={ServerCog} title="No internal keys">
              Generate one for each service that needs the internal plane.
            </Empty>
          }
        />
      </Section>
      <NetworkControls />
    </Page>
  )
}

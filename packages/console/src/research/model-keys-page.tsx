import { Code } from "@mantine/core"
import { Plus, Sparkles } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../access/names.tsx"
import { api } from "../api/client.ts"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { Tag } from "../design/badges.tsx"
import { unknown, words } from "../design/format.ts"
import { Dialog } from "../design/forms/dialog.tsx"
import { Choice, FieldRow, type Options, optionsOf, TextField, useFields } from "../design/forms/fields.tsx"
import { Confirm, Form } from "../design/forms/form.tsx"
import { type Column, DataTable } from "../design/lists/data-table.tsx"
import { actionsColumn, Panel, RowTitle } from "../design/lists/listing.tsx"
import { Page } from "../design/page.tsx"
import { Empty, Loaded } from "../design/states.tsx"
import { Detail, TimeAgo } from "../design/text.tsx"

type ModelKey = ReplyOf<"listModelKeys">["keys"][number]

const vendors: Options<ModelKey["vendor"]> = [
  ["anthropic", "Anthropic"],
  ["openai", "OpenAI"],
  ["google", "Google"],
]

const KeyForm = (): ReactNode => {
  const [key, field] = useFields<Pick<ModelKey, "platform" | "vendor" | "apiKey" | "displayName"> & { model: string }>({
    platform: "research",
    vendor: "anthropic",
    apiKey: "",
    displayName: "",
    model: "",
  })
  return (
    <Form
      submit="Save the key"
      run={() =>
        api("registerModelKey", {
          ...key,
          displayName: key.displayName.trim() || undefined,
          model: key.model.trim() || undefined,
        })
      }
    >
      <FieldRow>
        <Choice label="Vendor" options={vendors} {...field("vendor")} />
        <Choice
          label="Platform"
          description="A research key is used first."
          options={optionsOf("research", "intel", "firewall")}
          {...field("platform")}
        />
      </FieldRow>
      <TextField
        label="API key"
        description="It is never shown again. It replaces the key for this vendor and platform, if that is yours or you are an admin."
        type="password"
        required
        {...field("apiKey")}
      />
      <TextField
        label="Model"
        description="The vendor's id for it. Leave it empty for the server's choice."
        {...field("model")}
      />
      <TextField label="Name" {...field("displayName")} />
    </Form>
  )
}

const columns: ReadonlyArray<Column<ModelKey>> = [
  {
    title: "Name",
    cell: ({ displayName, failure }) => (
      <>
        <RowTitle>
          {displayName} {failure && <Tag tone="danger">Failing</Tag>}
        </RowTitle>
        {failure && (
          <Detail>
            {failure.detail}, <TimeAgo instant={failure.at} />
          </Detail>
        )}
      </>
    ),
  },
  {
    title: "Vendor",
    wide: true,
    cell: ({ vendor, model }) => [new Map(vendors).get(vendor), model].filter(Boolean).join(" · "),
  },
  { title: "Platform", wide: true, cell: ({ platform }) => words(platform) },
  { title: "Key", wide: true, cell: ({ apiKey }) => <Code>{apiKey}</Code> },
  { title: "Added by", wide: true, cell: ({ addedBy }) => (addedBy ? <Name id={addedBy} /> : unknown) },
  actionsColumn(
    ({ platform, vendor, displayName, mayChange }) =>
      mayChange !== false && (
        <Confirm
          title={`Revoke ${displayName}`}
          button="Revoke"
          submit="Revoke"
          run={() => api("revokeModelKey", { platform, vendor })}
        >
          Glacis forgets the key. It stays valid at the vendor.
        </Confirm>
      ),
  ),
]

export default function ModelKeysPage(): ReactNode {
  return (
    <Page
      title="Model keys"
      description="With a key, package scans also get a model's opinion, which never changes a verdict. The vendor receives the package's name, its signals and up to 40 lines of its code."
      actions={
        <Dialog title="Add a model key" button="Add a key" icon={Plus} look="primary">
          <KeyForm />
        </Dialog>
      }
    >
      <Panel>
        <Loaded query={useApi("listModelKeys", {})}>
          {({ keys }) => (
            <DataTable
              label="Model keys"
              rows={keys}
              columns={columns}
              keyOf={({ platform, vendor }) => `${platform} ${vendor}`}
              empty={
                <Empty icon={Sparkles} title="No model keys">
                  Nothing is sent to any vendor until you add one.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  )
}

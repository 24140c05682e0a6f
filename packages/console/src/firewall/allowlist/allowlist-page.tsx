import { Button, Menu } from "@mantine/core"
import { useMutation } from "@tanstack/react-query"
import { Download, ListChecks, Plus, Trash2, Upload } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../../access/names.tsx"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import { api, send } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { Tag } from "../../design/badges.tsx"
import type { Column } from "../../design/data-table.tsx"
import { Dialog } from "../../design/dialog.tsx"
import { ChoiceFilter, FilterBar, TextFilter } from "../../design/filter-bar.tsx"
import { Confirm } from "../../design/form.tsx"
import { day } from "../../design/format.ts"
import { actionsColumn, Listing, Panel, pageInput } from "../../design/listing.tsx"
import { saveFile } from "../../design/save-file.ts"
import { ActionError, Empty } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { ReleaseName, ScopeName } from "../release.tsx"
import { EntryForm, scopeOptions } from "./entry-form.tsx"
import { EntryTags } from "./entry-tags.tsx"
import { ImportForm } from "./import-form.tsx"

type Entry = ItemOf<"listAllowlistEntries">

const Delete = ({ entry: { entry_id, package_name, verdict, overridable } }: { readonly entry: Entry }): ReactNode => {
  const locked = !useHoldsRole("global_admin") && !overridable
  return (
    <Confirm
      title={locked ? "Only a global admin deletes a floor" : `Delete the ${verdict} of ${package_name}`}
      icon={Trash2}
      disabled={locked}
      submit={overridable ? "Delete" : "Delete the floor"}
      run={() => api("deleteAllowlistEntry", { entry_id, force: !overridable })}
    >
      {!overridable && "This is a floor, which was meant to stay. "}
      The other entries and the rules will decide about {package_name}.
    </Confirm>
  )
}

const ending = ({ expires_at }: Entry): ReactNode => {
  if (expires_at === null) return "Never"
  return Date.parse(expires_at) > Date.now() ? day(expires_at) : <Tag>Expired</Tag>
}

const columns: ReadonlyArray<Column<Entry>> = [
  {
    title: "Package",
    cell: (entry) => (
      <>
        <ReleaseName
          release={{ ...entry, package_version: entry.version }}
          user={entry.scope === "user" ? entry.scope_ref : null}
          device={entry.scope === "endpoint" ? entry.scope_ref : null}
        />
        <Detail>{entry.target_kind !== "package" && entry.target_kind}</Detail>
      </>
    ),
  },
  { title: "Verdict", cell: (entry) => <EntryTags {...entry} /> },
  { title: "For", wide: true, cell: (entry) => <ScopeName {...entry} /> },
  { title: "Ends", wide: true, nowrap: true, cell: ending },
  {
    title: "Added",
    wide: true,
    cell: ({ created_at, created_by }) => (
      <>
        <TimeAgo instant={created_at} />
        <Detail>
          <Name id={created_by} />
        </Detail>
      </>
    ),
  },
  actionsColumn((entry) => <Delete entry={entry} />),
]

export default function AllowlistPage(): ReactNode {
  const [{ get, oneOf }, paging, org_id] = [useFilters(), usePaging(), useTenant()]
  const scope = oneOf(
    "scope",
    scopeOptions.map(([value]) => value),
  )
  const exporting = useMutation({
    mutationFn: async (format: "csv" | "json") =>
      saveFile(`allowlist.${format}`, await (await send("exportAllowlist", { format, org_id })).blob()),
  })
  const actions = (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" leftSection={<Download size={16} />} loading={exporting.isPending}>
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => exporting.mutate("csv")}>As CSV</Menu.Item>
          <Menu.Item onClick={() => exporting.mutate("json")}>As JSON</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Dialog title="Import entries" button="Import" icon={Upload} look="plain">
        <ImportForm />
      </Dialog>
      <Dialog title="Allow or block a package" button="New entry" icon={Plus} look="primary">
        <EntryForm />
      </Dialog>
    </>
  )
  return (
    <TenantPage title="Allowlist" description="Allows and blocks that come before the rules." actions={actions}>
      <ActionError error={exporting.error} />
      <Panel>
        <FilterBar>
          <TextFilter name="package" label="Package" placeholder="Its whole name" />
          <ChoiceFilter name="scope" label="Scope" options={scopeOptions} />
        </FilterBar>
        <Listing
          label="Allowlist entries"
          query={useApi("listAllowlistEntries", { scope, package_name: get("package"), org_id, ...pageInput(paging) })}
          paging={paging}
          columns={columns}
          keyOf={({ entry_id }) => entry_id}
          empty={
            <Empty icon={ListChecks} title="No entries">
              Add one, import a file, or widen the filters.
            </Empty>
          }
        />
      </Panel>
    </TenantPage>
  )
}

import { Button, Menu } from "@mantine/core"
import { useMutation } from "@tanstack/react-query"
import { Download, ListChecks, Plus, Upload } from "lucide-react"
import type { ReactNode } from "react"
import { Name } from "../../access/names.tsx"
import { TenantPage, useTenant } from "../../access/tenant.tsx"
import { send } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { useFilters, usePaging } from "../../design/address.ts"
import { Tag } from "../../design/badges.tsx"
import { counted, day, words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { ChoiceFilter, FilterBar, TextFilter } from "../../design/lists/filter-bar.tsx"
import { actionsColumn, Listing, Panel, pageInput } from "../../design/lists/listing.tsx"
import { saveFile } from "../../design/save-file.ts"
import { ActionError, Empty, Notice } from "../../design/states.tsx"
import { Detail, TimeAgo } from "../../design/text.tsx"
import { ReleaseName, ScopeName } from "../release.tsx"
import { EntryForm, scopeOptions } from "./entry-form.tsx"
import { EntryTags } from "./entry-tags.tsx"
import { ImportForm } from "./import-form.tsx"
import { RemoveEntry } from "./remove-entry.tsx"

type Entry = ItemOf<"listAllowlistEntries">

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
        <Detail>{entry.target_kind !== "package" && words(entry.target_kind)}</Detail>
        <Detail lines={3}>{entry.reason}</Detail>
        {entry.matches_nothing && (
          <Detail>
            <Tag tone="caution">Matches nothing</Tag> {entry.matches_nothing}
          </Detail>
        )}
      </>
    ),
  },
  { title: "Verdict", cell: (entry) => <EntryTags {...entry} /> },
  { title: "For", wide: true, cell: (entry) => <ScopeName {...entry} /> },
  { title: "Ends", wide: true, nowrap: true, cell: ending },
  {
    title: "Added",
    wide: true,
    cell: ({ created_at, created_by, origin }) => (
      <>
        <TimeAgo instant={created_at} />
        <Detail>
          <Name id={created_by} />
          {origin && `, by an ${origin.kind}`}
        </Detail>
      </>
    ),
  },
  actionsColumn((entry) => <RemoveEntry entry={entry} />),
]

const InertEntries = ({ shown }: { readonly shown: boolean }): ReactNode => {
  const { set } = useFilters()
  const total =
    useApi("listAllowlistEntries", { matches_nothing: true, limit: 1, org_id: useTenant() }).data?.total ?? 0
  const toggle = (
    <Button variant="default" size="xs" onClick={() => set({ only: shown ? null : "unmatched" })}>
      {shown ? "Show all entries" : "Show them"}
    </Button>
  )
  return (
    (total > 0 || shown) && (
      <Notice tone="caution" title={`${counted(total, "entry", "entries")} can match nothing`} action={toggle}>
        Such a block stops no install. Add what was meant, and delete the entry.
      </Notice>
    )
  )
}

export default function AllowlistPage(): ReactNode {
  const [{ get, oneOf }, paging, org_id] = [useFilters(), usePaging(), useTenant()]
  const scope = oneOf(
    "scope",
    scopeOptions.map(([value]) => value),
  )
  const filters = { scope, package_name: get("package"), matches_nothing: get("only") === "unmatched", org_id }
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
      <InertEntries shown={filters.matches_nothing} />
      <Panel>
        <FilterBar>
          <TextFilter name="package" label="Package" placeholder="Its whole name" />
          <ChoiceFilter name="scope" label="Scope" options={scopeOptions} />
        </FilterBar>
        <Listing
          label="Allowlist entries"
          query={useApi("listAllowlistEntries", { ...filters, ...pageInput(paging) })}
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

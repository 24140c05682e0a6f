import { Code } from "@mantine/core"
import { ScrollText } from "lucide-react"
import { Fragment, type ReactNode } from "react"
import type { ItemOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { useFilters, usePaging } from "../design/address.ts"
import { moment } from "../design/format.ts"
import type { Column } from "../design/lists/data-table.tsx"
import { Filter, FilterBar, TextFilter } from "../design/lists/filter-bar.tsx"
import { Listing, Panel, pageInput } from "../design/lists/listing.tsx"
import { Page } from "../design/page.tsx"
import { Empty } from "../design/states.tsx"
import { Detail } from "../design/text.tsx"
import { isUuid, Name, Picker } from "./names.tsx"
import { useHoldsRole } from "./tenant.tsx"

type Entry = ItemOf<"listAdminLog">

/** Splitting at ids leaves each as a part of its own. */
const withNames = (text: string): ReactNode =>
  text
    .split(/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/)
    .map((part, at) => (isUuid(part) ? <Name key={String(at)} id={part} /> : part))

/** The row says these already. */
const repeated = new Set(["name", "package_name", "hostname", "entry_id", "created_at", "created_by"])

/** In an update, a null is a change. Elsewhere it only says that a field was not used. */
const telling = ({ action, detail }: Pick<Entry, "action" | "detail">): ReadonlyArray<readonly [string, unknown]> =>
  Object.entries(detail).filter(
    ([field, value]) => !repeated.has(field) && (value !== null || action.endsWith(".update")),
  )

const change = ({ action, target, detail }: Entry): ReactNode => (
  <>
    <div className="breaks">
      <Code>{action}</Code>{" "}
      {withNames(String(detail.name ?? detail.package_name ?? detail.email ?? detail.hostname ?? target))}
    </div>
    <Detail>
      {telling({ action, detail }).map(([field, value], at) => (
        <Fragment key={field}>
          {at > 0 && " · "}
          {field}: {withNames(typeof value === "string" ? value : JSON.stringify(value))}
        </Fragment>
      ))}
    </Detail>
  </>
)

const columns: ReadonlyArray<Column<Entry>> = [
  { title: "Change", cell: change },
  {
    title: "By",
    width: "26%",
    wide: true,
    cell: ({ actor, address, created_at }) => (
      <>
        <div className="breaks">{actor}</div>
        <Detail>
          {moment(created_at)} · {address}
        </Detail>
      </>
    ),
  },
]

export default function AdminLogPage(): ReactNode {
  const [{ get, set }, paging] = [useFilters(), usePaging(25)]
  return (
    <Page
      title="Admin log"
      description="Who changed accounts, keys, devices, rules, the allowlist and flags. Newest first."
    >
      <Panel>
        <FilterBar>
          <TextFilter name="action" label="Action" placeholder="Such as rule.update" />
          {useHoldsRole("global_admin") && (
            <Filter>
              <Picker
                kind="organization"
                label="Organisation"
                placeholder="Any"
                value={get("org")}
                onChange={(org) => set({ org })}
              />
            </Filter>
          )}
        </FilterBar>
        <Listing
          label="Admin log"
          query={useApi("listAdminLog", {
            action: get("action")?.toLowerCase(),
            org_id: get("org"),
            ...pageInput(paging),
          })}
          paging={paging}
          columns={columns}
          keyOf={({ id }) => id}
          empty={
            <Empty icon={ScrollText} title="No entries">
              An action goes by its whole name, such as user.create.
            </Empty>
          }
        />
      </Panel>
    </Page>
  )
}

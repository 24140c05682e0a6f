import { Code } from "@mantine/core"
import type { ReactNode } from "react"
import type { ItemOf } from "../../api/operations.ts"
import { day } from "../../design/format.ts"
import { Confirm } from "../../design/forms/form.tsx"
import type { Column } from "../../design/lists/data-table.tsx"
import { actionsColumn, RowTitle, StatusTag } from "../../design/lists/listing.tsx"
import { TimeAgo } from "../../design/text.tsx"
import { categoryOf } from "./categories.ts"

type Key = ItemOf<"listOwnKeys">

type AnyKey = Pick<Key, "name" | "prefix" | "status" | "last_used_at">

export const keyName = ({ name, prefix }: AnyKey): ReactNode => (
  <>
    <RowTitle>{name}</RowTitle>
    <Code fz={11}>{prefix}…</Code>
  </>
)

/** What platform keys and internal keys both end with. */
export const keyUse = <Row extends AnyKey>(revoke: (key: Row) => Promise<unknown>): ReadonlyArray<Column<Row>> => [
  {
    title: "Last used",
    wide: true,
    cell: ({ last_used_at }) => (last_used_at ? <TimeAgo instant={last_used_at} /> : "Never"),
  },
  { title: "Status", cell: ({ status }) => <StatusTag status={status} /> },
  actionsColumn(
    (key) =>
      key.status === "active" && (
        <Confirm title={`Revoke ${key.name}`} button="Revoke" submit="Revoke" run={() => revoke(key)}>
          Whatever uses this key stops working at once.
        </Confirm>
      ),
  ),
]

export const keyColumns = (revoke: (key: Key) => Promise<unknown>): ReadonlyArray<Column<Key>> => [
  { title: "Key", cell: keyName },
  { title: "Category", wide: true, cell: ({ scope }) => categoryOf(scope)?.title ?? scope },
  { title: "Expires", wide: true, nowrap: true, cell: ({ expires_at }) => day(expires_at) },
  ...keyUse(revoke),
]

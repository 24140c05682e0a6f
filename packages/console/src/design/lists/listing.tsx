import { Box, Group, Paper } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import type { ReactNode } from "react"
import { Tag, type Tone } from "../badges.tsx"
import { words } from "../format.ts"
import { Loaded, Loading } from "../states.tsx"
import { type Column, DataTable, isPastTheEnd, Pager, type Paging } from "./data-table.tsx"

interface Props<Row> {
  readonly label: string
  readonly query: UseQueryResult<{
    readonly items: ReadonlyArray<Row>
    readonly total: number
    readonly total_capped?: boolean
  }>
  readonly paging: Paging
  readonly columns: ReadonlyArray<Column<Row>>
  readonly keyOf: (row: Row) => string
  readonly empty: ReactNode
}

/** One page of a list that the server pages. */
export const Listing = <Row,>({ query, paging, ...table }: Props<Row>): ReactNode => (
  <Loaded query={query}>
    {({ items, total, total_capped = false }) => (
      <>
        {isPastTheEnd(paging, total) ? <Loading /> : <DataTable {...table} rows={items} />}
        <Pager paging={paging} total={total} capped={total_capped} />
      </>
    )}
  </Loaded>
)

export const pageInput = ({ limit, offset }: Paging): Pick<Paging, "limit" | "offset"> => ({ limit, offset })

/** The card of a page that has only one, and so needs no title for it. */
export const Panel = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Paper withBorder p="md" miw={0}>
    {children}
  </Paper>
)

/** A name that users chose, which wraps wherever it must. */
export const RowTitle = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <Box fw={550} className="breaks">
    {children}
  </Box>
)

export const actionsColumn = <Row,>(buttons: (row: Row) => ReactNode): Column<Row> => ({
  title: "Actions",
  right: true,
  cell: (row) => (
    <Group gap={6} justify="flex-end">
      {buttons(row)}
    </Group>
  ),
})

const statusTones: ReadonlyMap<string, Tone> = new Map([
  ["pending", "caution"],
  ["approved", "good"],
  ["active", "good"],
  ["delivered", "good"],
  ["issued", "info"],
  ["rejected", "danger"],
  ["failed", "danger"],
])

export const StatusTag = ({ status }: { readonly status: string }): ReactNode => (
  <Tag tone={statusTones.get(status) ?? "neutral"}>{words(status)}</Tag>
)

import { Group, Pagination, Table, Text } from "@mantine/core"
import { useMediaQuery } from "@mantine/hooks"
import { type ReactNode, useEffect } from "react"
import { count, unknown } from "../format.ts"

export interface Column<Row> {
  readonly title: string
  readonly cell: (row: Row) => ReactNode
  /** Numbers and buttons go to the right. */
  readonly right?: boolean
  readonly nowrap?: boolean
  readonly width?: string
  /** At phone width it becomes a line in the main column. */
  readonly wide?: boolean
  /** By default the first is. */
  readonly main?: boolean
}

interface Props<Row> {
  /** For screen readers. */
  readonly label: string
  readonly rows: ReadonlyArray<Row>
  readonly columns: ReadonlyArray<Column<Row>>
  readonly keyOf: (row: Row) => string
  /** Shown in place of a table without rows. */
  readonly empty: ReactNode
  readonly dense?: boolean
}

const cellStyle = <Row,>({ right, nowrap, width }: Column<Row>) =>
  ({ width, textAlign: right ? "right" : "left", ...(nowrap && { whiteSpace: "nowrap" }) }) as const

/** The `wide` columns become labelled lines in the main cell, so that a phone shows all that a desktop does. */
const folded = <Row,>(columns: ReadonlyArray<Column<Row>>): ReadonlyArray<Column<Row>> => {
  const kept = columns.filter(({ wide }) => !wide)
  const main = kept.find((column) => column.main) ?? kept[0]
  const lines = (row: Row): ReactNode =>
    columns.map(({ title, wide, cell }) => {
      const value = wide && cell(row)
      return (
        (value === 0 || (value && value !== unknown)) && (
          <div key={title} className="folded">
            <span>{title}</span>
            <div>{value}</div>
          </div>
        )
      )
    })
  const withLines = (column: Column<Row>): Column<Row> => ({
    ...column,
    nowrap: false,
    cell: (row) => (
      <>
        {column.cell(row)}
        {lines(row)}
      </>
    ),
  })
  return kept.map((column) => (column === main ? withLines(column) : column))
}

export const DataTable = <Row,>({ label, rows, columns: all, keyOf, empty, dense }: Props<Row>): ReactNode => {
  const onPhone = useMediaQuery("(width < 48em)", false, { getInitialValueInEffect: false })
  const columns = onPhone ? folded(all) : all
  if (rows.length === 0) return empty
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls a wide table only while it has the focus
    <div className="scrolls" tabIndex={0}>
      <Table aria-label={label} verticalSpacing={dense ? 4 : 8} highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} style={cellStyle(column)}>
                {column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map((column) => (
                <Table.Td key={column.title} style={cellStyle(column)}>
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  )
}

export interface Paging {
  readonly limit: number
  readonly offset: number
  /** With `replace`, the back button skips the page that is left. */
  readonly goTo: (page: number, options?: { readonly replace: boolean }) => void
}

export const isPastTheEnd = ({ offset }: Paging, total: number): boolean => offset > 0 && offset >= total

interface PagerProps {
  readonly paging: Paging
  readonly total: number
  /** The server stopped counting at `total`. */
  readonly capped?: boolean
}

/**
 * When the present page has become empty, moves to the last page with rows, so that the whole list does not look empty.
 */
export const Pager = ({ paging, total, capped }: PagerProps): ReactNode => {
  const { limit, offset, goTo } = paging
  const pages = Math.max(1, Math.ceil(total / limit))
  const emptied = isPastTheEnd(paging, total)
  useEffect(() => {
    if (emptied) goTo(pages, { replace: true })
  }, [emptied, goTo, pages])
  if (emptied || pages === 1) return null
  return (
    <Group justify="space-between" mt="sm">
      <Text size="xs" c="dimmed">
        {`${count(offset + 1)} to ${count(Math.min(offset + limit, total))} of ${count(total)}`}
        {capped && " or more"}
      </Text>
      <Pagination
        size="sm"
        total={pages}
        value={offset / limit + 1}
        onChange={(page) => goTo(page)}
        getItemProps={(page) => ({ "aria-label": `Page ${page}` })}
        getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
      />
    </Group>
  )
}

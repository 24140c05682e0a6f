import type { ReactNode } from "react"
import type { ReplyOf } from "../../api/operations.ts"
import { usePaging } from "../../design/address.ts"
import { count } from "../../design/format.ts"
import { type Column, DataTable, Pager } from "../../design/lists/data-table.tsx"
import { Section } from "../../design/page.tsx"
import { Detail, WithCode } from "../../design/text.tsx"

export type ScanGaps = Pick<ReplyOf<"getScanReport">, "gaps" | "unchecked">

/** One reason, with all that it applies to. */
type Cause = Omit<NonNullable<ScanGaps["gaps"]>[number], "code">

const namesShown = 20

const keyOf = ({ file, reason }: Pick<Cause, "file" | "reason">): string => JSON.stringify([file, reason])

const causesOf = (entries: ScanGaps["unchecked"]): ReadonlyArray<Cause> => {
  const causes = new Map<string, Cause>()
  for (const { name, file, reason } of entries) {
    const { names = [], count: before = 0 } = causes.get(keyOf({ file, reason })) ?? {}
    causes.set(keyOf({ file, reason }), {
      file,
      reason,
      names: [...names, name].slice(0, namesShown),
      count: before + 1,
    })
  }
  return [...causes.values()]
}

const Subject = ({ file, names, count: total }: Cause): ReactNode => {
  const entries = [...new Set(names)].filter((name) => name !== file).join(", ")
  const list = total > names.length ? `${entries} and ${count(total - names.length)} more` : entries
  return (
    <div className="breaks">
      {file ?? list}
      {file !== undefined && list !== "" && <Detail>{list}</Detail>}
    </div>
  )
}

const columns: ReadonlyArray<Column<Cause>> = [
  { title: "What", width: "28%", cell: (cause) => <Subject {...cause} /> },
  { title: "Why", wide: true, cell: ({ reason }) => <div className="breaks">{reason}</div> },
]

const remedyColumn: Column<Cause> = {
  title: "What to do",
  wide: true,
  width: "38%",
  cell: ({ remedy }) =>
    remedy && (
      <div className="breaks">
        <WithCode>{remedy}</WithCode>
      </div>
    ),
}

interface ListProps {
  readonly title: string
  readonly description: string
  /** Names the list's page in the address. */
  readonly id: string
  readonly causes: ReadonlyArray<Cause>
}

const Causes = ({ title, description, id, causes }: ListProps): ReactNode => {
  const paging = usePaging(10, id)
  return (
    causes.length > 0 && (
      <Section title={title} description={description}>
        <DataTable
          label={title}
          rows={causes.slice(paging.offset, paging.offset + paging.limit)}
          columns={causes.some(({ remedy }) => remedy) ? [...columns, remedyColumn] : columns}
          keyOf={keyOf}
          empty={null}
        />
        <Pager paging={paging} total={causes.length} />
      </Section>
    )
  )
}

/** A stored report without `gaps` does not say which of its entries are harmless, so all count. */
export const Gaps = ({ gaps, unchecked }: ScanGaps): ReactNode => (
  <Causes
    id="gaps"
    title="Not checked"
    description="Glacis cannot say whether these are safe."
    causes={gaps ?? causesOf(unchecked)}
  />
)

/** The entries that are listed and no gap. */
export const harmlessOf = ({ gaps, unchecked }: ScanGaps): ScanGaps["unchecked"] => {
  if (gaps === undefined) return []
  const keys = new Set(gaps.map(keyOf))
  return unchecked.filter((entry) => !keys.has(keyOf(entry)) && !keys.has(keyOf({ reason: entry.reason })))
}

export const PassedOver = (scan: ScanGaps): ReactNode => (
  <Causes
    id="others"
    title="Nothing to check"
    description="The project's own code, and files that declare no dependencies."
    causes={causesOf(harmlessOf(scan))}
  />
)

import type { Envelope } from "@glacis/domain/surfaces/unified/envelope"
import type { Blocks } from "@glacis/domain/surfaces/unified/expanded"
import { Predicate } from "effect"
import { printable } from "../../terminal/output.ts"
import { type Cell, heading, styled, table } from "../../terminal/table.ts"

type Row = readonly [label: string, value: string]

const shownItems = 8

const textOf = (value: unknown): string => {
  if (Array.isArray(value)) return value.map(textOf).join(", ")
  if (Predicate.isObject(value)) return Object.values(value).map(textOf).join("  ")
  return value === null || value === "" ? "-" : String(value)
}

/**
 * Rows are labelled with the JSON's field names, so that the text needs no legend and shows a newer server's fields
 * too.
 */
const rowsOf = (value: unknown, label = ""): ReadonlyArray<Row> => {
  if (Predicate.isObject(value)) {
    return Object.entries(value).flatMap(([name, field]) => rowsOf(field, label === "" ? name : `${label}.${name}`))
  }
  if (!Array.isArray(value) || value.length === 0) return [[label, textOf(value) || "none"]]
  const more = value.length > shownItems ? [`and ${value.length - shownItems} more (see --json)`] : []
  return [...value.slice(0, shownItems).map(textOf), ...more].map((text, index) => [index === 0 ? label : "", text])
}

const section = (title: string, rows: ReadonlyArray<ReadonlyArray<Cell>>): ReadonlyArray<string> =>
  rows.length === 0 ? [] : [`${styled("bold", title)}\n${table(rows, "  ")}`]

const vulnerabilityRows = ({ items }: Blocks["vulnerabilities"]): ReadonlyArray<ReadonlyArray<Cell>> =>
  items.length === 0
    ? [["none known"]]
    : [
        heading("Id", "Severity", "KEV", "Fixed in", "Summary"),
        ...items.map(
          ({ cve_id, severity, exploitation, fixed_version, summary }): ReadonlyArray<Cell> => [
            cve_id,
            textOf(severity),
            exploitation.kev_listed ? { text: "yes", style: "red" } : exploitation.kev_listed === null ? "?" : "",
            textOf(fixed_version),
            summary,
          ],
        ),
      ]

export const describeEnvelope = ({
  entity,
  id,
  deterministic,
  advisory,
  expanded = {},
  provenance,
}: Envelope): string => {
  const { vulnerabilities, ...blocks } = expanded
  const sample = provenance.sources.includes("sample") ? "  (sample data)" : ""
  return [
    `${styled("bold", printable(id))}  ${entity}${sample}`,
    ...Object.entries(deterministic).flatMap(([name, container]) => section(name, rowsOf(container))),
    ...section("expanded.vulnerabilities", vulnerabilities === undefined ? [] : vulnerabilityRows(vulnerabilities)),
    ...Object.entries(blocks).flatMap(([name, block]) => section(`expanded.${name}`, rowsOf(block))),
    ...section("advisory (model opinions)", advisory === null ? [] : rowsOf(advisory)),
    styled("dim", printable(`From ${provenance.sources.join(", ")}, as of ${provenance.evaluated_at}`)),
  ].join("\n\n")
}

/** The code stays in the line, for a search of the docs. */
const explained = (block: string, error: string): string => {
  if (!error.endsWith("_unavailable")) return error
  if (block === "malware") return `there is no verdict, which does not make it clean (${error})`
  return `${block === "licensing" ? "the registry did not name a licence" : "its data is not synced yet"} (${error})`
}

export const warningsOf = ({
  provenance: { block_errors = {}, block_notes = {} },
}: Envelope): ReadonlyArray<string> => [
  ...Object.entries(block_errors).map(([block, error]) => `No ${block} block: ${explained(block, error)}`),
  ...Object.entries(block_notes).map(([block, note]) => `${block}: ${note}`),
]

const summaryWidth = 90

export const searchColumns: Readonly<Record<string, (envelope: Envelope) => Cell>> = {
  Id: ({ id }) => id,
  Class: ({ deterministic: { classification } }) =>
    classification.verdict ?? classification.severity_class ?? classification.abstraction ?? "",
  KEV: ({ deterministic }) => (deterministic.exploitation.kev_listed ? { text: "yes", style: "red" } : ""),
  About: ({ deterministic: { identity, classification } }) => {
    const count = classification.vulnerability_count
    const text = count === undefined ? (identity.name ?? identity.description ?? "") : `vulnerabilities: ${count}`
    return text.length > summaryWidth ? `${text.slice(0, summaryWidth - 1)}…` : text
  },
}

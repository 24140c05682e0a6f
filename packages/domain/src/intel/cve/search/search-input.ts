import { Schema, SchemaTransformation } from "effect"
import { isDay } from "../../../kernel/days.ts"
import { intBetween } from "../../../kernel/paging.ts"
import { Text } from "../../../kernel/text.ts"
import { canonicalCveId } from "../cve-id.ts"
import type { CveFilters, CveOrder, TextQuery } from "./cve-search.ts"

export const CveYear = intBetween(1999, 2030)

const Day = Schema.String.check(Schema.makeFilter((text: string) => isDay(text) || "Expected a day as YYYY-MM-DD"))

const SeverityInput = Schema.String.annotate({ description: "CRITICAL, HIGH, MEDIUM or LOW" }).pipe(
  Schema.decode(SchemaTransformation.toUpperCase()),
  Schema.decodeTo(Schema.Literals(["CRITICAL", "HIGH", "MEDIUM", "LOW"])),
)

export const CveSort = Schema.Literals([
  "published",
  "published:desc",
  "published:asc",
  "cvss",
  "cvss:desc",
  "cvss:asc",
])

/** What narrows and orders a list of CVEs. A use case adds its own paging. */
export const filterFields = {
  year: Schema.optionalKey(CveYear),
  severity: Schema.optionalKey(SeverityInput),
  kev_only: Schema.optionalKey(Schema.Boolean),
  epss_min: Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }))),
  published_after: Schema.optionalKey(Day),
  published_before: Schema.optionalKey(Day),
  has_analysis: Schema.optionalKey(Schema.Boolean),
  sort: Schema.optionalKey(CveSort),
}
export type FilterInput = Schema.Struct.Type<typeof filterFields>

export const SearchText = Text(500).annotate({ description: "The start of a CVE id, or text in the description" })

export const filtersOf = (input: FilterInput): CveFilters => ({
  year: input.year,
  severity: input.severity,
  kevOnly: input.kev_only,
  epssMin: input.epss_min,
  publishedFrom: input.published_after,
  publishedUntil: input.published_before,
  hasAnalysis: input.has_analysis,
})

export const orderOf = ({ sort }: FilterInput): CveOrder =>
  sort === "published" || sort === "cvss" ? `${sort}:desc` : (sort ?? "year:desc")

/** A blank query means no text filter. */
export const textQueryOf = (q = ""): TextQuery | undefined => {
  const text = q.replace(/[\s\p{Cc}]+/gu, " ").trim()
  if (text === "") return undefined
  const id = canonicalCveId(text)
  if (/^CVE(-[\d-]*)?$/.test(id)) return { text: id, wholeWord: false, idPrefix: id }
  if (/^\d{4}-\d{4,}$/.test(id)) return { text: id, wholeWord: false, idPrefix: `CVE-${id}` }
  return { text, wholeWord: /^[a-z\d]{1,2}$/i.test(text), idPrefix: undefined }
}

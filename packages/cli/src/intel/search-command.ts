import type { CveView } from "@glacis/domain/intel/cve/cve-view"
import type { CvePage } from "@glacis/domain/intel/cve/list-cves"
import { listCvesByProduct, searchCves } from "@glacis/domain/intel/cve/search/search-cves"
import { CveSort } from "@glacis/domain/intel/cve/search/search-input"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option, Record as Records } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { queryFlags, switchFlag } from "../backend/flags.ts"
import { openBackend } from "../backend/open-backend.ts"
import { notify, print, printJson } from "../terminal/output.ts"
import { type Cell, heading, table } from "../terminal/table.ts"

const optional = <Value>(flag: Flag.Flag<Value>, description: string) =>
  flag.pipe(Flag.withDescription(description), Flag.optional)

const searchFlags = {
  ...queryFlags,
  words: Argument.String("text").pipe(
    Argument.withDescription("The start of a CVE id, or text in the description"),
    Argument.variadic(),
  ),
  vendor: optional(Flag.String("vendor"), "Only this vendor's products, in place of text"),
  product: optional(Flag.String("product"), "Only this product, in place of text"),
  year: optional(Flag.Int("year"), "The year in the id"),
  severity: optional(Flag.String("severity"), "critical, high, medium or low"),
  kev: switchFlag("kev", "Only those in CISA's catalogue of exploited vulnerabilities"),
  epssMin: optional(Flag.Finite("epss-min"), "The lowest EPSS score, from 0 to 1"),
  after: optional(Flag.String("published-after"), "The first day, as YYYY-MM-DD"),
  before: optional(Flag.String("published-before"), "The last day, as YYYY-MM-DD"),
  sort: optional(Flag.Literals("sort", CveSort.literals), "By default, the latest ids come first"),
  limit: optional(Flag.Int("limit"), "How many to show: 20, or up to 200"),
  offset: optional(Flag.Int("offset"), "How many to skip"),
}

const field = <Name extends string, Value>(name: Name, value: Option.Option<Value>) =>
  Option.getOrUndefined(Option.map(value, (given) => Records.singleton(name, given)))

/** What the columns before the description take. */
const factsWidth = 58

const rowOf = (cve: CveView): ReadonlyArray<Cell> => {
  const room = Math.max(40, (process.stdout.columns ?? 160) - factsWidth)
  const description = cve.description.replace(/\s+/g, " ").trim()
  return [
    cve.cve_id,
    cve.cvss === null ? "not scored" : `${cve.severity} ${cve.cvss.toFixed(1)}`,
    cve.epss === null ? "" : `${(cve.epss * 100).toFixed(1)}%`,
    cve.in_kev ? { text: "yes", style: "red" } : cve.in_kev === null ? "?" : "",
    cve.published?.slice(0, 10) ?? "",
    description.length > room ? `${description.slice(0, room - 1)}…` : description,
  ]
}

const summaryOf = ({ items, total, total_capped, offset }: typeof CvePage.Type): string => {
  const matches = `${total_capped ? "more than " : ""}${plural(total, "CVE")}`
  if (items.length === 0) return total === 0 ? "No CVE matches." : `The offset is past the last of ${matches}.`
  const end = offset + items.length
  return `${offset + 1} to ${end} of ${matches}.${end < total ? ` Next: --offset ${end}` : ""}`
}

export const searchCommand = Command.make(
  "search",
  searchFlags,
  Effect.fnUntraced(function* (options) {
    const byProduct = Option.isSome(options.vendor) || Option.isSome(options.product)
    if (byProduct && options.words.length > 0) {
      return yield* new CommandFailed({ detail: "Search by text or by --vendor and --product, not both" })
    }
    const filters = {
      ...field("year", options.year),
      ...field("severity", options.severity),
      ...(options.kev && { kev_only: true }),
      ...field("epss_min", options.epssMin),
      ...field("published_after", options.after),
      ...field("published_before", options.before),
      ...field("sort", options.sort),
      ...field("limit", options.limit),
      ...field("offset", options.offset),
    }
    const { call } = yield* openBackend(options)
    const page = yield* byProduct
      ? call(listCvesByProduct, {
          ...filters,
          ...field("vendor", options.vendor),
          ...field("product", options.product),
        })
      : call(searchCves, { ...filters, q: options.words.join(" ") })
    if (options.json) return yield* printJson(page)
    const titles = heading("CVE", "Severity", "EPSS", "KEV", "Published", "Description")
    if (page.items.length > 0) yield* print(table([titles, ...page.items.map(rowOf)]))
    yield* notify(summaryOf(page) + (page.sample_data ? " This is sample data: run `glacis sync`." : ""))
  }, Effect.scoped),
).pipe(Command.withDescription("Search CVEs"))

import { canonicalCveId } from "@glacis/domain/intel/cve/cve-id"
import {
  getVendorAdvisory,
  listAdvisoryPatches,
  listPatchMonth,
} from "@glacis/domain/intel/vendor-advisories/find-advisories"
import {
  type AdvisedFlaw,
  type AdvisoryHeader,
  AdvisorySource,
} from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { jsonFlag, operatorFlags } from "../backend/flags.ts"
import { type Backend, openBackend } from "../backend/open-backend.ts"
import { print, printable, printJson } from "../terminal/output.ts"
import { heading, styled, table } from "../terminal/table.ts"

const shownProducts = 3

const some = (products: ReadonlyArray<string>): string =>
  products.slice(0, shownProducts).join("; ") +
  (products.length > shownProducts ? `; and ${products.length - shownProducts} more` : "")

const describeHeader = ({ advisory_id, title, publisher, published, severity, url }: AdvisoryHeader): string =>
  `${styled("bold", printable(advisory_id))}  ${printable(title)}\n` +
  printable([publisher, published.slice(0, 10), severity, url].filter(Boolean).join(", "))

const describeFlaw = (flaw: AdvisedFlaw): string => {
  const rows = [
    ["CVE", [flaw.cve_id, flaw.cvss && `CVSS ${flaw.cvss}`, flaw.exploited && "exploited"].filter(Boolean).join(", ")],
    ["affected", some(flaw.affected_products)],
    ["under investigation", some(flaw.products_under_investigation)],
    ["fixed", some(flaw.fixed_products)],
    ...flaw.remediations.flatMap(({ category, details, fixed_build, url, products }) => [
      [category.replaceAll("_", " "), [details, fixed_build, url].filter(Boolean).join(", ") || "no details"],
      ["", products.length === 0 ? "" : `for ${some(products)}`],
    ]),
  ]
  return table(
    rows.filter(([, value]) => value !== ""),
    "  ",
  )
}

const tally = ({ total, sources }: { readonly total: number; readonly sources: ReadonlyArray<string> }): string =>
  `${plural(total, "advisory", "advisories")} in ${sources.join(" and ")}`

const lookUp = Effect.fnUntraced(function* ({ call }: Backend, query: string, source: AdvisorySource | undefined) {
  if (query.startsWith("CVE-")) {
    const reply = yield* call(listAdvisoryPatches, { cve_id: query })
    const items = reply.items.map((item) => `${describeHeader(item)}\n${describeFlaw(item)}`)
    return { reply, paragraphs: [...items, tally(reply)] }
  }
  if (/^\d{4}-\d\d?$/.test(query)) {
    const reply = yield* call(listPatchMonth, {
      patch_month: query.replace(/-(\d)$/, "-0$1"),
      ...(source && { source }),
    })
    const rows = reply.items.map((item) => [
      item.advisory_id,
      item.published.slice(0, 10),
      item.severity ?? "",
      item.title,
    ])
    const list = rows.length === 0 ? [] : [table([heading("ADVISORY", "PUBLISHED", "SEVERITY", "TITLE"), ...rows])]
    return { reply, paragraphs: [...list, tally(reply)] }
  }
  const reply = yield* call(getVendorAdvisory, { advisory_id: query })
  return { reply, paragraphs: [describeHeader(reply), ...reply.vulnerabilities.map(describeFlaw)] }
})

export const advisoryCommand = Command.make(
  "advisory",
  {
    ...operatorFlags,
    json: jsonFlag,
    source: Flag.Literals("source", AdvisorySource.literals).pipe(
      Flag.withDescription("List a month of this source alone"),
      Flag.optional,
    ),
    query: Argument.String("query").pipe(
      Argument.withDescription("An advisory's id, a CVE, or a month such as 2024-03"),
    ),
  },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    if (backend.server !== undefined) {
      return yield* new CommandFailed({ detail: "Vendor advisories are read from a local database, not from a server" })
    }
    const { reply, paragraphs } = yield* lookUp(
      backend,
      canonicalCveId(options.query),
      Option.getOrUndefined(options.source),
    )
    yield* options.json ? printJson(reply) : print(paragraphs.join("\n\n"))
  }, Effect.scoped),
).pipe(Command.withDescription("Show vendors' advisories and patches"))

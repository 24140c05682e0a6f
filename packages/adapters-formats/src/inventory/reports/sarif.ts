import { createHash } from "node:crypto"
import { baselineText } from "@glacis/domain/inventory/baseline"
import type { Location } from "@glacis/domain/inventory/graph/graph"
import { liesOutsideFiles } from "@glacis/domain/inventory/report-gaps"
import type { ScanReport } from "@glacis/domain/inventory/scan"
import { memoised } from "@glacis/domain/kernel/memoised"
import { plural } from "@glacis/domain/kernel/text"
import type { Action } from "@glacis/domain/policy/action"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { entryLocator } from "./entry-locations.ts"
import { type BaselineState, type Problem, problemsOf } from "./problems.ts"
import type { ReportContext } from "./report-context.ts"
import { policyRule, rulesOf, uncheckedRule } from "./sarif-rules.ts"

interface Alert {
  readonly ruleId: string
  readonly level: string
  readonly text: string
  readonly location: Location
  readonly declarations?: ReadonlyArray<Location>
  /** Tells it from the other alerts of its rule in its file, and has no line in it. */
  readonly subject: ReadonlyArray<string>
  readonly baselineState: BaselineState | undefined
}

const levels: Readonly<Record<Action, string>> = {
  block: "error",
  require_approval: "error",
  warn: "warning",
  audit: "note",
  allow: "note",
}

const maxDeclarations = 20

const ofProblem = ({ result, finding, action, message, advice, location, baselineState }: Problem): Alert => ({
  ruleId: finding?.id ?? policyRule.id,
  level: levels[action],
  text: [message, advice].filter(Boolean).join(". "),
  location,
  declarations: result.locations.filter(({ file }) => file !== location.file && !result.files.includes(file)),
  subject: [result.ecosystem, result.package, result.version],
  baselineState,
})

const gapAlerts = (report: ScanReport, firstFile: string): ReadonlyArray<Alert> => {
  const locate = entryLocator(report.graphs)
  const ruleId = uncheckedRule.id
  const stateOf = (inBaseline = false): BaselineState | undefined =>
    report.summary.new === undefined ? undefined : inBaseline ? "unchanged" : "new"
  const atTop = (file: string, level: string, text: string, ...subject: ReadonlyArray<string>): Alert => ({
    ruleId,
    level,
    text,
    location: { file, line: null },
    subject,
    baselineState: stateOf(),
  })
  const ofEntries = report.unchecked.flatMap((entry): ReadonlyArray<Alert> => {
    const { name, version = "", file, reason, gap, inBaseline } = entry
    if (gap !== undefined && liesOutsideFiles({ code: gap })) return []
    const level = gap !== undefined && kindOfGap({ code: gap }) === "unchecked" ? "warning" : "note"
    const text = `${name} was not checked: ${reason}`
    const shared = { ruleId, level, text, subject: [name, version, gap ?? ""], baselineState: stateOf(inBaseline) }
    return locate(file, entry).map((location) => ({ ...shared, location }))
  })
  // Code scanning shows results alone, so a gap that belongs to no file is put at the top of the first.
  const ofData = report.gaps.filter(liesOutsideFiles).map(({ code, reason, count, remedy = "" }) => {
    const text = `The check of ${plural(count, "package")} is not conclusive: ${reason}. ${remedy}`.trim()
    return atTop(firstFile, "warning", text, code)
  })
  return [...report.broken.map(({ file, reason }) => atTop(file, "error", reason, "broken")), ...ofEntries, ...ofData]
}

/** SARIF reads brackets in a message as links. */
const toMessage = (text: string): { readonly text: string } => ({ text: text.replace(/[[\]\\]/g, "\\$&") })

/** A scan as SARIF 2.1.0, with all that GitHub's code scanning requires. `texts` are the files that were read, by path. */
export const toSarif = (
  report: ScanReport,
  texts: ReadonlyMap<string, string>,
  toolVersion: string,
  { pathOf = String }: Pick<ReportContext, "pathOf"> = {},
): object => {
  const files = [...texts.keys()]
  const linesOf = memoised(files.length + 1, (file: string) => texts.get(file)?.split(/\r?\n/) ?? [])
  const regionOf = (file: string, line: number) => {
    const length = linesOf(file)[line - 1]?.length
    return { startLine: line, startColumn: 1, endLine: line, ...(length !== undefined && { endColumn: length + 1 }) }
  }
  const toLocation = ({ file, line }: Location) => ({
    physicalLocation: {
      artifactLocation: { uri: pathOf(file).toWellFormed().split("/").map(encodeURIComponent).join("/") },
      region: regionOf(file, line ?? 1),
    },
  })
  const seen = new Map<string, number>()
  /** GitHub reads this fingerprint alone. Its own would hash the text around the line, and change with a neighbour. */
  const lineHashOf = ({ ruleId, location, subject }: Alert): string => {
    const identity = [ruleId, pathOf(location.file), ...subject].join("\0")
    seen.set(identity, (seen.get(identity) ?? 0) + 1)
    return `${createHash("sha256").update(identity).digest("hex").slice(0, 16)}:${seen.get(identity)}`
  }
  const toResult = (alert: Alert) => {
    const { ruleId, level, text, location, declarations = [], baselineState } = alert
    const relatedLocations = declarations
      .slice(0, maxDeclarations)
      .map((declaration, id) => ({ id, ...toLocation(declaration), message: { text: "Declared here" } }))
    return {
      ruleId,
      level,
      message: toMessage(text),
      locations: [toLocation(location)],
      ...(relatedLocations.length > 0 && { relatedLocations }),
      partialFingerprints: { primaryLocationLineHash: lineHashOf(alert) },
      ...(baselineState && { baselineState }),
    }
  }
  const problems = problemsOf(report)
  const alerts = [...problems.map(ofProblem), ...gapAlerts(report, files[0] ?? ".")]
  const isKnown = ({ baselineState }: Alert): number => Number(baselineState === "unchanged")
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Glacis", version: toolVersion, rules: rulesOf(problems) } },
        results: alerts.toSorted((a, b) => isKnown(a) - isKnown(b)).map(toResult),
        properties: { ...report.summary, baseline: baselineText(report.summary) },
      },
    ],
  }
}

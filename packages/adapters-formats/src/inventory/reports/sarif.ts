import { createHash } from "node:crypto"
import { liesOutsideFiles } from "@glacis/domain/inventory/report-gaps"
import { knownVerdict, type ScanReport, type ScanResult } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { severityBands } from "@glacis/domain/packages/advisories/severity"
import type { Action } from "@glacis/domain/policy/action"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { kindOfGap } from "@glacis/domain/policy/gaps/gaps"
import { advisoryUrl } from "./json-report.ts"

const levels: Readonly<Record<Action, string>> = {
  block: "error",
  require_approval: "error",
  warn: "warning",
  audit: "note",
  allow: "note",
}

const policyRule = { id: "glacis/policy", shortDescription: { text: "A firewall rule or allowlist entry applies" } }
const uncheckedRule = { id: "glacis/unchecked", shortDescription: { text: "The package could not be checked" } }

/** SARIF reads brackets in a message as links. */
const plain = (text: string): { readonly text: string } => ({ text: text.replace(/[[\]\\]/g, "\\$&") })

/** The first line that names the package with its version close by, or failing that, names it at all. */
const lineOf = (lines: ReadonlyArray<string>, name: string, version: string): number => {
  const wanted = name.toLowerCase()
  const naming = lines.flatMap((line, index) => (line.includes(wanted) ? [index] : []))
  const best = naming.find((index) =>
    lines.slice(index, index + 3).some((line) => line.includes(version.toLowerCase())),
  )
  return (best ?? naming[0] ?? 0) + 1
}

/** Each result searches its whole file. Past this much, in a huge file with thousands of them, they point at its top. */
const mostLinesSearched = 100_000_000
const usualLineLength = 40

const findingRule = ({ id, aliases, summary, cvss, severity }: FindingView) => {
  const score = cvss ?? (severity && severityBands[severity][0])
  return {
    id,
    shortDescription: plain(summary || id),
    helpUri: advisoryUrl(id),
    properties: { tags: ["security"], aliases, ...(score !== null && { "security-severity": String(score) }) },
  }
}

const findingText = (result: ScanResult, { id, summary, fixed_version, undetermined }: FindingView): string =>
  `${result.package}@${result.version} ${undetermined ? "may be" : "is"} affected by ${id}${summary && `: ${summary}`}` +
  (fixed_version === null ? "" : ` (fixed in ${fixed_version})`)

/** `texts` holds each scanned file's content, to point at lines. */
export const toSarif = (report: ScanReport, texts: ReadonlyMap<string, string>, toolVersion: string): object => {
  const linesByFile = new Map([...texts].map(([file, text]) => [file, text.toLowerCase().split("\n")]))
  let searched = 0
  const locate = (file: string, name: string, version: string): number => {
    const lines = linesByFile.get(file) ?? []
    searched += lines.length + (texts.get(file)?.length ?? 0) / usualLineLength
    return searched > mostLinesSearched ? 1 : lineOf(lines, name, version)
  }
  const toResult = (ruleId: string, level: string, text: string, file: string, name: string, version = "") => ({
    ruleId,
    level,
    message: plain(text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
          region: { startLine: locate(file, name, version) },
        },
      },
    ],
    partialFingerprints: {
      "glacis/v1": createHash("sha256").update([ruleId, file, name, version].join("\0")).digest("hex"),
    },
  })

  const results = report.results.flatMap((result) => {
    const { package: name, version, findings = [] } = result
    const { action, decided_by } = knownVerdict(result)
    const messages = findings.map((finding) => ({ ruleId: finding.id, text: findingText(result, finding) }))
    if (messages.length === 0 && action !== "allow") {
      messages.push({ ruleId: policyRule.id, text: `${name}@${version}: ${decided_by?.reason ?? action}` })
    }
    return result.files.flatMap((file) =>
      messages.map(({ ruleId, text }) => toResult(ruleId, levels[action], text, file, name, version)),
    )
  })
  const ofEntries = report.unchecked.flatMap(({ name, file, reason, gap }) => {
    if (gap !== undefined && liesOutsideFiles({ code: gap })) return []
    const level = gap !== undefined && kindOfGap({ code: gap }) === "unchecked" ? "warning" : "note"
    return [toResult(uncheckedRule.id, level, `${name} was not checked: ${reason}`, file, name)]
  })
  // Code scanning shows results alone, so a gap that belongs to no file is put at the top of the first.
  const [firstFile = ""] = texts.keys()
  const ofData = report.gaps.filter(liesOutsideFiles).map(({ code, reason, count, remedy = "" }) => {
    const text = `The check of ${plural(count, "package")} is not conclusive: ${reason}. ${remedy}`.trim()
    return toResult(uncheckedRule.id, "warning", text, firstFile, `${code} ${reason}`)
  })
  const ofBroken = report.broken.map(({ file, reason }) => toResult(uncheckedRule.id, "error", reason, file, ""))
  const findings = new Map(
    report.results.flatMap((result) => result.findings ?? []).map((finding) => [finding.id, finding]),
  )
  const rules = [...[...findings.values()].map(findingRule), policyRule, uncheckedRule]
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Glacis", version: toolVersion, rules } },
        results: [...results, ...ofEntries, ...ofData, ...ofBroken],
        properties: report.summary,
      },
    ],
  }
}

import { admitsException } from "@glacis/domain/firewall/exceptions/admits-exception"
import { type AgentDecision, agentVerdict } from "@glacis/domain/firewall/installs/agent-decision"
import type { InstallForecast } from "@glacis/domain/firewall/installs/forecast"
import { knownVerdict, type ScanResult } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { isBlockedMalware, moveAdvice } from "@glacis/domain/policy/advice"
import { reasonOf } from "@glacis/domain/policy/reason"
import { printable } from "../../terminal/output.ts"
import { describeGap } from "../describe-gap.ts"
import { exceptionCommand, type Judgement } from "../verdict.ts"

export interface Answer {
  readonly decision: AgentDecision
  readonly reason: string
}

const shownLines = 10

const listed = (title: string, lines: ReadonlyArray<string>): string => {
  const distinct = [...new Set(lines)]
  const more = distinct.length > shownLines ? [`and ${distinct.length - shownLines} more`] : []
  return [title, ...[...distinct.slice(0, shownLines), ...more].map((line) => `- ${printable(line)}`)].join("\n")
}

export const ask = (reasons: ReadonlyArray<string>): Answer => ({
  decision: "ask",
  reason: listed("Glacis cannot clear this command:", reasons),
})

export const wayOnWithoutAsking =
  "\nFor npm and PyPI, put `glacis run --` before the command, which judges each download. Otherwise ask the user to run it."

const verdictOf = (result: ScanResult): string => {
  const label = result.version === "" ? result.package : `${result.package}@${result.version}`
  return `${label}${result.notes?.[0] === undefined ? "" : ` (${result.notes[0]})`}: ${reasonOf(result)}`
}

/** An agent does what it is told to do next, so for malware it is told the version to use and no way around. */
const refusalOf = (result: ScanResult, { exceptionScope }: Judgement): string => {
  const isMalware = isBlockedMalware(result)
  const mayAsk = result.version !== "" && admitsException(result)
  return [
    `${verdictOf(result)}.`,
    moveAdvice(result) ?? (isMalware && "No other version is known to be safe."),
    mayAsk && `To ask for an exception: ${exceptionCommand(result, exceptionScope)}`,
  ]
    .filter(Boolean)
    .join(" ")
}

const concernOf = (result: ScanResult, report: Judgement): string => {
  if (knownVerdict(result).action === "require_approval") return refusalOf(result, report)
  return result.trust_context.registry === "unknown_package"
    ? `${result.package} is not in the registry`
    : verdictOf(result)
}

export const answerFor = (report: Judgement, forecast: InstallForecast): Answer => {
  const { doubts, tampered, isEstimate } = forecast
  const { decision, blocked, suspect, gaps } = agentVerdict(report, forecast)
  if (decision === "deny") {
    const refusals = [...blocked.map((result) => refusalOf(result, report)), ...tampered]
    return { decision, reason: listed("Glacis blocks this install:", refusals) }
  }
  if (decision === "ask")
    return ask([...suspect.map((result) => concernOf(result, report)), ...doubts, ...gaps.map(describeGap)])

  const warnings = report.results.filter(({ action }) => action === "warn").map(verdictOf)
  const count = plural(report.results.length, "package")
  const title = `Glacis allows the ${count} that this ${isEstimate ? "should install" : "installs"}`
  return { decision, reason: listed(title + (warnings[0] ? ", with warnings:" : "."), warnings) }
}

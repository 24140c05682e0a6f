import { commandToRequest, type RequestScope } from "@glacis/domain/firewall/exceptions/exception-command"
import { knownVerdict, type ScanReport } from "@glacis/domain/inventory/scan"
import { type Action, refuses } from "@glacis/domain/policy/action"
import { isBlockedMalware } from "@glacis/domain/policy/advice"
import type { EvaluationResult } from "@glacis/domain/policy/evaluation-result"
import type { Style } from "../terminal/table.ts"

export const verdicts: Readonly<Record<Action, { readonly text: string; readonly style: Style }>> = {
  block: { text: "BLOCK", style: "red" },
  require_approval: { text: "HOLD", style: "magenta" },
  warn: { text: "WARN", style: "yellow" },
  audit: { text: "AUDIT", style: "dim" },
  allow: { text: "ALLOW", style: "green" },
}

/** A server without the extended fields gives the names of the rules alone. */
export const reasonOf = ({ decided_by, matching_rules }: EvaluationResult): string =>
  decided_by?.reason ?? (matching_rules.map(({ name }) => name).join(", ") || "No rule matches")

/** No exception outranks a floor, malware is to be removed, and a hold for want of a fact needs the fact. */
export const admitsException = (result: EvaluationResult): boolean => {
  const { action, decided_by } = knownVerdict(result)
  return refuses(action) && decided_by?.kind !== "floor" && !isBlockedMalware(result)
}

export interface Judgement extends ScanReport {
  /** Whom an exception has to be for. */
  readonly exceptionScope?: RequestScope
}

export const exceptionCommand = (
  { ecosystem, package: name, version }: EvaluationResult,
  scope?: RequestScope,
): string => commandToRequest({ ecosystem, name, version }, scope)

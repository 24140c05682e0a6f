import { commandToRequest, type RequestScope } from "@glacis/domain/firewall/exceptions/exception-command"
import type { ScanReport } from "@glacis/domain/inventory/scan"
import type { Action } from "@glacis/domain/policy/action"
import type { EvaluationResult } from "@glacis/domain/policy/evaluation-result"
import type { Style } from "../terminal/table.ts"

export const verdicts: Readonly<Record<Action, { readonly text: string; readonly style: Style }>> = {
  block: { text: "BLOCK", style: "red" },
  require_approval: { text: "HOLD", style: "magenta" },
  warn: { text: "WARN", style: "yellow" },
  audit: { text: "AUDIT", style: "dim" },
  allow: { text: "ALLOW", style: "green" },
}

export interface Judgement extends ScanReport {
  /** Whom an exception has to be for. */
  readonly exceptionScope?: RequestScope
}

export const exceptionCommand = (
  { ecosystem, package: name, version }: EvaluationResult,
  scope?: RequestScope,
): string => commandToRequest({ ecosystem, name, version }, scope)

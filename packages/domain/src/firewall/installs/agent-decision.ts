import type { ReportGap } from "../../inventory/report-gaps.ts"
import { knownVerdict, type ScanReport, type ScanResult } from "../../inventory/scan.ts"

/** Undefined leaves the call to the agent's own permission rules. */
export type AgentDecision = "allow" | "ask" | "deny" | undefined

/** How much of a command the verdicts cover. */
export interface CommandCoverage {
  /** Some of what it installs was not judged. */
  readonly hasDoubts: boolean
  /** A lockfile gives a release another hash than its registry does. */
  readonly isTampered: boolean
  /** Glacis worked out which versions the tool will pick, and the tool may pick others. */
  readonly isForecast: boolean
  /** It also runs something that is no install. */
  readonly doesMore: boolean
}

export interface AgentVerdict {
  readonly decision: AgentDecision
  readonly blocked: ReadonlyArray<ScanResult>
  /** Those that a person should look at. */
  readonly suspect: ReadonlyArray<ScanResult>
  readonly gaps: ReadonlyArray<ReportGap>
}

const needsPerson = (result: ScanResult): boolean => {
  const { action } = knownVerdict(result)
  const { typosquat_of, registry } = result.trust_context
  // Agents invent names, and attackers register them.
  return (
    action === "require_approval" || (action === "warn" && typosquat_of !== undefined) || registry === "unknown_package"
  )
}

/** An `allow` skips the user's own prompt, so it is only for a command of which every effect was judged. */
export const agentVerdict = (
  { results, gaps }: Pick<ScanReport, "results" | "gaps">,
  { hasDoubts, isTampered, isForecast, doesMore }: CommandCoverage,
): AgentVerdict => {
  const blocked = results.filter((result) => knownVerdict(result).action === "block")
  const suspect = results.filter(needsPerson)
  const decision = (): AgentDecision => {
    if (blocked.length > 0 || isTampered) return "deny"
    if (hasDoubts || suspect.length + gaps.length > 0) return "ask"
    return isForecast || doesMore ? undefined : "allow"
  }
  return { decision: decision(), blocked, suspect, gaps }
}

/** A host that cannot put a question to its user runs the command instead, so there a question is a refusal. */
export const decisionOn = (host: { readonly canAsk: boolean }, decision: AgentDecision): AgentDecision =>
  decision === "ask" && !host.canAsk ? "deny" : decision

import { Cause, Effect } from "effect"
import type { ReportGap } from "../../inventory/report-gaps.ts"
import { knownVerdict, type ScanReport, type ScanResult } from "../../inventory/scan.ts"
import type { InstallForecast } from "./forecast.ts"

/** Undefined leaves the call to the agent's own permission rules. */
export type AgentDecision = "allow" | "ask" | "deny" | undefined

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
  // An unknown package is suspect too: agents invent names, and attackers register them.
  return (
    action === "require_approval" || (action === "warn" && typosquat_of !== undefined) || registry === "unknown_package"
  )
}

/** An `allow` skips the user's own prompt, so it is only for a command of which every effect was judged. */
export const agentVerdict = (
  { results, gaps }: Pick<ScanReport, "results" | "gaps">,
  { doubts, tampered, isEstimate, doesMore }: Omit<InstallForecast, "packages" | "unchecked">,
): AgentVerdict => {
  const blocked = results.filter((result) => knownVerdict(result).action === "block")
  const suspect = results.filter(needsPerson)
  const decision = (): AgentDecision => {
    if (blocked.length > 0 || tampered.length > 0) return "deny"
    if (doubts.length + suspect.length + gaps.length > 0) return "ask"
    return isEstimate || doesMore ? undefined : "allow"
  }
  return { decision: decision(), blocked, suspect, gaps }
}

/** A host that cannot prompt its user would run the command on "ask", so "ask" becomes "deny" there. */
export const decisionOn = (host: { readonly canAsk: boolean }, decision: AgentDecision): AgentDecision =>
  decision === "ask" && !host.canAsk ? "deny" : decision

/** A host runs the command when its hook times out, so the answer must come first. */
const patience = "150 seconds"

/** A host also runs the command when its hook fails. So whatever keeps Glacis from deciding is put to the user. */
export const orAsk = <A>(
  deciding: Effect.Effect<A, { readonly detail: string }>,
  ask: (cause: string) => A,
): Effect.Effect<A> =>
  deciding.pipe(
    Effect.timeoutOrElse({ duration: patience, orElse: () => Effect.succeed(ask(`no verdict in ${patience}`)) }),
    Effect.catch(({ detail }) => Effect.succeed(ask(detail))),
    Effect.catchDefect((defect) => Effect.succeed(ask(Cause.pretty(Cause.die(defect))))),
  )

import type { ReportGap } from "../../inventory/report-gaps.ts"
import { exitCodes, knownVerdict, type ScanReport, type ScanResult } from "../../inventory/scan.ts"
import { type Action, refuses } from "../../policy/action.ts"
import { stopsInstall } from "../../policy/gaps/gaps.ts"

export interface LockedInstall {
  /** The command fetches packages, as opposed to running those that are there. */
  readonly installs: boolean
  readonly failOpen: boolean
}

export interface LockfileVerdict {
  readonly refused: ReadonlyArray<ScanResult>
  /** Refused by the policy, but there already and no malware. */
  readonly tolerated: ReadonlyArray<ScanResult>
  readonly stoppingGaps: ReadonlyArray<ReportGap>
  readonly otherGaps: ReadonlyArray<ReportGap>
  /** Undefined when the command may start. */
  readonly exitCode: number | undefined
}

const isMalware = ({ mpi, findings = [] }: ScanResult): boolean =>
  mpi.threat_type !== "" || findings.some(({ malware }) => malware)

/**
 * Any refusal stops a command that fetches packages. A command that only runs what is installed, such as the tests, is
 * stopped by malware alone.
 */
export const lockfileVerdict = (
  { results, gaps }: Pick<ScanReport, "results" | "gaps">,
  { installs, failOpen }: LockedInstall,
  refusedBesides: ReadonlyArray<{ readonly action: Action }> = [],
): LockfileVerdict => {
  const unwanted = results.filter((result) => refuses(knownVerdict(result).action))
  const stops = (result: ScanResult): boolean => installs || isMalware(result)
  const refused = unwanted.filter(stops)
  const stoppingGaps = installs && !failOpen ? gaps.filter(stopsInstall) : []
  const exitCode = () => {
    const actions = [...refused.map(knownVerdict), ...refusedBesides].map(({ action }) => action)
    if (actions.includes("block")) return exitCodes.blocked
    if (actions.length > 0) return exitCodes.needsApproval
    return stoppingGaps.length > 0 ? exitCodes.notConclusive : undefined
  }
  return {
    refused,
    tolerated: unwanted.filter((result) => !stops(result)),
    stoppingGaps,
    otherGaps: gaps.filter((gap) => !stoppingGaps.includes(gap)),
    exitCode: exitCode(),
  }
}

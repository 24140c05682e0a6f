import { findEcosystem, normaliseName, type PackageRef } from "../packages/ecosystem.ts"
import { type Action, refuses, strengthOf } from "../policy/action.ts"
import type { FindingView } from "../policy/evaluation-result.ts"
import { isInexcusable } from "./inexcusable.ts"
import { liesOutsideFiles, reportGaps } from "./report-gaps.ts"
import { knownVerdict, type ScanReport, type ScanResult } from "./scan.ts"

interface EarlierVerdict {
  readonly action: Action
  /** The ids and aliases of the release's findings, and of those among them that were being exploited. */
  readonly advisories: ReadonlyArray<string>
  readonly exploited: ReadonlyArray<string>
}

/** What a project had accepted before a change. */
export interface Baseline {
  /**
   * A release read from a lockfile has no earlier verdict (`judged`), so any finding is accepted unless it is
   * exploited.
   */
  readonly releases: ReadonlyArray<PackageRef & { readonly judged?: EarlierVerdict }>
  readonly unchecked: ReadonlyArray<{ readonly name: string; readonly reason: string }>
}

const keyOf = ({ ecosystem, name, version }: PackageRef): string => {
  const known = findEcosystem(ecosystem)
  return JSON.stringify([known ?? ecosystem, normaliseName(known, name), version])
}

const isAmong = (ids: ReadonlyArray<string>, { id, aliases }: FindingView): boolean =>
  ids.includes(id) || aliases.some((alias) => ids.includes(alias))

/**
 * Marks the results that the baseline already had. Malware, a floor's block and exploitation that the baseline does not
 * record are never marked.
 */
export const applyBaseline = (report: ScanReport, baseline: Baseline): ScanReport => {
  const releases = new Map(baseline.releases.map((release) => [keyOf(release), release]))
  const gaps = new Set(baseline.unchecked.map(({ name, reason }) => JSON.stringify([name, reason])))
  const isKnown = (result: ScanResult): boolean => {
    const earlier = releases.get(keyOf({ ...result, name: result.package }))
    if (earlier === undefined || isInexcusable(result)) return false
    const { judged } = earlier
    const { findings } = result
    if (findings?.some((finding) => finding.actively_exploited && !isAmong(judged?.exploited ?? [], finding)))
      return false
    if (judged === undefined) return findings !== undefined || !refuses(result.action)
    return (
      strengthOf(knownVerdict(result).action) <= strengthOf(judged.action) &&
      (findings ?? []).every((finding) => isAmong(judged.advisories, finding))
    )
  }
  const unchecked = report.unchecked.map((entry) => ({
    ...entry,
    inBaseline: gaps.has(JSON.stringify([entry.name, entry.reason])),
  }))
  return {
    ...report,
    results: report.results.map((result) => ({ ...result, in_baseline: isKnown(result) })),
    unchecked,
    // A baseline cannot excuse a missing or stale feed, so those gaps are kept as they are.
    gaps: [...report.gaps.filter(liesOutsideFiles), ...reportGaps([], unchecked)],
  }
}

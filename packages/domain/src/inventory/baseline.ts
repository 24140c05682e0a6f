import { findEcosystem, normaliseName, type PackageRef } from "../packages/ecosystem.ts"
import { type Action, refuses, strengthOf } from "../policy/action.ts"
import type { FindingView } from "../policy/evaluation-result.ts"
import type { Placement } from "./graph/placement.ts"
import { isInexcusable } from "./inexcusable.ts"
import type { Unchecked } from "./inventory.ts"
import { liesOutsideFiles, reportGaps } from "./report-gaps.ts"
import { isNotable, knownVerdict, type ScanReport, type ScanResult, type ScanSummary } from "./scan.ts"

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
  readonly releases: ReadonlyArray<
    PackageRef & Partial<Pick<Placement, "dev" | "direct">> & { readonly judged?: EarlierVerdict }
  >
  readonly unchecked: ReadonlyArray<{ readonly name: string; readonly reason: string }>
}

const keyOf = ({ ecosystem, name, version }: PackageRef): string => {
  const known = findEcosystem(ecosystem)
  return JSON.stringify([known ?? ecosystem, normaliseName(known, name), version])
}

const isAmong = (ids: ReadonlyArray<string>, { id, aliases }: FindingView): boolean =>
  ids.includes(id) || aliases.some((alias) => ids.includes(alias))

type Earlier = Baseline["releases"][number]

const isNewlyExploited = (finding: FindingView, { judged }: Earlier): boolean =>
  finding.actively_exploited && !isAmong(judged?.exploited ?? [], finding)

const newFindingsOf = ({ findings = [] }: ScanResult, earlier: Earlier | undefined): ReadonlyArray<FindingView> =>
  findings.filter(
    (finding) => earlier === undefined || (earlier.judged && !isAmong(earlier.judged.advisories, finding)),
  )

const hasWorsened = (result: ScanResult, earlier: Earlier): boolean => {
  const { judged } = earlier
  // Rules can tell development from production and direct from indirect, so a verdict may hang on either.
  if (judged === undefined)
    return (earlier.dev === true && !result.dev) || (earlier.direct === false && result.direct === true)
  return (
    strengthOf(knownVerdict(result).action) > strengthOf(judged.action) ||
    (result.findings ?? []).some((finding) => isNewlyExploited(finding, earlier))
  )
}

/** When a server hides its findings, a refusal that the baseline does not record may be for exploitation. */
const isExcusable = (result: ScanResult, earlier: Earlier): boolean =>
  !isInexcusable(result) &&
  (result.findings?.every((finding) => !isNewlyExploited(finding, earlier)) ??
    (earlier.judged !== undefined || !refuses(result.action)))

const compared = (result: ScanResult, earlier: Earlier | undefined): ScanResult => {
  const new_findings = newFindingsOf(result, earlier).map(({ id }) => id)
  if (earlier === undefined || new_findings.length > 0 || hasWorsened(result, earlier))
    return { ...result, new: true, new_findings, in_baseline: false }
  return { ...result, new: false, new_findings, in_baseline: isExcusable(result, earlier) }
}

/** What is new, then what is not excused, then what is, and last the packages that need no attention. */
const rankOf = (result: ScanResult): number => (!isNotable(result) ? 3 : result.new ? 0 : result.in_baseline ? 2 : 1)

/**
 * Marks what the baseline already had, and puts what is new first. Malware, a floor's block and exploitation that the
 * baseline does not record are never excused.
 */
export const applyBaseline = (report: ScanReport, baseline: Baseline): ScanReport => {
  const releases = new Map(baseline.releases.map((release) => [keyOf(release), release]))
  const gaps = new Set(baseline.unchecked.map(({ name, reason }) => JSON.stringify([name, reason])))
  const results = report.results
    .map((result) => compared(result, releases.get(keyOf({ ...result, name: result.package }))))
    .sort((a, b) => rankOf(a) - rankOf(b))
  // A file that is read only in part, as an unrestored .NET project, may get unread dependencies with each new release.
  const withNewRelease = new Set(
    report.results.flatMap((result) => (releases.has(keyOf({ ...result, name: result.package })) ? [] : result.files)),
  )
  const unchecked = report.unchecked.map((entry) => ({
    ...entry,
    inBaseline: gaps.has(JSON.stringify([entry.name, entry.reason])) && !withNewRelease.has(entry.name),
  }))
  const isNewGap = ({ gap, inBaseline }: Unchecked): boolean =>
    gap !== undefined && !liesOutsideFiles({ code: gap }) && !inBaseline
  return {
    ...report,
    results,
    unchecked,
    // A baseline cannot excuse a missing or stale feed, so those gaps are kept as they are.
    gaps: [...report.gaps.filter(liesOutsideFiles), ...reportGaps([], unchecked)],
    summary: {
      ...report.summary,
      new: results.filter((result) => rankOf(result) === 0).length,
      not_excused: results.filter((result) => rankOf(result) === 1).length,
      new_unchecked: unchecked.filter(isNewGap).length,
    },
  }
}

/** How a report compares with its baseline, as in "1 new". Undefined when it has none. */
export const baselineText = ({ new: fresh, not_excused, new_unchecked }: ScanSummary): string | undefined =>
  fresh === undefined
    ? undefined
    : [
        `${fresh} new`,
        not_excused && `${not_excused} that the baseline cannot excuse`,
        new_unchecked && `${new_unchecked} newly not checked`,
      ]
        .filter(Boolean)
        .join(", ")

import { compareText } from "../kernel/text.ts"
import { severityRank } from "../packages/advisories/severity.ts"
import { conventions, findEcosystem, type PackageRef } from "../packages/ecosystem.ts"
import { isExactVersion } from "../packages/versions/version.ts"
import { type Action, refuses, strengthOf } from "../policy/action.ts"
import type { EvaluationResult } from "../policy/evaluation-result.ts"
import { kindOfGap } from "../policy/gaps/gaps.ts"
import type { DependencyGraph } from "./graph/graph.ts"
import { type Placement, placementsIn } from "./graph/placement.ts"
import { isInexcusable } from "./inexcusable.ts"
import type { BrokenFile, FoundInFiles, Inventory, Unchecked } from "./inventory.ts"
import { type ReportGap, reportGaps } from "./report-gaps.ts"

export type ScanResult = EvaluationResult &
  FoundInFiles &
  Placement & {
    /** Accepted earlier, so it is reported but fails nothing. */
    readonly in_baseline?: boolean
    /** The baseline lacks it. One that is neither new nor `in_baseline` is of a kind that no baseline excuses. */
    readonly new?: boolean
    /** The ids of the findings that the baseline lacks. */
    readonly new_findings?: ReadonlyArray<string>
  }

export interface Evaluation {
  readonly exception_for?: string
  readonly results: ReadonlyArray<EvaluationResult>
  readonly sample_data?: boolean
  readonly stale_ecosystems?: ReadonlyArray<string>
}

export interface ScanSummary {
  readonly total_packages: number
  readonly blocked: number
  readonly require_approval: number
  readonly warned: number
  /** Allowed, and checked against real data. */
  readonly clean: number
  readonly unchecked: number
  readonly findings: number
  readonly excluded_files: number
  /** With `productionOnly`: the packages for development alone, which no other figure counts. */
  readonly dev_left_out?: number
  readonly sample_data: boolean
  readonly stale_ecosystems: ReadonlyArray<string>
  /** With a baseline: the new packages that have a finding or a verdict, */
  readonly new?: number
  /** those that were there before and count all the same, */
  readonly not_excused?: number
  /** and the entries and files that are newly not checked. */
  readonly new_unchecked?: number
}

/** The verdicts on an inventory, with all that could not be checked. */
export interface ScanReport {
  /** Worst first. */
  readonly results: ReadonlyArray<ScanResult>
  readonly unchecked: ReadonlyArray<Unchecked>
  readonly gaps: ReadonlyArray<ReportGap>
  readonly broken: ReadonlyArray<BrokenFile>
  readonly summary: ScanSummary
  readonly graphs: ReadonlyArray<DependencyGraph>
}

const isPinned = ({ ecosystem, version }: PackageRef): boolean => {
  const known = findEcosystem(ecosystem)
  return known === undefined || isExactVersion(conventions[known].versions, version)
}

type ScanRequest = Inventory["packages"][number] & Placement

const listRequests = ({ packages, unchecked, graphs = [] }: Inventory): ReadonlyArray<ScanRequest> => {
  const placementOf = placementsIn(graphs)
  const requests: Inventory["packages"] = [
    ...packages.map((request) => (isPinned(request) ? request : { ...request, unpinned: true })),
    ...unchecked.flatMap(({ ecosystem, name, version, file }) =>
      ecosystem === undefined ? [] : [{ ecosystem, name, version: version ?? "", unpinned: !version, files: [file] }],
    ),
  ]
  return requests.map((request) => ({ ...request, ...placementOf(request, request.files) }))
}

/** A scan asks before and after the verdicts, and the graphs are walked only once. */
const listed = new WeakMap<Inventory, ReadonlyArray<ScanRequest>>()

/** What to evaluate: the inventory's packages in their order, and then what is known of the entries with a gap. */
export const requestsOf = (inventory: Inventory): ReadonlyArray<ScanRequest> => {
  const requests = listed.get(inventory) ?? listRequests(inventory)
  listed.set(inventory, requests)
  return requests
}

/**
 * The verdict that a report counts. When a rule matched only because data was missing, this is the verdict without that
 * rule, since the report lists the gap separately.
 */
export const knownVerdict = (result: EvaluationResult): Pick<EvaluationResult, "action" | "decided_by"> =>
  result.on_known_facts ?? result

/** Nothing known refuses it, but it was not checked in full. It must not be shown as allowed. */
export const passesUnchecked = (result: EvaluationResult): boolean =>
  !refuses(knownVerdict(result).action) && (result.gaps ?? []).some((gap) => kindOfGap(gap) === "unchecked")

/** What the order needs of a result, worked out once for all its comparisons. */
const rankOf = (result: ScanResult) => {
  const finding = result.findings?.[0]
  return {
    result,
    strength: strengthOf(knownVerdict(result).action),
    hasFinding: Number(finding !== undefined),
    severity: severityRank(finding?.severity ?? null),
    cvss: finding?.cvss ?? 0,
  }
}

const worstFirst = (results: ReadonlyArray<ScanResult>): ReadonlyArray<ScanResult> =>
  results
    .map(rankOf)
    .sort(
      (a, b) =>
        b.strength - a.strength ||
        b.hasFinding - a.hasFinding ||
        b.severity - a.severity ||
        b.cvss - a.cvss ||
        compareText(a.result.package, b.result.package) ||
        compareText(a.result.version, b.result.version),
    )
    .map(({ result }) => result)

/**
 * The entry that lists the result as not checked, if it was not. A check against stale data still counts as a check.
 */
const uncheckedEntryOf = ({ package: name, files, unchecked, gaps = [] }: ScanResult): Unchecked | undefined => {
  const gap = gaps.find((each) => kindOfGap(each) === "unchecked") ?? (unchecked === undefined ? undefined : gaps[0])
  const reason = unchecked ?? gap?.reason
  // A server may call a package unchecked without naming a gap, so `no_feed` is the default.
  return reason === undefined
    ? undefined
    : { name, file: files[0] ?? "", reason, local: false, gap: gap?.code ?? "no_feed" }
}

/** Drops the warning about stale data, which would be the same on every result. The report's gaps give it once. */
const withoutStaleWarning = (result: ScanResult): ScanResult => {
  if (result.on_known_facts === undefined || uncheckedEntryOf(result)) return result
  const { on_known_facts, ...rest } = result
  return { ...rest, ...on_known_facts }
}

export const isNotable = (result: ScanResult): boolean =>
  knownVerdict(result).action !== "allow" || Boolean(result.findings?.length)

/** A feed's gap stays, since without the feed the release is not known to be free of malware. */
const withoutRuleGaps = (result: ScanResult): ScanResult => ({
  ...result,
  gaps: result.gaps?.filter(({ code }) => code !== "unknown_fact") ?? [],
})

/** `evaluations` answer `requestsOf(inventory)` in order, a batch at a time. */
export const toScanReport = (inventory: Inventory, evaluations: ReadonlyArray<Evaluation>): ScanReport => {
  const requests = requestsOf(inventory)
  const counts = (result: ScanResult): boolean => !(inventory.productionOnly && result.dev) || isInexcusable(result)
  const answers = evaluations
    .flatMap((evaluation) => evaluation.results)
    .map((result, index) => {
      const { files = [], notes, direct = null, dev = null, via = [], locations = [] } = requests[index] ?? {}
      const placed = { ...result, files, direct, dev, via, locations, ...(notes && { notes }) }
      return withoutStaleWarning(counts(placed) ? placed : withoutRuleGaps(placed))
    })
  const [ofPackages, ofEntries] = [
    answers.slice(0, inventory.packages.length),
    answers.slice(inventory.packages.length),
  ]
  const results = worstFirst([...ofPackages, ...ofEntries.filter(isNotable)].filter(counts))
  const unchecked = [...inventory.unchecked, ...ofPackages.flatMap((result) => uncheckedEntryOf(result) ?? [])]
  const count = (action: Action): number => results.filter((result) => knownVerdict(result).action === action).length
  const isClean = (result: ScanResult): boolean =>
    strengthOf(knownVerdict(result).action) < strengthOf("warn") && uncheckedEntryOf(result) === undefined
  const summary = {
    total_packages: results.length,
    blocked: count("block"),
    require_approval: count("require_approval"),
    warned: count("warn"),
    clean: ofPackages.filter(counts).filter(isClean).length,
    unchecked: unchecked.length,
    findings: results.reduce((sum, { findings }) => sum + (findings?.length ?? 0), 0),
    excluded_files: inventory.excluded ?? 0,
    ...(inventory.productionOnly && { dev_left_out: ofPackages.filter((result) => !counts(result)).length }),
    sample_data: evaluations.some(({ sample_data }) => sample_data),
    stale_ecosystems: [...new Set(evaluations.flatMap(({ stale_ecosystems }) => stale_ecosystems ?? []))],
  }
  const { broken = [], graphs = [] } = inventory
  return { results, unchecked, gaps: reportGaps(answers, unchecked), broken, summary, graphs }
}

export const exitCodes = { passed: 0, blocked: 1, couldNotRun: 2, notConclusive: 3, needsApproval: 78 } as const

export interface Strictness {
  readonly failOn: ReadonlyArray<"block" | "warn" | "unchecked">
  readonly allowStale: boolean
  readonly allowUnchecked?: boolean
}

/**
 * The exit code of any report with gaps. A report that judges no packages, such as CRA evidence, passes empty
 * `results`.
 */
export const exitCodeOf = (
  { results, gaps, broken }: Pick<ScanReport, "results" | "gaps" | "broken">,
  { failOn, allowStale, allowUnchecked = false }: Strictness,
): number => {
  if (broken.length > 0) return exitCodes.couldNotRun
  const actions = new Set(results.flatMap((result) => (result.in_baseline ? [] : [knownVerdict(result).action])))
  const kinds = new Set(gaps.flatMap((gap) => (gap.in_baseline ? [] : [kindOfGap(gap)])))
  if (actions.has("block")) return exitCodes.blocked
  if (failOn.includes("warn") && (actions.has("warn") || actions.has("require_approval"))) return exitCodes.blocked
  if (failOn.includes("unchecked") && (kinds.has("unchecked") || kinds.has("listed"))) return exitCodes.blocked
  if (actions.has("require_approval")) return exitCodes.needsApproval
  const isOpen = (kinds.has("unchecked") && !allowUnchecked) || (kinds.has("stale") && !allowStale)
  return isOpen ? exitCodes.notConclusive : exitCodes.passed
}

import { Effect } from "effect"
import type { Inventory } from "../../inventory/inventory.ts"
import { type ReportGap, reportGaps } from "../../inventory/report-gaps.ts"
import { exitCodes, knownVerdict, type ScanReport, type ScanResult } from "../../inventory/scan.ts"
import { findEcosystem, type PackageRef } from "../../packages/ecosystem.ts"
import { isBlockedMalware } from "../../policy/advice.ts"
import { reasonOf } from "../../policy/reason.ts"
import type { RequestScope } from "../exceptions/exception-command.ts"
import { isProxied } from "../proxy/ecosystems.ts"
import type { VerdictSource } from "../proxy/verdicts.ts"
import type { Incident } from "../proxy/wording.ts"
import { type IndexesFor, withHomes } from "./homes.ts"
import { type Discrepancy, type DownloadVerifier, findDiscrepancies, type LockedInventory } from "./locked-downloads.ts"
import { judgeWithOwnFacts } from "./locked-facts.ts"
import { type LockedInstall, lockfileVerdict } from "./locked-install.ts"

export interface LockfileCheck<E> extends LockedInstall {
  readonly judge: (inventory: Inventory, purpose: "enforce" | "look") => Effect.Effect<ScanReport, E>
  readonly verdictSource: VerdictSource
  /** Whom an exception would have to be for. */
  readonly scope: RequestScope
  readonly indexesFor: IndexesFor
}

/** Why the command must not start. */
export interface LockfileRefusal {
  readonly kind: "refused"
  readonly exitCode: number
  readonly incidents: ReadonlyArray<Incident>
  /** The locked entries behind those incidents, with what their readers noticed. */
  readonly entries: ReadonlyArray<ScanResult>
  readonly gaps: ReadonlyArray<ReportGap>
  readonly discrepancies: ReadonlyArray<Discrepancy>
}

/** What the command starts in spite of. */
export interface LockfilePass {
  readonly kind: "passed"
  readonly packages: Inventory["packages"]
  /** How many the policy refuses that are installed already, and no malware. */
  readonly tolerated: number
  readonly warned: number
  readonly gaps: ReadonlyArray<ReportGap>
  /** Entries that no registry could confirm, which pass only when failing open. */
  readonly unconfirmed: ReadonlyArray<Discrepancy>
}

const toIncidents = Effect.fnUntraced(function* <E>({ verdictSource, scope }: LockfileCheck<E>, result: ScanResult) {
  const { package: name, version, trust_context: facts } = result
  const { action, decided_by } = knownVerdict(result)
  const ecosystem = findEcosystem(result.ecosystem)
  if (ecosystem === undefined) return []
  const releaseFile = {
    file: name,
    version,
    published_at: facts.published_at === undefined ? undefined : Date.parse(facts.published_at),
    license: facts.license,
    has_install_script: facts.has_install_script,
  }
  // An evaluation does not say when a release will be old enough.
  const screened = isProxied(ecosystem)
    ? yield* Effect.orElseSucceed(verdictSource.screen({ ecosystem, name, offers: [releaseFile] }), () => undefined)
    : undefined
  const incident: Incident = {
    kind: "refused",
    ecosystem,
    name,
    file: name,
    version,
    action,
    reason: reasonOf(result),
    passes_at: screened?.rulings[0]?.passes_at ?? null,
    floor: decided_by?.kind === "floor",
    malware: isBlockedMalware(result),
    recommended_version: result.recommended_version,
    others: [],
    scope,
  }
  return [incident]
})

/** The proxy judges what a range or an unread manifest resolves to. */
const isLeftToProxy = ({ code }: ReportGap): boolean => code === "no_exact_version" || code === "unread_dependencies"

const isUnknownFact = ({ code }: Pick<ReportGap, "code">): boolean => code === "unknown_fact"

/** Closes the gaps of dates that the server lacked, where this machine can get them. Gives what that holds back. */
const withOwnFacts = Effect.fnUntraced(function* <E>(check: LockfileCheck<E>, report: ScanReport) {
  const { verdictSource, failOpen, installs, indexesFor } = check
  const undated = installs ? report.results.filter(({ gaps = [] }) => gaps.some(isUnknownFact)) : []
  const refusals = yield* judgeWithOwnFacts({ verdictSource, failOpen }, undated, indexesFor)
  const isSettled = refusals?.every(({ gap }) => gap === undefined) ?? false
  return {
    gaps: report.gaps.filter((gap) => !(isSettled && isUnknownFact(gap))),
    held: refusals?.filter(({ gap }) => gap === undefined) ?? [],
  }
})

/** Failing open is never silent: the gap names what was let through without a verdict. */
const unjudged = (packages: Inventory["packages"]): LockfilePass => {
  const reason = "no verdict could be had"
  const entries = packages.map(({ name }) => ({ name, file: "", reason, local: false, gap: "no_verdict" as const }))
  return { kind: "passed", packages: [], tolerated: 0, warned: 0, gaps: reportGaps([], entries), unconfirmed: [] }
}

/**
 * Decides whether a command may start on what is locked. A package in a warm cache, or one that a lockfile gives an
 * address for, never comes past the proxy. Nor does one that is `addressed` by the command or a manifest.
 */
export const vetLockfiles = Effect.fnUntraced(function* <E extends { readonly _tag: string }>(
  check: LockfileCheck<E>,
  locked: LockedInventory,
  addressed: ReadonlyArray<PackageRef>,
): Effect.fn.Return<LockfileRefusal | LockfilePass, E, DownloadVerifier> {
  const { installs, failOpen, indexesFor } = check
  const isLocked = ({ name, version }: PackageRef) =>
    locked.packages.some((each) => each.name === name && each.version === version)
  const unlocked = addressed.filter((release) => !isLocked(release)).map((release) => ({ ...release, files: [] }))
  const packages = yield* withHomes([...locked.packages, ...unlocked], indexesFor)
  const report = yield* Effect.catch(check.judge({ ...locked, packages }, installs ? "enforce" : "look"), (error) =>
    failOpen && error._tag === "Unavailable" ? Effect.undefined : Effect.fail(error),
  )
  if (report === undefined) return unjudged(packages)

  const { gaps, held } = yield* withOwnFacts(check, report)
  const { exitCode, refused, tolerated, stoppingGaps, otherGaps } = lockfileVerdict({ ...report, gaps }, check, held)
  if (exitCode !== undefined) {
    const incidents = [...(yield* Effect.forEach(refused, (result) => toIncidents(check, result))).flat(), ...held]
    return { kind: "refused", exitCode, incidents, entries: refused, gaps: stoppingGaps, discrepancies: [] }
  }

  const discrepancies = installs ? yield* findDiscrepancies(locked.downloads, indexesFor) : []
  const stopping = discrepancies.filter(({ differs }) => differs || !failOpen)
  if (stopping.length > 0) {
    const exitCode = stopping.some(({ differs }) => differs) ? exitCodes.blocked : exitCodes.notConclusive
    return { kind: "refused", exitCode, incidents: [], entries: [], gaps: [], discrepancies: stopping }
  }
  return {
    kind: "passed",
    packages: locked.packages,
    tolerated: tolerated.length,
    warned: installs ? report.summary.warned : 0,
    gaps: otherGaps.filter((gap) => installs && !isLeftToProxy(gap)),
    unconfirmed: discrepancies,
  }
})

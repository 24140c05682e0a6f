import { relative } from "node:path"
import { requirements } from "@glacis/adapters-formats/inventory/lockfiles/requirements.reader"
import { describeGap } from "@glacis/cli/firewall/describe-gap"
import { evaluateAll } from "@glacis/cli/firewall/evaluate-all"
import { atMost, summarise } from "@glacis/cli/firewall/run/summary"
import { reasonOf } from "@glacis/cli/firewall/verdict"
import type { Backend } from "@glacis/library/backend/backend"
import { inventoryOf } from "@glacis/library/inventory/read-files"
import { Effect } from "effect"
import { liesOutsideFiles, type ReportGap } from "../../inventory/report-gaps.ts"
import { exitCodes, knownVerdict, type ScanResult } from "../../inventory/scan.ts"
import { plural } from "../../kernel/text.ts"
import { findEcosystem, type PackageRef } from "../../packages/ecosystem.ts"
import { isBlockedMalware } from "../../policy/advice.ts"
import type { RequestScope } from "../exceptions/exception-command.ts"
import type { Enforcement } from "../proxy/enforcement.ts"
import type { Incident } from "../proxy/wording.ts"
import { type MountsFor, withHomes } from "./homes.ts"
import { findDiscrepancies } from "./locked-downloads.ts"
import { judgeWithOwnFacts } from "./locked-facts.ts"
import { lockfileVerdict } from "./locked-install.ts"

export interface LockfileCheck {
  readonly backend: Backend
  readonly enforcement: Enforcement
  readonly scope: RequestScope
  readonly installs: boolean
  readonly mountsFor: MountsFor
}

const toIncident = Effect.fnUntraced(function* (
  { enforcement: { verdictSource }, scope }: LockfileCheck,
  result: ScanResult,
) {
  const { package: name, version, trust_context: facts } = result
  const { action, decided_by } = knownVerdict(result)
  const ecosystem = findEcosystem(result.ecosystem) === "PyPI" ? "PyPI" : "npm"
  const releaseFile = {
    file: name,
    version,
    published_at: facts.published_at === undefined ? undefined : Date.parse(facts.published_at),
    license: facts.license,
    has_install_script: facts.has_install_script,
  }
  // An evaluation does not say when a release will be old enough.
  const verdicts = yield* Effect.orElseSucceed(
    verdictSource.screen({ ecosystem, name, offers: [releaseFile] }),
    () => undefined,
  )
  const verdict = { ...releaseFile, passes_at: verdicts?.rulings[0]?.passes_at ?? null }
  const advice = { malware: isBlockedMalware(result), recommended_version: result.recommended_version, gap: undefined }
  return {
    ...verdict,
    ...advice,
    action,
    floor: decided_by?.kind === "floor",
    reason: reasonOf(result),
    ecosystem,
    name,
    kind: "refused",
    others: [],
    scope,
  } satisfies Incident
})

/** The proxy judges what a range or an unread manifest resolves to. */
const isLeftToProxy = ({ code }: ReportGap): boolean => code === "no_exact_version" || code === "unread_dependencies"

const isUnknownFact = ({ code }: Pick<ReportGap, "code">): boolean => code === "unknown_fact"

const shownLines = 20

/** A package in a warm cache, or one that a lockfile gives an address for, never comes past the proxy. */
export const judgeLockfiles = Effect.fnUntraced(function* (
  check: LockfileCheck,
  paths: ReadonlyArray<string>,
  addressed: ReadonlyArray<PackageRef>,
) {
  const { backend, enforcement, installs, mountsFor } = check
  const { failOpen } = enforcement
  // pip takes a list of any name.
  const read = yield* inventoryOf(
    paths.map((path) => relative(".", path)),
    requirements,
  )
  const isLocked = ({ name, version }: PackageRef) =>
    read.packages.some((each) => each.name === name && each.version === version)
  const unlocked = addressed.filter((release) => !isLocked(release)).map((release) => ({ ...release, files: [] }))
  const packages = yield* withHomes([...read.packages, ...unlocked], mountsFor)
  const { report } = yield* evaluateAll(backend, { ...read, packages }, failOpen, installs ? "enforce" : "look")
  const undated = installs ? report.results.filter(({ gaps = [] }) => gaps.some(isUnknownFact)) : []
  const held = yield* judgeWithOwnFacts(enforcement, undated, mountsFor)
  const isSettled = held?.every(({ gap }) => gap === undefined) ?? false
  const open = { ...report, gaps: report.gaps.filter((gap) => !(isSettled && isUnknownFact(gap))) }
  const heldHere = held?.filter(({ gap }) => gap === undefined) ?? []
  const verdict = lockfileVerdict(open, { installs, failOpen }, heldHere)
  const discrepancies =
    installs && verdict.exitCode === undefined ? yield* findDiscrepancies(read.downloads, mountsFor) : []
  const stopping = discrepancies.filter(({ differs }) => differs || !failOpen)

  const causes = [...verdict.stoppingGaps.map(describeGap), ...stopping.map(({ reason }) => reason)]
  const notes = verdict.refused.flatMap(({ files, notes = [] }) => notes.map((note) => `In ${files[0]}, ${note}.`))
  const byDiscrepancy = stopping.some(({ differs }) => differs) ? exitCodes.blocked : exitCodes.notConclusive
  const count = (amount: number, what: string) =>
    amount === 0 ? [] : [`${plural(amount, "locked package")} ${what}; \`glacis scan\` lists them`]
  const gaps = verdict.otherGaps.filter((gap) => installs && !isLeftToProxy(gap))
  const isSaidWhole = (gap: ReportGap): boolean => liesOutsideFiles(gap) || gap.code === "no_verdict"
  return {
    packages: read.packages,
    exitCode: verdict.exitCode ?? (stopping.length > 0 ? byDiscrepancy : undefined),
    refusals: [
      ...summarise([...(yield* Effect.forEach(verdict.refused, (result) => toIncident(check, result))), ...heldHere]),
      ...notes,
      ...(causes.length === 0 ? [] : ["glacis: what is locked cannot be vouched for"]),
      ...atMost(
        shownLines,
        [...new Set(causes)].map((cause) => `  ${cause}`),
      ),
    ],
    warnings: [
      ...gaps.filter(isSaidWhole).map((gap) => (gap.code === "no_verdict" ? "failing open: " : "") + describeGap(gap)),
      ...count(verdict.tolerated.length, "that the policy refuses"),
      ...count(installs ? report.summary.warned : 0, "with a warning"),
      ...count(
        gaps.reduce((sum, gap) => sum + (isSaidWhole(gap) ? 0 : gap.count), 0),
        "not checked",
      ),
      ...(discrepancies.length === 0
        ? []
        : [
            `failing open: ${discrepancies[0]?.reason}${discrepancies.length > 1 ? `, and ${discrepancies.length - 1} more` : ""}`,
          ]),
    ],
  }
})

import type { ScanReport } from "../scan.ts"
import type { Change } from "./changes.ts"
import type { FixPlan, Remaining } from "./plan-fix.ts"
import { compareFindings, compareRisk, type Occurrence, occurrenceKey, type Standing, toStanding } from "./risk.ts"
import { keyOf, type Release } from "./tree.ts"

/** What a scan says of one lockfile. */
export interface Snapshot {
  readonly releases: ReadonlyArray<Release & Standing>
  /** What it could not check, in words. */
  readonly unchecked: ReadonlyArray<string>
}

export const snapshotOf = ({ results, unchecked, broken }: ScanReport, files: ReadonlyArray<string>): Snapshot => ({
  releases: results
    .filter((result) => result.files.some((file) => files.includes(file)))
    .map((result) => ({ name: result.package, version: result.version, ...toStanding(result) })),
  unchecked: [
    ...unchecked.flatMap(({ name, file, gap }) => (gap && files.includes(file) ? [`${name} (${gap})`] : [])),
    ...broken.map(({ reason }) => reason),
  ],
})

export const occurrencesIn = ({ releases }: Snapshot): ReadonlyArray<Occurrence> =>
  releases.flatMap(({ name, version, findings }) => findings.map((flaw) => ({ ...flaw, name, version })))

/** Why a changed project must be put back. Findings also vanish when a file can no longer be read. */
export const whyWorse = (before: Snapshot, after: Snapshot): string | undefined => {
  const had = new Set(before.releases.map(keyOf))
  const stopped = after.releases.find((release) => release.stop !== undefined && !had.has(keyOf(release)))
  if (stopped !== undefined) return `it brought ${keyOf(stopped)}, which the policy stops: ${stopped.stop}`
  const unchecked = after.unchecked.find((entry) => !before.unchecked.includes(entry))
  if (unchecked !== undefined) return `it left something that cannot be checked: ${unchecked}`
  const [earlier, later] = [occurrencesIn(before), occurrencesIn(after)]
  const { cleared, brought } = compareFindings(earlier, later)
  if (compareRisk(brought, cleared) < 0) return undefined
  const [first] = brought
  return first ? `it brought ${first.id} in ${keyOf(first)}, and cleared no more than that` : "it cleared nothing"
}

export type Outcome = Omit<FixPlan, "tree">

/** The plan as it came true, by the scan after it. */
export const outcomeOf = (plan: FixPlan, before: Snapshot, after: Snapshot): Outcome => {
  const left = occurrencesIn(after)
  const { cleared, brought } = compareFindings(occurrencesIn(before), left)
  const [had, has] = [new Set(before.releases.map(keyOf)), new Set(after.releases.map(keyOf))]
  const gone = new Set(cleared.map(occurrenceKey))
  const asMade = (change: Change): ReadonlyArray<Change> => {
    const { name, from, to, kind } = change
    const taken = has.has(keyOf({ name, version: to }))
      ? to
      : after.releases.find((release) => release.name === name && !had.has(keyOf(release)))?.version
    const clears = change.clears.filter((each) => gone.has(occurrenceKey(each)))
    const isUndone = kind === "refresh" && clears.length === 0 && (!taken || has.has(keyOf({ name, version: from })))
    return isUndone ? [] : [{ ...change, to: taken ?? to, clears }]
  }
  const expected = new Map(plan.remaining.map((each) => [occurrenceKey(each), each]))
  const explained = (finding: Occurrence): Remaining =>
    expected.get(occurrenceKey(finding)) ?? {
      ...finding,
      reason: `the package manager ${had.has(keyOf(finding)) ? "kept" : "chose"} this version against the plan`,
    }
  return { changes: plan.changes.flatMap(asMade), majors: plan.majors, brings: brought, remaining: left.map(explained) }
}

import type { ScanReport } from "../scan.ts"
import type { Change } from "./changes.ts"
import { isMajorStep } from "./major.ts"
import { type Outcome, occurrencesIn, snapshotOf } from "./outcome.ts"
import type { Remaining } from "./plan-fix.ts"
import type { FixableProject } from "./project.ts"
import { compareRisk, type Occurrence, occurrenceKey } from "./risk.ts"
import { edgesTo, keyOf } from "./tree.ts"

export interface ProjectOutcome {
  readonly project: FixableProject
  readonly scanned: ReadonlyArray<string>
  readonly outcome: Outcome
  readonly byHand: (change: Pick<Change, "file" | "name" | "from" | "to" | "kind">) => string
  /** Why its changes cannot be made here. */
  readonly obstacle?: string | undefined
}

export interface LeftFinding extends Omit<Remaining, "unplanned"> {
  readonly file: string
  /** What clears it, where Glacis could not do that itself. */
  readonly command?: string | undefined
}

export interface ByHand {
  readonly file: string
  readonly reason: string
  readonly commands: ReadonlyArray<string>
}

export interface FixReport extends Pick<ScanReport, "gaps" | "broken"> {
  readonly changes: ReadonlyArray<Change>
  readonly majors: ReadonlyArray<Change>
  readonly brings: ReadonlyArray<Occurrence>
  readonly remaining: ReadonlyArray<LeftFinding>
  readonly byHand: ReadonlyArray<ByHand>
  /** Why every file was put back. */
  readonly failure?: string
}

const uniqueBy = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string): ReadonlyArray<A> => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
]

/** Without the registry, the best advice is the version that the advisories recommend. */
const adviceFor = (report: ScanReport, { project, scanned, byHand }: ProjectOutcome, finding: Occurrence) => {
  const to = snapshotOf(report, scanned).releases.find((each) => keyOf(each) === keyOf(finding))?.recommended
  const declared = edgesTo(project.tree, finding).find(({ link }) => link.declared?.as === "dependency")?.link.declared
  const change = { name: finding.name, from: finding.version, file: declared?.file ?? project.file }
  if (!to) return undefined
  const command = byHand({ ...change, to, kind: declared ? "upgrade" : "refresh" })
  return { command, isMajor: isMajorStep(project.ecosystem, finding.version, to) }
}

const partOf = (report: ScanReport, each: ProjectOutcome, stage: "planned" | "applied") => {
  const { project, outcome, obstacle, byHand } = each
  const { file } = project
  const advice = outcome.remaining.map((finding) => (finding.unplanned ? adviceFor(report, each, finding) : undefined))
  const remaining = outcome.remaining.map(
    ({ unplanned: _, ...finding }, index): LeftFinding => ({ ...finding, file, command: advice[index]?.command }),
  )
  const whyUnplanned = remaining.find(({ command }) => command !== undefined)?.reason
  const advised = (isMajor: boolean) => advice.flatMap((one) => (one?.isMajor === isMajor ? one.command : []))
  const steps = (reason: string | undefined, commands: ReadonlyArray<string>): ReadonlyArray<ByHand> =>
    reason === undefined || commands.length === 0 ? [] : [{ file, reason, commands: [...new Set(commands)] }]
  const manual = [
    ...steps(obstacle, outcome.changes.map(byHand)),
    ...steps(whyUnplanned, advised(false)),
    ...steps(whyUnplanned && `${whyUnplanned}; these are major upgrades`, advised(true)),
  ]
  if (obstacle === undefined || stage === "planned") return { ...outcome, remaining, byHand: manual }
  const reasons = new Map(remaining.map((finding) => [occurrenceKey(finding), finding]))
  const unmade = occurrencesIn(snapshotOf(report, each.scanned)).map((finding): LeftFinding => {
    const change = outcome.changes.find(({ name, from }) => keyOf({ name, version: from }) === keyOf(finding))
    return (
      reasons.get(occurrenceKey(finding)) ?? { ...finding, file, reason: obstacle, command: change && byHand(change) }
    )
  })
  return { changes: [], brings: [], majors: outcome.majors, remaining: unmade, byHand: manual }
}

/** `report` is the scan of the files as they now are. Each of its findings is either promised to go, or remains. */
export const toFixReport = (
  report: ScanReport,
  projects: ReadonlyArray<ProjectOutcome>,
  stage: "planned" | "applied",
): FixReport => {
  const parts = projects.map((each) => partOf(report, each, stage))
  const isAccountedFor = (file: string, finding: Occurrence): boolean =>
    projects.some(
      ({ scanned, project }, index) =>
        scanned.includes(file) &&
        (edgesTo(project.tree, finding).length > 0 ||
          parts[index]?.remaining.some((each) => keyOf(each) === keyOf(finding))),
    )
  const others = [...new Set(report.results.flatMap(({ files }) => files))].flatMap((file) => {
    const snapshot = snapshotOf(report, [file])
    const recommended = new Map(snapshot.releases.map((release) => [keyOf(release), release.recommended]))
    return occurrencesIn(snapshot)
      .filter((finding) => !isAccountedFor(file, finding))
      .map((finding): LeftFinding => {
        const to = recommended.get(keyOf(finding))
        return { ...finding, file, reason: `glacis fix does not change this entry${to ? `; move to ${to}` : ""}` }
      })
  })
  // Lists of requirements may include one another.
  const once = (changes: ReadonlyArray<Change>) =>
    uniqueBy(changes, ({ file, name, from, to, kind }) => JSON.stringify([file, name, from, to, kind]))
  return {
    changes: once(parts.flatMap(({ changes }) => changes)),
    majors: once(parts.flatMap(({ majors }) => majors)),
    brings: parts.flatMap(({ brings }) => brings),
    remaining: [...parts.flatMap(({ remaining }) => remaining), ...others].sort((a, b) => compareRisk([b], [a])),
    byHand: parts.flatMap(({ byHand }) => byHand),
    gaps: report.gaps,
    broken: report.broken,
  }
}

import { Order } from "effect"
import { isCveId } from "../../packages/advisories/finding.ts"
import { severityRank } from "../../packages/advisories/severity.ts"
import { findEcosystem } from "../../packages/ecosystem.ts"
import { isBlockedMalware } from "../../policy/advice.ts"
import type { FindingView } from "../../policy/evaluation-result.ts"
import { reasonOf } from "../../policy/reason.ts"
import { labelOf } from "../graph/graph.ts"
import { knownVerdict, type ScanResult } from "../scan.ts"
import type { ToDoEntry, ToDoFinding } from "./to-do-view.ts"

export const releaseLabel = ({ package: name, version }: Pick<ScanResult, "package" | "version">): string =>
  labelOf({ name, version })

/** Some feeds open or close a title with the id that is shown beside it anyway. */
export const titleBeside = (id: string, summary: string): string =>
  summary
    .replace(/^(?:[\w ]{0,30}Advisory:? )?\[?(CVE-\d+-\d+)\]?(?::| ?[-–|])? /, (found, named) =>
      named === id ? "" : found,
    )
    .replace(/ \((CVE-\d+-\d+)\)$/, (found, named) => (named === id ? "" : found))

export const toToDoFinding = (finding: FindingView): ToDoFinding => {
  const { id, aliases, summary, severity, cvss, actively_exploited, malware, undetermined } = finding
  const shownId = (!malware && [id, ...aliases].find(isCveId)) || id
  return {
    id: shownId,
    title: titleBeside(shownId, summary),
    severity,
    cvss,
    actively_exploited,
    malware,
    undetermined,
  }
}

/** A finding without a rating may be anything, and counts as high. */
const gravityOf = ({ worst }: ToDoEntry): ReadonlyArray<number> =>
  worst === null
    ? []
    : [Number(worst.malware), Number(worst.actively_exploited), severityRank(worst.severity ?? "HIGH"), worst.cvss ?? 0]

export const gravestFirst: Order.Order<ToDoEntry> = Order.mapInput(Order.flip(Order.Array(Order.Number)), gravityOf)

const placeToEdit = ({ locations, files, direct }: ScanResult): Pick<ToDoEntry, "location" | "other_locations"> => {
  const inManifests = locations.filter(({ file }) => !files.includes(file))
  const places = inManifests.length > 0 ? inManifests : locations.filter(({ line }) => line !== null)
  return { location: places[0] ?? locations[0] ?? null, other_locations: direct ? Math.max(0, places.length - 1) : 0 }
}

const withoutMove = (result: ScanResult): string => {
  const { findings = [] } = result
  if (isBlockedMalware(result)) return "remove it"
  if (findings.length === 0) return ""
  // The policy stops the fixed release, or the registry does not offer it.
  return findings.some(({ fixed_version }) => fixed_version) ? "no usable fix yet" : "no fix"
}

const nameIn = (label: string): string => label.replace(/(?<=.)@[^@]*$/, "")

/** Within one project, these resolve a package to the version that the project itself asks for. */
const overrulesOthers = ({ ecosystem, files }: ScanResult): boolean =>
  files.length === 1 && ["Maven", "NuGet", "Go"].includes(findEcosystem(ecosystem) ?? "")

/**
 * Only the release's own findings count as cleared, since what its next version depends on is not known here. A direct
 * dependency that another one brings too may stay in the project at this version, whatever the manifest asks for.
 */
const moveOf = (
  result: ScanResult,
  others: ReadonlyArray<string>,
): Pick<ToDoEntry, "move_to" | "clears" | "advice"> => {
  const { recommended_version: move_to = "", recommended_version_leaves: leaves = [], findings = [] } = result
  if (move_to === "") return { move_to, clears: 0, advice: withoutMove(result) }
  const gone = findings.filter(({ id, aliases }) => ![id, ...aliases].some((each) => leaves.includes(each))).length
  const gained = leaves.length - (findings.length - gone)
  const share = gone === findings.length ? `${gone}` : `${gone} of ${findings.length}`
  const effect = findings.length === 0 ? "" : `clears ${share}${gained > 0 ? `, adds ${gained}` : ""}`
  const [holder] = others
  if (!result.direct || holder === undefined || overrulesOthers(result))
    return { move_to, clears: gone, advice: effect }
  const holders = others.length === 1 ? `${nameIn(holder)} allows` : `${others.length} others allow`
  return { move_to, clears: 0, advice: `${effect} if ${holders} it`.trim() }
}

export const toEntry = (result: ScanResult): ToDoEntry => {
  const { ecosystem, version, dev, direct, findings = [], notes = [] } = result
  const label = releaseLabel(result)
  const via = result.via.filter((each) => each !== label)
  // A rule that matched only because data was missing is not shown on the result, since the gap is listed separately.
  const verdict = { ...result, ...knownVerdict(result) }
  return {
    ecosystem,
    package: result.package,
    version,
    dev,
    direct,
    ...placeToEdit(result),
    action: verdict.action,
    new: result.new === true,
    findings: findings.length,
    ...moveOf(verdict, via),
    reason: reasonOf(verdict),
    notes,
    worst: findings[0] === undefined ? null : toToDoFinding(findings[0]),
    via,
  }
}

import { Array as Arrays } from "effect"
import { plural } from "../../kernel/text.ts"
import { conventions, type PackageKey } from "../../packages/ecosystem.ts"
import { compromiseAdvice, moveAdvice } from "../../policy/advice.ts"
import { remedyOf } from "../../policy/gaps/gaps.ts"
import { commandToRequest, type RequestScope } from "../exceptions/exception-command.ts"
import type { FileVerdict } from "./verdicts.ts"

/** A verdict that is reported to the user. */
export interface Incident extends PackageKey, FileVerdict {
  readonly kind: "refused" | "withheld" | "warned"
  /** The other versions that are left out of the same listing, best first. */
  readonly others: ReadonlyArray<FileVerdict>
  readonly scope: RequestScope
}

const longestReason = 320

export const reasonAndWait = ({ reason, passes_at }: FileVerdict): string =>
  `${reason.slice(0, longestReason)}.${passes_at === null ? "" : ` It passes at ${passes_at.replace(/\.\d+/, "")}.`}`

const verbOf = ({ kind, action, gap }: Incident): string => {
  if (kind === "refused" && gap !== undefined) return "refuses"
  if (kind === "refused") return action === "block" ? "blocks" : "holds"
  return kind === "warned" ? "warns of" : "leaves out"
}

const wayOut = " To ask for an exception: "

export const withoutWayOut = (statement: string): string => statement.split(wayOut)[0] ?? ""

/** The newest release is often only too young, which must not hide why the one that was asked for is missing. */
const otherReasons = ({ reason, others }: Incident): ReadonlyArray<string> => {
  const lasting = others.filter((other) => other.passes_at === null && other.reason !== reason)
  const firsts = Object.values(Arrays.groupBy(lasting, (other) => ` ${other.reason}`)).map(([first]) => first)
  return firsts.slice(0, 2).map((other) => ` Also ${other.version}: ${reasonAndWait(other)}`)
}

const adviceOn = (incident: Incident): string => {
  const { gap, floor, malware, needs, scope } = incident
  if (gap !== undefined) return ` ${remedyOf(gap) ?? ""}`
  if (!malware) return floor ? "" : wayOut + commandToRequest({ ...incident, ...needs }, scope)
  if (needs !== undefined) return ""
  return ` ${moveAdvice(incident) ?? "Remove it."} ${compromiseAdvice}`
}

/** One line, which ends with the way out. */
export const describeIncident = (incident: Incident): string => {
  const { kind, name, version, others } = incident
  const more = others.length === 0 ? "" : ` (and ${plural(others.length, "other version")})`
  const statement = `Glacis ${verbOf(incident)} ${name}@${version}${more}: ${reasonAndWait(incident)}`
  if (kind === "warned") return statement
  return [statement, ...otherReasons(incident), adviceOn(incident)].join("")
}

const mostExplained = 5

/** A line for each of the first few, and one for the rest. */
export const describeSeveral = (
  { ecosystem, name }: PackageKey,
  rulings: ReadonlyArray<FileVerdict>,
  explain: (verdict: FileVerdict) => string,
): ReadonlyArray<string> => {
  const [lines, rest] = [rulings.slice(0, mostExplained).map(explain), rulings.length - mostExplained]
  return rest > 0
    ? [
        ...lines,
        `Glacis leaves out ${plural(rest, "more version")}. To see why: glacis check pkg:${conventions[ecosystem].purlType}/${name}@VERSION`,
      ]
    : lines
}

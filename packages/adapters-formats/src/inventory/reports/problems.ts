import type { Location } from "@glacis/domain/inventory/graph/graph"
import { knownVerdict, type ScanReport, type ScanResult } from "@glacis/domain/inventory/scan"
import type { Action } from "@glacis/domain/policy/action"
import { adviceOn } from "@glacis/domain/policy/advice"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { reasonOf } from "@glacis/domain/policy/reason"
import { entryLocator } from "./entry-locations.ts"

export type BaselineState = "new" | "updated" | "unchanged"

/** One alert of a code host: a finding on a release in one file, or the verdict on a release that has none. */
export interface Problem {
  readonly result: ScanResult
  readonly finding: FindingView | undefined
  /** The release's entry. */
  readonly location: Location
  readonly action: Action
  /** Says nothing of the release, so that it can head every alert of its kind. */
  readonly title: string
  readonly message: string
  readonly verdict: string
  readonly advice: string
  /** Undefined without a baseline. */
  readonly baselineState: BaselineState | undefined
}

export const policyTitle = "A firewall rule or allowlist entry applies"

export const verdictWords: Readonly<Record<Action, string>> = {
  block: "Blocked",
  require_approval: "Held for approval",
  warn: "Warned",
  audit: "Audited",
  allow: "Allowed",
}

export const cveOf = ({ id, aliases }: FindingView): string | undefined =>
  [id, ...aliases].find((each) => each.startsWith("CVE-"))

const findingText = (release: string, finding: FindingView): string => {
  const { id, summary, fixed_version, undetermined, actively_exploited } = finding
  const ids = [...new Set([id, cveOf(finding) ?? id])].join(", ")
  const notes = [actively_exploited && "actively exploited", fixed_version && `fixed in ${fixed_version}`].filter(
    Boolean,
  )
  return (
    `${release} ${undetermined ? "may be" : "is"} affected by ${ids}${summary && `: ${summary}`}` +
    (notes.length === 0 ? "" : ` (${notes.join(", ")})`)
  )
}

export const baselineStateOf = (result: ScanResult, finding: FindingView | undefined): BaselineState | undefined => {
  if (result.new === undefined) return undefined
  if (!result.new) return "unchanged"
  if (finding === undefined || result.new_findings?.includes(finding.id)) return "new"
  // Without a new finding, it is the verdict, the scope or the exploitation that has changed.
  return result.new_findings?.length ? "unchanged" : "updated"
}

export const problemsOf = ({ results, graphs }: ScanReport): ReadonlyArray<Problem> => {
  const locate = entryLocator(graphs)
  return results.flatMap((result) => {
    const { findings = [] } = result
    const { action } = knownVerdict(result)
    if (findings.length === 0 && action === "allow") return []
    const counted = { ...result, ...knownVerdict(result) }
    const [release, reason] = [`${result.package}@${result.version}`, reasonOf(counted)]
    const shared = {
      result,
      action,
      verdict: `${verdictWords[action]}: ${reason}`,
      advice: adviceOn(counted).join(" "),
    }
    const entries = result.files.flatMap((file) => locate(file, { ...result, name: result.package }))
    return (findings.length === 0 ? [undefined] : findings).flatMap((finding) =>
      entries.map((location) => ({
        ...shared,
        location,
        finding,
        title: finding ? finding.summary || finding.id : policyTitle,
        message: finding ? findingText(release, finding) : `${release}: ${reason}`,
        baselineState: baselineStateOf(result, finding),
      })),
    )
  })
}

import type { ReactNode } from "react"
import type { ItemOf } from "../../api/operations.ts"
import { Tag, type Tone } from "../../design/badges.tsx"
import { Figure, Figures } from "../../design/charts/figures.tsx"
import { count, counted } from "../../design/format.ts"
import { Notice } from "../../design/states.tsx"

type Scan = Pick<ItemOf<"listScanReports">, "status" | "summary" | "gap_count">

interface Outcome {
  readonly label: string
  readonly tone: Tone
  readonly advice: string
}

export const isStopped = ({ status }: Pick<Scan, "status">): boolean =>
  status === "blocked" || status === "needs_approval"

/** Green is for a scan in which every entry was checked against fresh data and nothing was warned of. */
const outcomeOf = ({ status, summary, gap_count: gaps = summary.unchecked }: Scan): Outcome => {
  const outcome = (label: string, tone: Tone, advice: string): Outcome => ({ label, tone, advice })
  if (status === "blocked") {
    return outcome(
      "Blocked",
      "danger",
      `The policy blocks ${counted(summary.blocked, "package")}. Move to another version, or remove what is blocked.`,
    )
  }
  if (status === "needs_approval") {
    return outcome("Needs approval", "serious", "The policy holds packages until an admin approves them.")
  }
  if (status !== "passed") {
    const cause = status === "stale_data" ? "the data is a sample or out of date" : "not all dependencies were checked"
    return outcome("Not conclusive", "caution", `Nothing was blocked, but ${cause}.`)
  }
  if (gaps > 0) return outcome("Passed with gaps", "caution", "Nothing was blocked, but not all could be checked.")
  if (summary.total_packages === 0) return outcome("Nothing to check", "caution", "The files list no package.")
  return summary.warned > 0
    ? outcome(
        "Passed with warnings",
        "caution",
        `Nothing was blocked. The policy warns of ${counted(summary.warned, "package")}.`,
      )
    : outcome("Passed", "good", "The policy allows every package.")
}

export const OutcomeTag = (scan: Scan): ReactNode => {
  const { label, tone } = outcomeOf(scan)
  return <Tag tone={tone}>{label}</Tag>
}

export const ScanOutcome = (scan: Scan): ReactNode => {
  const { label, tone, advice } = outcomeOf(scan)
  const { total_packages, blocked, require_approval: held, warned, unchecked } = scan.summary
  const figure = (name: string, value: number, ifAny: Tone): ReactNode => (
    <Figure label={name} value={count(value)} tone={value > 0 && ifAny} />
  )
  return (
    <>
      <Notice tone={tone} title={label}>
        {advice}
        {isStopped(scan) && Boolean(scan.gap_count) && " Besides, not all could be checked."}
      </Notice>
      <Figures>
        <Figure label="Packages" value={count(total_packages)} />
        {figure("Blocked", blocked, "danger")}
        {held !== undefined && figure("Held", held, "serious")}
        {figure(held === undefined ? "Held or warned" : "Warned", warned - (held ?? 0), "caution")}
        {figure("Unchecked", unchecked, "caution")}
      </Figures>
    </>
  )
}

import type { Severity } from "@glacis/domain/packages/advisories/severity"
import type { Action } from "@glacis/domain/policy/action"
import { Ban, Check, Eye, Hourglass, type LucideIcon, TriangleAlert } from "lucide-react"
import type { ReactNode } from "react"
import { words } from "./format.ts"

export type Tone = "danger" | "serious" | "caution" | "good" | "info" | "neutral"

/** Readable as text in both themes. */
export const colorOf = (tone: Tone): string => `var(--tone-${tone})`

declare module "react" {
  interface CSSProperties {
    readonly "--tone"?: string
  }
}

interface TagProps {
  readonly tone?: Tone
  readonly icon?: LucideIcon
  readonly children: ReactNode
}

export const Tag = ({ tone = "neutral", icon: Icon, children }: TagProps): ReactNode => (
  <span className="tag" style={{ "--tone": colorOf(tone) }}>
    {Icon && <Icon size={12} strokeWidth={2.5} />}
    {children}
  </span>
)

export const verdicts: Readonly<Record<Action, { label: string; tone: Tone; icon: LucideIcon }>> = {
  block: { label: "Blocked", tone: "danger", icon: Ban },
  require_approval: { label: "Needs approval", tone: "serious", icon: Hourglass },
  warn: { label: "Warning", tone: "caution", icon: TriangleAlert },
  audit: { label: "Audited", tone: "info", icon: Eye },
  allow: { label: "Allowed", tone: "good", icon: Check },
}

export const VerdictBadge = ({ action }: { readonly action: Action }): ReactNode => {
  const { label, tone, icon } = verdicts[action]
  return (
    <Tag tone={tone} icon={icon}>
      {label}
    </Tag>
  )
}

const severityTones: ReadonlyMap<string, Tone> = new Map<Severity, Tone>([
  ["CRITICAL", "danger"],
  ["HIGH", "serious"],
  ["MEDIUM", "caution"],
  ["LOW", "info"],
])

export const severityTone = (severity: string | null | undefined): Tone | undefined => severityTones.get(severity ?? "")

interface SeverityProps {
  readonly severity: string | null | undefined
  readonly score?: number | null | undefined
}

export const SeverityBadge = ({ severity, score }: SeverityProps): ReactNode => (
  <Tag tone={severityTone(severity) ?? "neutral"}>
    {severity ? words(severity) : "Unrated"}
    {typeof score === "number" && ` ${score.toFixed(1)}`}
  </Tag>
)

import type { Action } from "@glacis/domain/policy/action"
import { CircleHelp } from "lucide-react"
import type { ReactNode } from "react"
import { Tag, VerdictBadge } from "../design/badges.tsx"

interface Props {
  readonly action: Action
  /** Why no real data covers the release. */
  readonly unchecked?: string | null | undefined
  readonly gaps?: ReadonlyArray<unknown> | undefined
}

/** A policy may let a release with a gap through, but it must not look clean. */
export const doubtOf = ({ action, unchecked, gaps = [] }: Props): string | undefined => {
  if (action !== "allow" && action !== "audit") return undefined
  if (unchecked) return "Unchecked"
  return gaps.length > 0 ? "Not conclusive" : undefined
}

export const VerdictTag = (props: Props): ReactNode => {
  const doubt = doubtOf(props)
  return doubt === undefined ? (
    <VerdictBadge action={props.action} />
  ) : (
    <Tag tone="caution" icon={CircleHelp}>
      {doubt}
    </Tag>
  )
}

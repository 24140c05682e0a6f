import type { Action } from "@glacis/domain/policy/action"
import type { ReactNode } from "react"
import { Tag, verdicts } from "../../design/badges.tsx"
import { ruleActions } from "./rules.ts"

/** What a rule or an entry does, in the colours of the verdict that it gives. */
export const ActionTag = ({ action }: { readonly action: Action }): ReactNode => (
  <Tag tone={verdicts[action].tone} icon={verdicts[action].icon}>
    {new Map(ruleActions).get(action)}
  </Tag>
)

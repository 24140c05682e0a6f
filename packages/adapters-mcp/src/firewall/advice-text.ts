import type { Action } from "@glacis/domain/policy/action"
import type { Recommendation } from "@glacis/domain/policy/recommend"
import { type Markdown, md, type Optional } from "../table/markdown.ts"

export const verdicts: Readonly<Record<Action, Markdown>> = {
  block: md`**Blocked: do not install**`,
  require_approval: md`**Held: do not install until a person approves**`,
  warn: md`**Allowed with a warning**`,
  audit: md`Allowed, and logged`,
  allow: md`Allowed`,
}

export const moveText = (advice: Partial<Recommendation>): Optional => {
  const { recommended_version: version, recommended_version_leaves: leaves = [] } = advice
  if (!version) return undefined
  return leaves.length === 0
    ? md`Move to ${version}.`
    : md`Move to ${version}. Findings that it still has: ${leaves.length}.`
}

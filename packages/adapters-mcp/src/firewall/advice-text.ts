import type { Recommendation } from "@glacis/domain/policy/recommend"
import { md, type Optional } from "../table/markdown.ts"

export const moveText = (advice: Partial<Recommendation>): Optional => {
  const { recommended_version: version, recommended_version_leaves: leaves = [] } = advice
  if (!version) return undefined
  return leaves.length === 0
    ? md`Move to ${version}.`
    : md`Move to ${version}. Findings that it still has: ${leaves.length}.`
}

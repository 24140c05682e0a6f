import type { scoreFields } from "@glacis/domain/intel/scoring/ps-hp-view"
import type { Schema } from "effect"
import { bullets, clauses, lines, type Markdown, md, paragraphs, quoted, series } from "../../table/markdown.ts"

export type Score = Schema.Struct<typeof scoreFields>["Type"]

export const urgencyText = ({ ps_hp_score, ps_hp_tier, ps_hp_tier_name }: Score): Markdown =>
  md`PS-HP ${ps_hp_score} of 100, tier ${ps_hp_tier} (${ps_hp_tier_name})`

export const scoreText = (score: Score): Markdown => {
  const components = Object.entries(score.components ?? score.component_levels ?? {})
  return paragraphs(
    lines(md`**${urgencyText(score)}**`, bullets(score.hp_reasons.map((reason) => quoted(reason)))),
    lines(
      components.length && md`Components: ${clauses(...components.map(([name, value]) => md`${name} ${value}`))}.`,
      score.absent_inputs.length && md`The score may be too low, as these are unknown: ${series(score.absent_inputs)}.`,
      score.executive_summary && md`Advice: ${score.executive_summary}`,
    ),
  )
}

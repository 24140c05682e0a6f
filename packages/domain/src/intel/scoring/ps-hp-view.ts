import { Effect, Record as Records, Schema } from "effect"
import { type Audience, reaches } from "../../kernel/shaping/tier.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import type { Cve } from "../cve/cve.ts"
import { PsHpTier, tierNames } from "./formulas/ps-hp.ts"
import type { ComponentValue } from "./formulas/weigh.ts"
import { weights } from "./formulas/weights.ts"
import { executiveSummary, fullRationale, reasonsFor, shortRationale, summaryOf } from "./ps-hp-reasons.ts"
import { type Rating, rateCves } from "./score-cves.ts"

const Strings = Schema.Array(Schema.String)

const ByComponent = <Value extends Schema.Top>(value: Value) =>
  OpenStruct(Records.map(weights.psHp, () => Schema.NullOr(value)))

/** PS-HP as every CVE carries it. */
export const PsHpBrief = Schema.Struct({
  ...open({ score: Schema.Finite, tier: Schema.Int, tier_name: Schema.String, absent_inputs: Strings }),
  ...visibleFrom("registered", { summary: Schema.String, is_enterprise_watchlist: Schema.Boolean }),
}).annotate({ identifier: "PsHp" })

const toBrief = ({ rated, watched }: Rating): typeof PsHpBrief.Type => ({
  score: rated.score,
  tier: rated.tier,
  tier_name: tierNames[rated.tier],
  absent_inputs: rated.absent,
  summary: summaryOf(rated, reasonsFor(rated, watched?.category)),
  is_enterprise_watchlist: watched !== undefined,
})

/** Rates the whole batch at once, and gives the function that shows one CVE's rating. */
export const psHpViewer = Effect.fnUntraced(function* (cves: ReadonlyArray<Cve>) {
  const ratings = yield* rateCves(cves)
  return ({ id }: Cve) => {
    const rating = ratings.get(id)
    return rating === undefined ? null : toBrief(rating)
  }
})

const Level = Schema.Literals(["H", "M", "L"])

export const scoreFields = {
  ...open({
    ps_hp_score: Schema.Finite,
    ps_hp_tier: PsHpTier,
    ps_hp_tier_name: Schema.String,
    hp_summary: Schema.String,
    hp_reasons: Strings,
    is_enterprise_watchlist: Schema.Boolean,
    absent_inputs: Strings,
  }),
  ...visibleFrom("pro", {
    component_levels: ByComponent(Level),
    enterprise_category: Schema.NullOr(Schema.String),
    hp_rationale: Schema.String,
  }),
  ...visibleFrom("enterprise", {
    components: ByComponent(Schema.Finite),
    executive_summary: Schema.String,
    enterprise_risk_score: Schema.NullOr(Schema.Finite),
  }),
}

const levelOf = (component: ComponentValue): typeof Level.Type | null => {
  if (component === null) return null
  if (component >= 0.7) return "H"
  return component >= 0.4 ? "M" : "L"
}

/**
 * The projector can only drop whole fields, so the reasons and the rationale, whose detail differs by tier, are built
 * for the audience here.
 */
export const toScoreView = (
  { rated, watched }: Pick<Rating, "rated" | "watched">,
  audience: Audience,
): Schema.Struct<typeof scoreFields>["Type"] => {
  const reasons = reasonsFor(rated, watched?.category)
  const inFull = reaches(audience, "enterprise")
  return {
    ps_hp_score: rated.score,
    ps_hp_tier: rated.tier,
    ps_hp_tier_name: tierNames[rated.tier],
    hp_summary: summaryOf(rated, reasons),
    hp_reasons: reaches(audience, "pro")
      ? reasons.slice(0, inFull ? undefined : 5).map(({ specific }) => specific)
      : reasons.slice(0, 3).map(({ generic }) => generic),
    is_enterprise_watchlist: watched !== undefined,
    absent_inputs: rated.absent,
    component_levels: Records.map(rated.components, levelOf),
    enterprise_category: watched?.category ?? null,
    hp_rationale: (inFull ? fullRationale : shortRationale)(rated, reasons),
    components: Records.map(rated.components, (value) => value && Math.round(value * 1000) / 1000),
    executive_summary: executiveSummary(rated, reasons),
    enterprise_risk_score: watched === undefined ? null : Math.round(rated.score * watched.risk_weight * 10) / 10,
  }
}

import { toInstant } from "../../kernel/text.ts"
import type { Ecosystem } from "../../packages/ecosystem.ts"
import { advisorySource, type Coverage, type Freshness, freshnessOf } from "../../sync/coverage.ts"
import type { Gap } from "./gaps.ts"

export const sampleGap: Gap = { code: "sample_data", reason: "only sample data is loaded" }

export const noFeedGap = (what: string): Gap => ({ code: "no_feed", reason: `Glacis has no feed for ${what}` })

const dayOf = (millis: number): string => toInstant(millis).slice(0, 10)

export const advisoryGap = (ecosystem: Ecosystem, freshness: Freshness): Gap | undefined => {
  if (freshness.state === "fresh") return undefined
  return freshness.state === "missing"
    ? { code: "not_synced", reason: `${ecosystem} advisories are not synced yet` }
    : { code: "stale_advisories", reason: `${ecosystem} advisories are stale (as of ${dayOf(freshness.asOf)})` }
}

export const kevGap = (freshness: Freshness): Gap | undefined => {
  if (freshness.state === "fresh") return undefined
  const catalogue = "KEV, the catalogue of exploited flaws,"
  return freshness.state === "missing"
    ? { code: "missing_kev", reason: `${catalogue} is not synced yet` }
    : { code: "stale_kev", reason: `${catalogue} is stale (as of ${dayOf(freshness.asOf)})` }
}

/** What the feeds cannot vouch for, for any package of one ecosystem. */
export interface FeedGaps {
  readonly advisories: Gap | undefined
  readonly kev: Gap | undefined
  /** The date of the advisories, while they are stale. */
  readonly staleSince: number | undefined
}

export const feedGapsOf = (coverage: Coverage, ecosystem: Ecosystem, now: number): FeedGaps => {
  if (coverage.sample) return { advisories: sampleGap, kev: undefined, staleSince: undefined }
  const freshness = freshnessOf(coverage, advisorySource(ecosystem), now)
  return {
    advisories: advisoryGap(ecosystem, freshness),
    kev: kevGap(freshnessOf(coverage, "kev", now)),
    staleSince: freshness.state === "stale" ? freshness.asOf : undefined,
  }
}

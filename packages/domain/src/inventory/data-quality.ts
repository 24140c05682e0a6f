import { Array as Arrays } from "effect"
import { type Ecosystem, findEcosystem } from "../packages/ecosystem.ts"
import type { EvaluationResult } from "../policy/evaluation-result.ts"
import { advisoryGap, kevGap, noFeedGap, sampleGap } from "../policy/gaps/feed-gaps.ts"
import type { Gap } from "../policy/gaps/gaps.ts"
import { advisorySource, type Freshness } from "../sync/coverage.ts"
import type { SourceStatus } from "../sync/status.ts"
import type { Evaluation } from "./scan.ts"

interface Status {
  readonly sample_data: boolean
  readonly sources: ReadonlyArray<Pick<SourceStatus, "name" | "freshness" | "age_seconds" | "data_date">>
}

const silent: Gap = { code: "not_synced", reason: "the server does not say what data it has" }

export const freshnessIn = ({ sources }: Status, source: string, now: number): Freshness => {
  const { freshness = "missing", age_seconds, data_date } = sources.find(({ name }) => name === source) ?? {}
  if (freshness === "missing") return { state: "missing" }
  // A source that is dated in the future has no age.
  const asOf = age_seconds == null ? Date.parse(data_date ?? "") || 0 : now - age_seconds * 1000
  return { state: freshness, asOf }
}

/**
 * A server with extended fields turned off does not name an evaluation's gaps, so they are derived here from its
 * status. If the status is missing too, no ecosystem counts as loaded.
 */
export const withDataQuality = (evaluation: Evaluation, status: Status | undefined, now: number): Evaluation => {
  const sample = status?.sample_data ?? false
  const gapOf = (ecosystem: Ecosystem): Gap | undefined => {
    if (status === undefined) return silent
    return sample ? sampleGap : advisoryGap(ecosystem, freshnessIn(status, advisorySource(ecosystem), now))
  }
  const kev = status === undefined || sample ? undefined : kevGap(freshnessIn(status, "kev", now))
  const withGaps = (result: EvaluationResult): EvaluationResult => {
    const ecosystem = findEcosystem(result.ecosystem)
    const own = ecosystem === undefined ? noFeedGap(`the ${result.ecosystem} ecosystem`) : gapOf(ecosystem)
    // The findings are hidden, so any release that a rule matches may be one that needed KEV.
    const gaps = [own, result.matching_rules.length > 0 ? kev : undefined].filter((gap) => gap !== undefined)
    return { ...result, gaps, ...(own !== undefined && own.code !== "stale_advisories" && { unchecked: own.reason }) }
  }
  const used = Arrays.dedupe(evaluation.results.flatMap(({ ecosystem }) => findEcosystem(ecosystem) ?? []))
  return {
    results: evaluation.results.map(withGaps),
    sample_data: sample,
    stale_ecosystems: sample ? [] : used.filter((ecosystem) => gapOf(ecosystem) !== undefined),
  }
}

import { Schema } from "effect"
import { compileDossier } from "../packages/advisories/assess.ts"
import { findRelease } from "../packages/registry/listing.ts"
import { isSuspected, type PackageFacts } from "./facts/facts.ts"
import type { Examined } from "./facts/gather-facts.ts"

export const recommendationFields = {
  /** Blank when there is nothing to move away from, or nowhere better to go. */
  recommended_version: Schema.String,
  /** The ids of the findings that it still has. */
  recommended_version_leaves: Schema.Array(Schema.String),
}

export type Recommendation = Schema.Struct.Type<typeof recommendationFields>

const none: Recommendation = { recommended_version: "", recommended_version_leaves: [] }

/** After the policy has refused this many versions in a row, it is taken to refuse the whole package. */
const mostTried = 50

/** The best version to move to that is not malware and that `permits` lets through. */
export const recommend = (examined: Examined, permits: (facts: PackageFacts) => boolean): Recommendation => {
  const { facts, dossier, registry } = examined
  const ecosystem = facts.knownEcosystem
  const isMalware = isSuspected(facts)
  if (ecosystem === undefined || (facts.findings.length === 0 && !isMalware)) return none
  const { listing } = registry
  const { upgrades } = dossier ?? compileDossier(ecosystem, [], new Map())
  let tried = 0
  for (const version of upgrades(facts.version, listing, isMalware)) {
    const target = examined.factsAt(version, listing && findRelease(ecosystem, listing, version))
    if (!isSuspected(target) && permits(target)) {
      return { recommended_version: version, recommended_version_leaves: target.findings.map(({ id }) => id) }
    }
    if (++tried === mostTried) break
  }
  return none
}

import { Effect, Schema } from "effect"
import type { Flags } from "../../../kernel/access/flags.ts"
import { OpenStruct, open, visibleFrom } from "../../../kernel/shaping/visibility.ts"
import type { Technique } from "../catalogues.ts"
import { WeaknessStore } from "../weakness-store.ts"
import { techniqueSources, techniqueStates } from "./corroborate.ts"
import type { TechniqueIndex } from "./technique-index.ts"
import { type StoredClaim, type StoredVerdict, TechniqueStore } from "./technique-store.ts"

export const techniqueFields = open({
  technique_id: Schema.String,
  technique_name: Schema.String,
  technique_tactics: Schema.Array(Schema.String),
  technique_url: Schema.String,
})

export const toTechniqueView = ({ id, name, tactics, url }: Technique) => ({
  technique_id: id,
  technique_name: name,
  technique_tactics: tactics,
  technique_url: url,
})

export const ClaimView = Schema.Struct({
  ...open({
    attack_technique_tier: Schema.Literal("corroborated"),
    attack_technique_claim_type: Schema.Literals(["curated", "inferred"]),
  }),
  ...visibleFrom("registered", { attack_technique_sources: Schema.Array(Schema.Literals(techniqueSources)) }),
  ...visibleFrom("pro", { attack_technique_supervised_score: Schema.Finite }),
  ...visibleFrom("internal", {
    attack_technique_model_version: Schema.String,
    attack_technique_label_space_ver: Schema.String,
    attack_technique_attack_version: Schema.String,
  }),
})

export const toClaimView = ({ sources, score, versions }: StoredClaim): typeof ClaimView.Type => ({
  attack_technique_tier: "corroborated",
  attack_technique_claim_type: sources.includes("curated_mapping") ? "curated" : "inferred",
  attack_technique_sources: sources,
  attack_technique_supervised_score: Number(score.toFixed(3)),
  attack_technique_model_version: versions.model,
  attack_technique_label_space_ver: versions.labelSpace,
  attack_technique_attack_version: versions.attack,
})

export const Attribution = OpenStruct({
  upstream_repo: Schema.String,
  upstream_doi: Schema.NullOr(Schema.String),
  licence: Schema.String,
})

export const attribution: typeof Attribution.Type = {
  upstream_repo: "https://github.com/center-for-threat-informed-defense/mappings-explorer",
  upstream_doi: null,
  licence: "Apache-2.0",
}

export const AttackTechniques = OpenStruct({
  state: Schema.Literals(techniqueStates),
  techniques: Schema.Array(Schema.Struct({ ...techniqueFields, ...ClaimView.fields })),
  attack_technique_attribution: Attribution,
}).annotate({ identifier: "AttackTechniques" })
export type AttackTechniques = typeof AttackTechniques.Type

const toBlock = ({ state, claims }: StoredVerdict, { find }: TechniqueIndex): AttackTechniques => {
  const techniques = claims.flatMap((claim) => {
    const technique = find(claim.techniqueId)
    return technique === undefined ? [] : [{ ...toTechniqueView(technique), ...toClaimView(claim) }]
  })
  const allRetired = state === "corroborated" && techniques.length === 0
  return { state: allRetired ? "silent" : state, techniques, attack_technique_attribution: attribution }
}

/** Gives the `attack_techniques` field of any of these CVEs, or no field for one that has not been judged. */
export const techniqueViewer = Effect.fnUntraced(function* (cveIds: ReadonlyArray<string>, flags: Flags) {
  const weaknessStore = yield* WeaknessStore
  const techniqueStore = yield* TechniqueStore
  const attack = flags.has("enable_cve_attack_techniques") ? yield* weaknessStore.techniqueIndex : undefined
  const verdicts = attack === undefined ? [] : yield* techniqueStore.verdicts(cveIds)
  const byId = new Map(cveIds.map((id, index) => [id, verdicts[index]]))
  return (cveId: string): { readonly attack_techniques?: AttackTechniques } => {
    const verdict = byId.get(cveId)
    return verdict && attack ? { attack_techniques: toBlock(verdict, attack) } : {}
  }
})

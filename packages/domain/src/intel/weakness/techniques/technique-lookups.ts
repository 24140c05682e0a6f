import { Effect, Schema } from "effect"
import type { Policy } from "../../../kernel/access/policy.ts"
import { useCase } from "../../../kernel/access/use-case.ts"
import { NotFound } from "../../../kernel/errors.ts"
import { pageFields } from "../../../kernel/paging.ts"
import { OpenStruct, open } from "../../../kernel/shaping/visibility.ts"
import { Text } from "../../../kernel/text.ts"
import { cveReaders } from "../../cve/cve-access.ts"
import { CveIdInput, canonicalCveId } from "../../cve/cve-id.ts"
import { notLoaded } from "../loaded.ts"
import { WeaknessStore } from "../weakness-store.ts"
import { parentTechniqueId } from "./technique-index.ts"
import { TechniqueStore } from "./technique-store.ts"
import {
  AttackTechniques,
  Attribution,
  attribution,
  ClaimView,
  techniqueFields,
  techniqueViewer,
  toClaimView,
  toTechniqueView,
} from "./technique-view.ts"

const policy: Policy = { accepts: cveReaders, flags: ["enable_cve_attack_techniques"] }

export const getCveTechniques = useCase({
  name: "getCveTechniques",
  summary: "Show the ATT&CK techniques that two methods agree on for a CVE",
  policy,
  input: Schema.Struct({ cve_id: CveIdInput }),
  output: OpenStruct({ cve_id: Schema.String, attack_techniques: Schema.optionalKey(AttackTechniques) }),
  run: Effect.fnUntraced(function* ({ cve_id }, { flags }) {
    const id = canonicalCveId(cve_id)
    return { cve_id: id, ...(yield* techniqueViewer([id], flags))(id) }
  }),
})

export const listCvesByTechnique = useCase({
  name: "listCvesByTechnique",
  summary: "List the CVEs for which an ATT&CK technique is corroborated",
  policy,
  input: Schema.Struct({ technique_id: Text(100), ...pageFields(100, 500) }),
  output: Schema.Struct({
    ...techniqueFields,
    ...open({
      total: Schema.Int,
      returned: Schema.Int,
      limit: Schema.Int,
      offset: Schema.Int,
      cves: Schema.Array(Schema.Struct({ ...open({ cve_id: Schema.String }), ...ClaimView.fields })),
      attack_technique_attribution: Attribution,
    }),
  }),
  run: Effect.fnUntraced(function* ({ technique_id, limit, offset }, { caller }) {
    const weaknessStore = yield* WeaknessStore
    const attack = yield* weaknessStore.techniqueIndex
    if (attack === undefined)
      return yield* new NotFound({ detail: "ATT&CK is not loaded yet. Run `glacis sync attack`." })
    const id = technique_id.trim().toUpperCase()
    const { find } = attack
    const [technique, parent] = [find(id), find(parentTechniqueId(id))]
    if (technique === undefined) {
      const hint = parent === undefined ? "" : `. Sub-techniques are counted under ${parent.id}`
      return yield* new NotFound({ detail: `${id} is not a current parent technique of ATT&CK${hint}` })
    }
    if ((yield* weaknessStore.read("techniqueModel")) === undefined)
      return yield* notLoaded(caller, "Technique data", "nvd attack")
    const techniqueStore = yield* TechniqueStore
    const page = yield* techniqueStore.claimsOf(id, { limit, offset })
    return {
      ...toTechniqueView(technique),
      total: page.total,
      returned: page.items.length,
      limit,
      offset,
      cves: page.items.map((claim) => ({ cve_id: claim.cveId, ...toClaimView(claim) })),
      attack_technique_attribution: attribution,
    }
  }),
})

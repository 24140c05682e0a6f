import { Array as Arrays, Effect, Hash } from "effect"
import { compareText } from "../../../kernel/text.ts"
import type { Derivation } from "../../../sync/derivation.ts"
import { WeaknessStore } from "../weakness-store.ts"
import type { MappedCve } from "./corroborate.ts"
import { indexTechniques } from "./technique-index.ts"
import { trainTechniqueModel } from "./technique-model.ts"
import { TechniqueStore } from "./technique-store.ts"

const version = 2

const fingerprint = (value: unknown): string => (Hash.string(JSON.stringify(value)) >>> 0).toString(16).padStart(8, "0")

/** What a model learns from. Gives nothing until ATT&CK and the mappings are loaded. */
export const loadTrainingSet = Effect.gen(function* () {
  const { read } = yield* WeaknessStore
  const [attack, sets, capec] = [yield* read("attack"), yield* read("mappings"), yield* read("capec")]
  if (attack === undefined || sets === undefined) return undefined
  const techniqueStore = yield* TechniqueStore
  const { resolve } = indexTechniques(attack)
  const published = Arrays.groupBy(
    Object.values(sets).flatMap(({ mappings }) => mappings),
    ({ cveId }) => cveId,
  )
  const described = yield* techniqueStore.describe(Object.keys(published))
  const mapped = described
    .map(
      (cve): MappedCve => ({ ...cve, techniqueIds: resolve(published[cve.id]?.flatMap((m) => m.techniqueIds) ?? []) }),
    )
    .filter(({ techniqueIds }) => techniqueIds.length > 0)
  return {
    mapped: mapped.toSorted((a, b) => compareText(a.id, b.id)),
    patterns: (capec?.patterns ?? []).map((pattern) => ({ ...pattern, techniqueIds: resolve(pattern.techniqueIds) })),
    attackVersion: attack["enterprise-attack"]?.version ?? "unknown",
  }
})

const run = Effect.gen(function* () {
  const training = yield* loadTrainingSet
  if (training === undefined) return 0
  const { labels, judge } = yield* trainTechniqueModel(training.mapped, training.patterns)
  // A classifier that has learnt no technique would report none for every CVE, so nothing is stored.
  if (labels.length === 0) return 0
  const techniqueStore = yield* TechniqueStore
  const weaknessStore = yield* WeaknessStore
  const versions = {
    model: `tfidf-logistic-${version}-${fingerprint(training)}`,
    labelSpace: `${labels.length}-${fingerprint(labels.toSorted())}`,
    attack: training.attackVersion,
  }
  const judged = yield* techniqueStore.rejudge(versions, judge)
  yield* weaknessStore.write("techniqueModel", versions)
  return judged
})

export const cveTechniques: Derivation<WeaknessStore | TechniqueStore> = {
  name: "cve-techniques",
  version,
  dependsOn: ["attack", "attack-mappings", "capec", "nvd", "cvelist", "kev"],
  run,
}

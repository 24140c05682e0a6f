import { Array as Arrays, Effect } from "effect"
import type { AttackPattern } from "../catalogues.ts"
import { type Classifier, trainClassifier, wordsOf } from "./text-classifier.ts"

export const techniqueStates = ["corroborated", "silent", "below_quality_floor", "unadjudicated"] as const

/** The classifier, and the three ways in which the catalogues can lead to a technique. */
export const techniqueSources = ["text_classifier", "curated_mapping", "capec", "curated_same_cwe"] as const
export type TechniqueSource = (typeof techniqueSources)[number]

export interface DescribedCve {
  readonly id: string
  readonly description: string
  readonly cwes: ReadonlyArray<string>
}

/** Its techniques are the published ones, as current parent techniques. */
export interface MappedCve extends DescribedCve {
  readonly techniqueIds: ReadonlyArray<string>
}

export interface Claim {
  readonly techniqueId: string
  readonly score: number
  readonly sources: ReadonlyArray<TechniqueSource>
}

export interface Corroboration {
  readonly state: (typeof techniqueStates)[number]
  /** The surest first. */
  readonly claims: ReadonlyArray<Claim>
}

type TechniquesByCwe = ReadonlyMap<string, ReadonlySet<string>>

/** The two methods, as learnt from some mapped CVEs. */
export interface Methods {
  readonly classifier: Classifier
  readonly throughCapec: TechniquesByCwe
  readonly throughSameCwe: TechniquesByCwe
}

const leastWords = 8

/**
 * The threshold guards against a wrong inference. An analyst's own mapping is exempt, and need only be among this many
 * likeliest techniques.
 */
const shortlist = 3

/** A technique is usual for a weakness when a fifth of its mapped CVEs have it, and no fewer than two. */
const isUsual = (count: number, mapped: number): boolean => count >= Math.max(2, mapped / 5)

const linkByCwe = (
  links: ReadonlyArray<Pick<MappedCve, "cwes" | "techniqueIds">>,
  holds: (count: number, links: number) => boolean,
): TechniquesByCwe => {
  const pairs = links.flatMap(({ cwes, techniqueIds }) => cwes.map((cwe) => ({ cwe, techniqueIds })))
  return new Map(
    Object.entries(Arrays.groupBy(pairs, ({ cwe }) => cwe)).map(([cwe, own]) => {
      const all = own.flatMap(({ techniqueIds }) => techniqueIds)
      const count = (id: string): number => Arrays.countBy(all, (other) => other === id)
      return [cwe, new Set([...new Set(all)].filter((id) => holds(count(id), own.length)))]
    }),
  )
}

export const learnMethods = (
  mapped: ReadonlyArray<MappedCve>,
  patterns: ReadonlyArray<AttackPattern>,
): Effect.Effect<Methods> =>
  Effect.map(
    trainClassifier(mapped.map((cve) => ({ text: cve.description, labels: cve.techniqueIds }))),
    (classifier) => ({
      classifier,
      throughCapec: linkByCwe(patterns, () => true),
      throughSameCwe: linkByCwe(mapped, isUsual),
    }),
  )

const secondOpinion = (methods: Methods, cwes: ReadonlyArray<string>, curated: ReadonlyArray<string>) => {
  const opinion = new Map<string, Set<TechniqueSource>>()
  const hear = (source: TechniqueSource, techniqueIds: Iterable<string> = []): void => {
    for (const id of techniqueIds) opinion.set(id, (opinion.get(id) ?? new Set<TechniqueSource>()).add(source))
  }
  hear("curated_mapping", curated)
  for (const cwe of cwes) hear("capec", methods.throughCapec.get(cwe))
  for (const cwe of cwes) hear("curated_same_cwe", methods.throughSameCwe.get(cwe))
  return opinion
}

/** Claims the techniques that the catalogues lead to and that the classifier agrees with. */
export const corroborate = (
  methods: Methods,
  threshold: number,
  { description, cwes }: DescribedCve,
  curated: ReadonlyArray<string> = [],
): Corroboration => {
  if (wordsOf(description).length < leastWords) return { state: "below_quality_floor", claims: [] }
  const opinion = secondOpinion(methods, cwes, curated)
  if (opinion.size === 0) return { state: "unadjudicated", claims: [] }
  const scores = methods.classifier.score(description)
  const claims = methods.classifier.labels
    .map((techniqueId, index) => ({ techniqueId, score: scores[index] ?? 0 }))
    .toSorted((a, b) => b.score - a.score)
    .flatMap(({ techniqueId, score }, place): ReadonlyArray<Claim> => {
      const sources = opinion.get(techniqueId)
      const agrees = score >= threshold || (place < shortlist && sources?.has("curated_mapping"))
      return sources && agrees ? [{ techniqueId, score, sources: ["text_classifier", ...sources] }] : []
    })
  return { state: claims.length > 0 ? "corroborated" : "silent", claims }
}

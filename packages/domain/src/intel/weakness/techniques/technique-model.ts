import { Array as Arrays, Effect } from "effect"
import { compareText } from "../../../kernel/text.ts"
import type { AttackPattern } from "../catalogues.ts"
import { type Corroboration, corroborate, type DescribedCve, learnMethods, type MappedCve } from "./corroborate.ts"

const foldCount = 5
const wantedPrecision = 0.7
const strictest = 0.95
const thresholds = Arrays.makeBy(91, (step) => (5 + step) / 100)

export interface TechniqueModel {
  readonly labels: ReadonlyArray<string>
  readonly threshold: number
  readonly judge: (cve: DescribedCve) => Corroboration
}

/**
 * Splits CVEs into the folds of a cross-validation. Sibling CVEs often have one description word for word, and stay
 * together: a model that has seen one has seen them all.
 */
export const foldsOf = (mapped: ReadonlyArray<MappedCve>) => {
  const texts = [...new Set(mapped.toSorted((a, b) => compareText(a.id, b.id)).map(({ description }) => description))]
  const foldOfText = new Map(texts.map((text, index) => [text, index % foldCount]))
  return Arrays.makeBy(foldCount, (fold) => ({
    held: mapped.filter(({ description }) => foldOfText.get(description) === fold),
    rest: mapped.filter(({ description }) => foldOfText.get(description) !== fold),
  }))
}

/** The lowest threshold at which the claims are right often enough. */
const chooseThreshold = (claims: ReadonlyArray<{ readonly score: number; readonly right: boolean }>): number =>
  thresholds.find((threshold) => {
    const made = claims.filter(({ score }) => score >= threshold)
    return made.length > 0 && Arrays.countBy(made, ({ right }) => right) / made.length >= wantedPrecision
  }) ?? strictest

/** A mapped CVE is judged by methods that were learnt without it, and any other by those learnt from all. */
export const trainTechniqueModel = Effect.fnUntraced(function* (
  mapped: ReadonlyArray<MappedCve>,
  patterns: ReadonlyArray<AttackPattern>,
): Effect.fn.Return<TechniqueModel> {
  const folds = yield* Effect.forEach(foldsOf(mapped), ({ held, rest }) =>
    Effect.map(learnMethods(rest, patterns), (methods) =>
      held.map((cve) => ({ cve, methods, claims: corroborate(methods, 0, cve).claims })),
    ),
  )
  const heldOut = folds.flat()
  const threshold = chooseThreshold(
    heldOut.flatMap(({ cve, claims }) =>
      claims.map(({ techniqueId, score }) => ({ score, right: cve.techniqueIds.includes(techniqueId) })),
    ),
  )
  const heldOutById = new Map(heldOut.map((entry) => [entry.cve.id, entry]))
  const fromAll = yield* learnMethods(mapped, patterns)
  return {
    labels: fromAll.classifier.labels,
    threshold,
    judge: (cve) => {
      const known = heldOutById.get(cve.id)
      return corroborate(known?.methods ?? fromAll, threshold, cve, known?.cve.techniqueIds)
    },
  }
})

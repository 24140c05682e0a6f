import { ifKnown, weightedSum } from "./weigh.ts"
import { weights } from "./weights.ts"

/** What is known of one release. Null is an input that no feed supplies. */
export interface EolRiskInputs {
  /** Negative while the release is supported. */
  readonly daysPastEol: number | null
  readonly unfixedCves: number | null
  /** This and `kevCves` are about the unfixed CVEs only. */
  readonly worstCvss: number | null
  readonly kevCves: number | null
  readonly hasReplacement: boolean | null
}

export type EolRiskComponent = keyof typeof weights.eolRisk

export interface EolRisk {
  readonly score: number
  /** From 0 to 1. An absent one adds nothing, so the score is a lower bound. */
  readonly components: Readonly<Record<EolRiskComponent, number | null>>
}

/** Climbs to a half over the last year of support, jumps when that ends, and is full two years on. */
const ageing = (days: number): number => (days < 0 ? 0.5 + days / 730 : 0.75 + days / 2920)

/** Scores the risk of running a release that is near or past its end of life. */
export const eolRisk = (inputs: EolRiskInputs): EolRisk => {
  const components = {
    age: ifKnown(inputs.daysPastEol, ageing),
    exploited: ifKnown(inputs.kevCves, (count) => 1 - 0.25 ** count),
    severity: ifKnown(inputs.worstCvss, (cvss) => cvss / 10),
    unfixed: ifKnown(inputs.unfixedCves, (count) => Math.log1p(count) / Math.log1p(50)),
    stranded: ifKnown(inputs.hasReplacement, (has) => Number(!has)),
  }
  return { score: weightedSum(weights.eolRisk, components), components }
}

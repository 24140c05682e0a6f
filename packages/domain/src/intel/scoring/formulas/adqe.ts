import { ifKnown, saturating, type Weighed, weigh, yesOrNo } from "./weigh.ts"
import { weights } from "./weights.ts"

/** What an advisory tells its reader. What is undefined was not looked at. */
export interface AdvisoryContent {
  readonly hasVersionRanges?: boolean | undefined
  readonly hasProducts?: boolean | undefined
  readonly hasCvss?: boolean | undefined
  readonly hasFix?: boolean | undefined
  readonly hasCwe?: boolean | undefined
  readonly descriptionLength?: number | undefined
  readonly references?: number | undefined
}

/** The quality of an advisory's data: higher is easier to act on. */
export const adqe = (advisory: AdvisoryContent): Weighed<keyof typeof weights.adqe> | null =>
  weigh(weights.adqe, {
    versions: yesOrNo(advisory.hasVersionRanges),
    products: yesOrNo(advisory.hasProducts),
    cvss: yesOrNo(advisory.hasCvss),
    fix: yesOrNo(advisory.hasFix),
    description: ifKnown(advisory.descriptionLength, (length) => length / 200),
    cwe: yesOrNo(advisory.hasCwe),
    references: saturating(advisory.references, 3),
  })

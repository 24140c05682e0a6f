import type { Finding } from "../../../packages/advisories/finding.ts"
import { severityBands } from "../../../packages/advisories/severity.ts"
import type { LicenseCategory } from "../../../packages/registry/license-category.ts"
import type { MalwareFacts } from "../../malware/malware-facts.ts"
import { type MalwareVerdict, mayBeMalware } from "../../malware/malware-facts.ts"
import {
  type ComponentValue,
  type ComponentValues,
  ifKnown,
  type Weighed,
  weigh,
  weightedSum,
  yesOrNo,
} from "./weigh.ts"
import { weights } from "./weights.ts"

type Risk = keyof typeof weights.psOss

const suspectCeiling = 25
const forgivenAfterDays = 730
const settledAfterHours = 30 * 24

const licenseRisks = new Map([
  ["permissive", 0],
  ["weak_copyleft", 0.25],
  ["copyleft", 0.5],
])

/** From 0 to 1. */
export const licenseRisk = (category: LicenseCategory): number => licenseRisks.get(category) ?? 1

/** A label without a score counts as the top of its band, and a finding with neither as medium. */
const severityOf = ({ cvss, severity }: Finding): number => (cvss ?? severityBands[severity ?? "MEDIUM"][1]) / 10

const threatOf = ({ exploited, epss }: Finding): number => (exploited ? 1 : (epss ?? 0))

const worst = (findings: ReadonlyArray<Finding>, rate: (finding: Finding) => number): number =>
  findings.reduce((highest, finding) => Math.max(highest, rate(finding)), 0)

/** An absent trait is unknown. A null one does not apply to the release. */
interface Traits {
  readonly typosquat?: boolean | undefined
  readonly daysSinceCompromise?: number | null | undefined
  readonly ageHours?: number | null | undefined
  readonly hasInstallScript?: boolean | undefined
  readonly licenseCategory?: LicenseCategory | undefined
}

/** The part of a release's facts that its score rests on. */
export interface TrustFacts extends Traits {
  readonly findings: ReadonlyArray<Finding>
  readonly malware: MalwareFacts | null
  readonly unchecked: string | null
  readonly exploitationKnown: boolean
}

export const trustRisks = (
  severity: ComponentValue,
  exploitation: ComponentValue,
  traits: Traits,
): ComponentValues<Risk> => ({
  severity,
  exploitation,
  typosquat: yesOrNo(traits.typosquat),
  compromise:
    traits.daysSinceCompromise === null
      ? 0
      : ifKnown(traits.daysSinceCompromise, (days) => 1 - days / forgivenAfterDays),
  age: ifKnown(traits.ageHours ?? undefined, (hours) => 1 - hours / settledAfterHours),
  installScript: yesOrNo(traits.hasInstallScript),
  license: ifKnown(traits.licenseCategory, licenseRisk),
})

export const trustScore = (risks: ComponentValues<Risk>, verdict: MalwareVerdict | undefined): number => {
  if (verdict === "MALICIOUS") return 0
  const trust = Math.round(100 - weightedSum(weights.psOss, risks))
  return verdict === "SUSPECT" ? Math.min(trust, suspectCeiling) : trust
}

const risksOf = (facts: TrustFacts): ComponentValues<Risk> => {
  const threat = worst(facts.findings, threatOf)
  return trustRisks(worst(facts.findings, severityOf), facts.exploitationKnown || threat > 0 ? threat : null, facts)
}

/** Trust in a release, from 0 to 100: higher is safer. A release that no data covers has no score. */
export const psOssScore = (facts: TrustFacts): number | undefined => {
  if (facts.malware?.verdict === "MALICIOUS") return 0
  if (facts.unchecked !== null) return undefined
  return trustScore(risksOf(facts), mayBeMalware(facts) ? "SUSPECT" : facts.malware?.verdict)
}

/** The score with the risks that lowered it, and the inputs that were absent. */
export const psOss = (facts: TrustFacts): Weighed<Risk> | null => {
  const [score, risks] = [psOssScore(facts), weigh(weights.psOss, risksOf(facts))]
  return score === undefined || risks === null ? null : { ...risks, score }
}

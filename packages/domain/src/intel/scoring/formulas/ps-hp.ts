import { Schema } from "effect"
import { ifKnown, saturating, type Weighed, weighAll, yesOrNo } from "./weigh.ts"
import { weights } from "./weights.ts"

/** Least first. */
export const ExploitStatus = Schema.Literals(["none", "poc", "verified", "weaponized", "in_ransomware"])
export type ExploitStatus = typeof ExploitStatus.Type

/** What is undefined is not known, which is not the same as false or zero. */
export interface PsHpInputs {
  readonly cvss?: number | undefined
  readonly epss?: number | undefined
  readonly inKev?: boolean | undefined
  readonly seenByHoneypots?: boolean | undefined
  readonly ransomware?: boolean | undefined
  readonly exploitStatus?: ExploitStatus | undefined
  /** Of the watchlist entry that the CVE's products meet; 0 when they meet none. */
  readonly enterpriseWeight?: number | undefined
  readonly github?: { readonly repositories: number; readonly stars: number; readonly forks: number } | undefined
  readonly bugBountyReports?: number | undefined
}

export type PsHpComponent = keyof typeof weights.psHp

export const PsHpTier = Schema.Literals([1, 2, 3])
export type PsHpTier = typeof PsHpTier.Type

export interface PsHp extends Weighed<PsHpComponent> {
  readonly tier: PsHpTier
  readonly inputs: PsHpInputs
}

export const tierNames: Readonly<Record<PsHpTier, string>> = { 1: "Urgent", 2: "Elevated", 3: "Monitor" }

const tierOneFrom = 70
const tierTwoFrom = 45
/** Higher than severity and a watchlist entry can reach together, so that some sign of a threat is needed. */
const highProfileFrom = 30
const honeypotWithoutKev = 0.75

const exploitLevels: Readonly<Record<ExploitStatus, number>> = {
  none: 0,
  poc: 0.4,
  verified: 0.6,
  weaponized: 0.9,
  in_ransomware: 1,
}

export const isUnderAttack = ({ inKev, seenByHoneypots }: PsHpInputs): boolean =>
  inKev === true || seenByHoneypots === true

/** A CVE that is under attack is at least in tier 2, however low its score. */
const tierOf = (score: number, inputs: PsHpInputs): PsHpTier => {
  if (score >= tierOneFrom) return 1
  return score >= tierTwoFrom || isUnderAttack(inputs) || inputs.ransomware ? 2 : 3
}

export const weighPsHp = (inputs: PsHpInputs): PsHp => {
  const weighed = weighAll(weights.psHp, {
    cvss: ifKnown(inputs.cvss, (cvss) => cvss / 10),
    epss: ifKnown(inputs.epss, (epss) => epss),
    kev: inputs.seenByHoneypots && !inputs.inKev ? honeypotWithoutKev : yesOrNo(inputs.inKev),
    exploit: ifKnown(inputs.exploitStatus, (status) => exploitLevels[status]),
    ransomware: yesOrNo(inputs.ransomware),
    enterprise: ifKnown(inputs.enterpriseWeight, (weight) => weight),
    github: saturating(
      inputs.github && inputs.github.repositories + inputs.github.stars + 2 * inputs.github.forks,
      1000,
    ),
    bugbounty: saturating(inputs.bugBountyReports, 50),
  })
  return { ...weighed, tier: tierOf(weighed.score, inputs), inputs }
}

/** How urgent a CVE is. Null when nothing rates it and nothing points at it: that is unknown, not harmless. */
export const psHp = (inputs: PsHpInputs): PsHp | null => {
  const rated = weighPsHp(inputs)
  return rated.score === 0 && inputs.cvss === undefined ? null : rated
}

export const isHighProfile = ({ score, tier }: PsHp): boolean => tier < 3 || score >= highProfileFrom

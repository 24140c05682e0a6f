import { plural } from "../../kernel/text.ts"
import { likelyFromEpss } from "../exploitation/exploitation.ts"
import { type ExploitStatus, isUnderAttack, type PsHp, type PsHpComponent, tierNames } from "./formulas/ps-hp.ts"

export interface Reason {
  /** Says what kind of evidence there is, without a figure. */
  readonly generic: string
  readonly specific: string
}

const exploitWords: Readonly<Record<ExploitStatus, string | undefined>> = {
  none: undefined,
  poc: "A proof of concept is public",
  verified: "A tested exploit or scanner is public",
  weaponized: "An attack framework has a module for it",
  in_ransomware: "Ransomware operators have a working exploit",
}

const reason = (generic: string, specific: string | false | undefined): ReadonlyArray<Reason> =>
  specific ? [{ generic, specific }] : []

/** In a fixed order, observed attacks first: an order by contribution would give the weights away. */
export const reasonsFor = ({ inputs }: PsHp, category: string | undefined): ReadonlyArray<Reason> => {
  const { cvss = 0, epss = 0, exploitStatus = "none", github, bugBountyReports = 0 } = inputs
  const witnesses = [inputs.inKev && "listed in CISA KEV", inputs.seenByHoneypots && "seen by honeypots"].filter(
    Boolean,
  )
  return [
    ...reason("Exploited in the wild", isUnderAttack(inputs) && `Exploited in the wild: ${witnesses.join(" and ")}`),
    ...reason("Tied to ransomware", inputs.ransomware && "Used in ransomware campaigns"),
    ...reason("High severity", cvss >= 7 && `CVSS base score of ${cvss.toFixed(1)}`),
    ...reason(
      "Likely to be exploited",
      epss >= likelyFromEpss && `EPSS gives a ${Math.floor(epss * 1000) / 10}% chance of exploitation in 30 days`,
    ),
    ...reason("An exploit exists", exploitWords[exploitStatus]),
    ...reason("Affects enterprise software", category && `Affects a product on the watchlist, under ${category}`),
    ...reason(
      "Public interest",
      github?.repositories !== 0 &&
        github &&
        `${plural(github.repositories, "repository", "repositories")} on GitHub, with ${plural(github.stars, "star")}`,
    ),
    ...reason("Reported to bug bounties", bugBountyReports > 0 && plural(bugBountyReports, "bug bounty report")),
  ]
}

export const summaryOf = ({ tier, absent }: PsHp, reasons: ReadonlyArray<Reason>): string => {
  const leading = reasons.slice(0, 2).map(({ generic }) => generic.toLowerCase())
  // Says so when KEV is missing, since without it even Log4Shell is in tier 3.
  const doubt = absent.includes("kev") ? "; whether it is exploited is unknown" : ""
  return `${tierNames[tier]}: ${leading.join(", ") || "the known inputs show no strong sign of a threat"}${doubt}`
}

const inputNames: Readonly<Record<PsHpComponent, string>> = {
  cvss: "CVSS",
  epss: "EPSS",
  kev: "KEV",
  exploit: "public exploits",
  ransomware: "ransomware use",
  enterprise: "affected products",
  github: "GitHub activity",
  bugbounty: "bug bounty reports",
}

const sentences = (parts: ReadonlyArray<string>): string => parts.map((part) => `${part}.`).join(" ")

const verdictOf = ({ score, tier }: PsHp): string => `Scores ${score} of 100, in tier ${tier}`

export const shortRationale = (rated: PsHp, reasons: ReadonlyArray<Reason>): string =>
  sentences([verdictOf(rated), ...reasons.slice(0, 1).map(({ specific }) => specific)])

export const fullRationale = (rated: PsHp, reasons: ReadonlyArray<Reason>): string => {
  const unknown = rated.absent.map((name) => inputNames[name]).join(", ")
  const caveat = unknown === "" ? [] : [`The score may be too low, as nothing is known of: ${unknown}`]
  return sentences([verdictOf(rated), ...reasons.map(({ specific }) => specific), ...caveat])
}

const advice = {
  1: "Fix or isolate affected systems now, and look for signs of compromise",
  2: "Fix affected systems ahead of the usual cycle",
  3: "Fix affected systems in the usual cycle, and watch for changes",
}

export const executiveSummary = (rated: PsHp, reasons: ReadonlyArray<Reason>): string =>
  sentences([summaryOf(rated, reasons), advice[rated.tier]])

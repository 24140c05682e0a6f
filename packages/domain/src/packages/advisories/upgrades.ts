import { Order } from "effect"
import { memoised } from "../../kernel/memoised.ts"
import type { Listing } from "../registry/registry.ts"
import { keepsFlavour, withTwinFlavour } from "../versions/flavour.ts"
import type { VersionScheme } from "../versions/scheme.ts"
import { readVersion, releaseNumbers, type Version } from "../versions/version.ts"
import type { Finding } from "./finding.ts"
import { severityRank } from "./severity.ts"

/** What a package's advisories say of its versions. */
export interface VersionAdvice {
  readonly fixes: ReadonlyArray<Version>
  readonly isClean: (version: Version) => boolean
  readonly findingsOf: (version: string) => ReadonlyArray<Finding>
}

interface Candidate {
  readonly version: Version
  /** A prerelease, or a release that its maintainers have deprecated or yanked. */
  readonly isSecondChoice: boolean
  /**
   * Whether this version can have less risk than the one before: it is a fix, or the newest release, which may lie past
   * the end of a range.
   */
  readonly mayLowerRisk: boolean
  isClean?: boolean
  risk?: Risk
}

/** How many findings are malware, exploited, and of each severity from critical down. Compared in that order. */
type Risk = ReadonlyArray<number>

const severities = ["CRITICAL", "HIGH", "MEDIUM"] as const

export const riskOf = (findings: ReadonlyArray<Pick<Finding, "malware" | "exploited" | "severity">>): Risk => [
  findings.filter(({ malware }) => malware).length,
  findings.filter(({ exploited }) => exploited).length,
  // A finding without a rating may be anything, and counts as high.
  ...severities.map(
    (least) => findings.filter(({ severity }) => severityRank(severity ?? "HIGH") >= severityRank(least)).length,
  ),
  findings.length,
]

export const byRisk: Order.Order<Risk> = Order.Array(Order.Number)

export const isPrerelease = (scheme: VersionScheme, { text, parsed }: Version): boolean => {
  const numbers = releaseNumbers(scheme, text)
  return numbers !== undefined && scheme.compare(parsed, numbers.parsed) < 0
}

/**
 * The candidates in ascending order: the registry's releases, or the advisories' fixed versions if there is no listing.
 */
const candidatesOf = (scheme: VersionScheme, { fixes }: VersionAdvice, listing: Listing | undefined) => {
  const fixTexts = new Set(fixes.flatMap(({ text }) => withTwinFlavour(text)))
  const offered = listing?.releases ?? [...fixTexts].map((version) => ({ version, deprecated: undefined }))
  return offered
    .flatMap(({ version: text, deprecated }): ReadonlyArray<Candidate> => {
      const version = readVersion(scheme, text)
      if (version === undefined) return []
      const isSecondChoice = deprecated !== undefined || isPrerelease(scheme, version)
      return [{ version, isSecondChoice, mayLowerRisk: fixTexts.has(text) || text === listing?.latestStable }]
    })
    .sort((a, b) => scheme.compare(a.version.parsed, b.version.parsed))
}

/** The public registry's and a mirror's, or an old one and its renewal. */
const rememberedListings = 2

export type Upgrades = (from: string, listing: Listing | undefined, isMalware: boolean) => Iterable<string>

/**
 * The versions to move to, best first: later versions without findings, lowest first; for malware, also earlier clean
 * versions, highest first; then later versions with less risk, least first. They are computed lazily.
 */
export const upgradesOf = (scheme: VersionScheme, advised: VersionAdvice): Upgrades => {
  const candidatesIn = memoised(rememberedListings, (listing: Listing | undefined) =>
    candidatesOf(scheme, advised, listing),
  )
  const isClean = (candidate: Candidate): boolean => {
    candidate.isClean ??= advised.isClean(candidate.version)
    return candidate.isClean
  }
  const riskAt = (candidate: Candidate): Risk => {
    candidate.risk ??= riskOf(advised.findingsOf(candidate.version.text))
    return candidate.risk
  }

  return function* (from, listing, isMalware) {
    const current = readVersion(scheme, from)
    if (current === undefined) return
    const candidates = candidatesIn(listing)
    const sideOf = ({ version }: Candidate): number => scheme.compare(version.parsed, current.parsed)
    const onSide = (sign: number) =>
      candidates.filter((each) => Math.sign(sideOf(each)) === sign && keepsFlavour(from, each.version.text))
    const [later, earlier] = [onSide(1), isMalware ? onSide(-1).reverse() : []]
    for (const isSecondChoice of [false, true]) {
      for (const candidate of [...later, ...earlier]) {
        if (candidate.isSecondChoice === isSecondChoice && isClean(candidate)) yield candidate.version.text
      }
    }
    const present = riskOf(advised.findingsOf(from))
    const others = [...later.filter(({ mayLowerRisk }) => mayLowerRisk), ...earlier.slice(0, 1)]
    yield* others
      .filter((candidate) => !isClean(candidate) && byRisk(riskAt(candidate), present) < 0)
      .sort((a, b) => byRisk(riskAt(a), riskAt(b)))
      .map(({ version }) => version.text)
  }
}

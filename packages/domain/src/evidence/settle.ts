import { Result } from "effect"
import {
  conventions,
  type Ecosystem,
  findEcosystem,
  normaliseName,
  type PackageRef,
  shownName,
} from "../packages/ecosystem.ts"
import { isPossibleName } from "../packages/possible-name.ts"
import { packageOfPurl, parsePurl } from "../packages/purl.ts"
import { isExactVersion } from "../packages/versions/version.ts"
import { noFeedGap } from "../policy/gaps/feed-gaps.ts"
import type { Gap } from "../policy/gaps/gaps.ts"
import type { LibraryComponent, LibraryEvidence, Unresolved } from "./evidence.ts"
import { notApplicable } from "./reference.ts"

// The evidence route reports on each purl as the records have it. A report covers a whole project, so it counts
// packages and gaps as a scan does.

/** What the feeds can say of one ecosystem. */
export interface FeedStanding {
  /**
   * Set when the ecosystem is not covered, so that finding nothing proves nothing. Stale advisories still count as
   * coverage.
   */
  readonly gap: Gap | undefined
  readonly dataDate: string | null
}

export interface Settled extends Pick<LibraryEvidence, "components" | "unresolved"> {
  readonly gaps: ReadonlyArray<Gap & { readonly purl: string }>
}

const versionGap: Gap = { code: "no_exact_version", reason: "has no exact version" }

const isExact = (ecosystem: Ecosystem, version: string): boolean =>
  isExactVersion(conventions[ecosystem].versions, version)

const withNoAdvisory = (
  purl: string,
  ecosystem: Ecosystem,
  { name, version }: PackageRef,
  dataDate: string | null,
): LibraryComponent => ({
  purl,
  ecosystem,
  name: shownName(ecosystem, name),
  version,
  component_resolved: true,
  safe_upgrade_version: "",
  recommended_version: "",
  recommended_version_leaves: [],
  ...notApplicable,
  cra_safe_upgrade_reference_as_of: dataDate,
  cra_vulnerability_total: 0,
  cra_vulnerabilities_truncated: false,
  vulnerabilities: [],
})

const settleUnresolved = (
  { purl, reason }: Unresolved,
  feedOf: (ecosystem: Ecosystem) => FeedStanding,
): LibraryComponent | Gap => {
  const named = Result.getOrUndefined(Result.map(parsePurl(purl), packageOfPurl))
  if (named === undefined) return { code: "unreadable_entry", reason: "is no valid package URL" }
  const ecosystem = findEcosystem(named.ecosystem)
  if (ecosystem === undefined) return noFeedGap(`the ${named.ecosystem} ecosystem`)
  const { gap, dataDate } = feedOf(ecosystem)
  if (gap !== undefined) return gap
  if (reason !== "library_intel_record_not_found") return { code: "no_feed", reason: "could not be looked up" }
  if (!isPossibleName({ ecosystem, name: normaliseName(ecosystem, named.name) })) {
    return { code: "no_feed", reason: `no ${ecosystem} package can have this name` }
  }
  return isExact(ecosystem, named.version) ? withNoAdvisory(purl, ecosystem, named, dataDate) : versionGap
}

/** For a release whose exact version is in doubt, keeps only the vulnerabilities that apply whichever version it is. */
const certainPart = (component: LibraryComponent): LibraryComponent => {
  const vulnerabilities = component.vulnerabilities.filter((entry) => !entry.cra_version_match_undetermined)
  return { ...component, vulnerabilities, cra_vulnerability_total: vulnerabilities.length }
}

/**
 * `doubted` are the purls of entries that are already listed with a gap. They appear as components only if something is
 * known against them.
 */
export const settle = (
  replies: ReadonlyArray<LibraryEvidence>,
  doubted: ReadonlySet<string>,
  feedOf: (ecosystem: Ecosystem) => FeedStanding,
): Settled => {
  const components: Array<LibraryComponent> = []
  const unresolved: Array<Unresolved> = []
  const gaps: Array<Settled["gaps"][number]> = []
  for (const found of replies.flatMap((reply) => reply.components)) {
    const { purl, ecosystem, version } = found
    const component = doubted.has(purl) ? certainPart(found) : found
    const isVouchedFor = !doubted.has(purl) && isExact(ecosystem, version)
    if (isVouchedFor || component.vulnerabilities.length > 0) components.push(component)
    else if (!doubted.has(purl)) unresolved.push({ purl, reason: "library_intel_record_not_found" })
    if (!isVouchedFor && !doubted.has(purl)) gaps.push({ ...versionGap, purl })
  }
  for (const entry of replies.flatMap((reply) => reply.unresolved).filter(({ purl }) => !doubted.has(purl))) {
    const outcome = settleUnresolved(entry, feedOf)
    if ("purl" in outcome) components.push(outcome)
    else {
      unresolved.push(entry)
      gaps.push({ ...outcome, purl: entry.purl })
    }
  }
  return { components, unresolved, gaps }
}

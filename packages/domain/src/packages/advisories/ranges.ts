import type { VersionScheme } from "../versions/scheme.ts"
import { isOrBuilds, readVersion, releaseNumbers, type Version } from "../versions/version.ts"
import type { AffectedVersions, RangeEvent } from "./advisory.ts"

/** Every outcome except "unaffected" carries its evidence. */
export type VersionMatch =
  { readonly outcome: "unaffected" } | { readonly outcome: "affected" | "undetermined"; readonly evidence: string }

interface Bound {
  readonly kind: RangeEvent[0]
  readonly at: Version
  /** The bound is not a valid version, so it is compared by its leading numbers only. */
  readonly approximate: boolean
}

export interface Range {
  readonly startsAtZero: boolean
  /** Ascending. */
  readonly bounds: ReadonlyArray<Bound>
  readonly unreadable: string | undefined
  readonly description: string
}

export interface Matcher {
  /** Takes the parsed version beside its text, so that a version is parsed once and matched against many advisories. */
  readonly match: (text: string, version: Version | undefined) => VersionMatch
  readonly fixes: ReadonlyArray<Version>
}

const unaffected: VersionMatch = { outcome: "unaffected" }

// At one version a range closes before the next opens, but `last_affected` still includes that version.
const tieOrder = { limit: 0, fixed: 0, introduced: 1, last_affected: 2 }

export const readRange = (scheme: VersionScheme, events: ReadonlyArray<RangeEvent>): Range => {
  const isZero = ([kind, text]: RangeEvent): boolean => kind === "introduced" && text === "0"
  const bounds: Array<Bound> = []
  let unreadable: string | undefined
  for (const event of events) {
    const [kind, text] = event
    if (isZero(event) || (kind === "limit" && text === "*")) continue
    const exact = readVersion(scheme, text)
    const at = exact ?? releaseNumbers(scheme, text)
    if (at === undefined) unreadable = text
    else bounds.push({ kind, at, approximate: exact === undefined && at.text !== text })
  }
  const unlimited = events.some(([kind, text]) => kind === "limit" && text === "*")
  return {
    startsAtZero: events.some(isZero),
    bounds: bounds
      .filter(({ kind }) => !(unlimited && kind === "limit"))
      .sort((a, b) => scheme.compare(a.at.parsed, b.at.parsed) || tieOrder[a.kind] - tieOrder[b.kind]),
    unreadable,
    description: events.map(([kind, text]) => `${kind.replace("_", " ")} ${text}`).join(", "),
  }
}

const contains = (scheme: VersionScheme, { startsAtZero, bounds }: Range, version: Version): boolean => {
  let inside = startsAtZero
  let belowLimit: boolean | undefined
  for (const { kind, at } of bounds) {
    const order = scheme.compare(version.parsed, at.parsed)
    if (kind === "limit") belowLimit = order < 0
    else if (kind === "introduced") inside ||= order >= 0
    else if (kind === "fixed" ? order >= 0 : order > 0 && !isOrBuilds(scheme, version, at)) inside = false
  }
  return inside && belowLimit !== false
}

const isNearApproximateBound = (scheme: VersionScheme, range: Range, version: Version): boolean =>
  range.bounds.some(({ approximate, at }) => {
    const numbers = approximate ? releaseNumbers(scheme, version.text) : undefined
    return numbers !== undefined && scheme.compare(numbers.parsed, at.parsed) === 0
  })

const matchRange = (scheme: VersionScheme, range: Range, version: Version | undefined): VersionMatch => {
  if (range.startsAtZero && range.bounds.length === 0 && range.unreadable === undefined) {
    return { outcome: "affected", evidence: "every version is affected" }
  }
  if (version === undefined) return unaffected
  if (range.unreadable !== undefined || isNearApproximateBound(scheme, range, version)) {
    return { outcome: "undetermined", evidence: `a bound is no valid version (${range.description})` }
  }
  return contains(scheme, range, version) ? { outcome: "affected", evidence: range.description } : unaffected
}

/** OSV's range evaluation, with "undetermined" wherever a comparison cannot be made. */
export const compileMatcher = (
  scheme: VersionScheme,
  affected: AffectedVersions,
  readListed = (text: string): Version | null => readVersion(scheme, text) ?? null,
): Matcher => {
  const ranges = affected.ranges.map((events) => readRange(scheme, events))
  let listed: ReadonlyArray<Version> | undefined
  const isListed = (version: Version): boolean => {
    listed ??= affected.versions.map(readListed).filter((named) => named !== null)
    return listed.some((named) => isOrBuilds(scheme, version, named))
  }
  const match = (text: string, version: Version | undefined): VersionMatch => {
    const matches = ranges.map((range) => matchRange(scheme, range, version))
    const inRange = matches.find(({ outcome }) => outcome === "affected")
    if (inRange !== undefined) return inRange
    if (affected.versions.includes(text) || (version !== undefined && isListed(version))) {
      return { outcome: "affected", evidence: `${text} is listed as affected` }
    }
    if (version === undefined && ranges.length + affected.versions.length > 0) {
      return { outcome: "undetermined", evidence: text === "" ? "no version was given" : `${text} is no valid version` }
    }
    return matches.find(({ outcome }) => outcome === "undetermined") ?? unaffected
  }
  const fixes = ranges.flatMap(({ bounds }) =>
    bounds.filter(({ kind, approximate }) => kind === "fixed" && !approximate).map(({ at }) => at),
  )
  return { match, fixes }
}

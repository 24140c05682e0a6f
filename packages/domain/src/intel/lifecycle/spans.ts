import { Option, Schema } from "effect"
import type { AffectedVersions } from "../../packages/advisories/advisory.ts"
import {
  type AffectedProduct,
  affectedProducts,
  type CpeMatch,
  NvdScope,
  productKey,
  productsOf,
  vulnerableMatches,
} from "../cve/affected.ts"

export interface SpanRange {
  readonly kind: "range"
  readonly from: string | undefined
  readonly to: string | undefined
  readonly toIncluded: boolean
}

/** Some affected versions, in one form for NVD, CNAs and OSV. */
export type AffectedSpan =
  SpanRange | { readonly kind: "version"; readonly version: string } | { readonly kind: "unknown" }

type Bound = string | null | undefined

const unknown: AffectedSpan = { kind: "unknown" }

const isVersion = (text: string): boolean => /^\d[\w.+-]{0,100}$/.test(text)

const single = (version: string): AffectedSpan => (isVersion(version) ? { kind: "version", version } : unknown)

/** A CNA writes `*` for no end, and `2.4.*` for the end of a line. */
const readBound = (bound: Bound): string | undefined =>
  bound
    ?.trim()
    .replace(/^v|^\*$/i, "")
    .replace(/\.[*x]$/, ".999999") || undefined

const range = (start: Bound, before: Bound, through: Bound): AffectedSpan => {
  const [from, to] = [readBound(start?.replace(/\.[*x]$/, "")), readBound(before ?? through)]
  return [from, to].every((bound) => bound === undefined || isVersion(bound))
    ? { kind: "range", from, to, toIncluded: !before }
    : unknown
}

export const spanOfMatch = (match: CpeMatch): AffectedSpan => {
  // NVD calls Java 8 "1.8.0".
  const isJava = /^cpe:2\.3:a:(oracle|sun):(jdk|jre|openjdk|java_se):/.test(match.criteria)
  const spelt = (version: Bound): Bound => (isJava ? version?.replace(/^1\.([5-9])(\.0)?\b/, "$1") : version)
  const start = match.versionStartIncluding ?? match.versionStartExcluding
  if (start || match.versionEndExcluding || match.versionEndIncluding) {
    return range(spelt(start), spelt(match.versionEndExcluding), spelt(match.versionEndIncluding))
  }
  return single(spelt(match.criteria.split(/(?<!\\):/)[5]?.replaceAll("\\", "")) ?? "")
}

const spansOfAffected = ({ defaultStatus, versions }: AffectedProduct): ReadonlyArray<AffectedSpan> => {
  const listed = (versions ?? []).filter(({ status, versionType }) => status !== "unaffected" && versionType !== "git")
  const spans = listed.map(({ version, lessThan, lessThanOrEqual }) => {
    const end = lessThan ?? lessThanOrEqual
    // To mean "from the beginning", CNAs repeat the end version or write a word as the start.
    if (end) return range(version === end || !/\d/.test(version ?? "") ? null : version, lessThan, lessThanOrEqual)
    const [, start, orEqual, bound] = /^(?:>=?\s*([^\s,]+),\s*)?<(=?)\s*(\S+)$/.exec(version ?? "") ?? []
    return bound === undefined ? single(version ?? "") : range(start, orEqual ? null : bound, bound)
  })
  return defaultStatus === "affected" || spans.length === 0 ? [...spans, unknown] : spans
}

/**
 * The spans by `productKey`, from the first source that names the product: NVD's analysis, NVD's copy of the CNA's
 * data, then the CVE List.
 */
export const spansByProduct = (
  nvd: NvdScope,
  listed: ReadonlyArray<AffectedProduct>,
): ReadonlyMap<string, ReadonlyArray<AffectedSpan>> => {
  const ofCna = (item: AffectedProduct) => ({ ...productsOf([], [item]), spans: spansOfAffected(item) })
  const ofNvd = (match: CpeMatch) => ({ ...productsOf([match], []), spans: [spanOfMatch(match)] })
  const bySource = [listed.map(ofCna), affectedProducts(nvd).map(ofCna), vulnerableMatches(nvd).map(ofNvd)]
  return new Map(
    bySource.flatMap((claims) => {
      const byKey = new Map<string, Array<AffectedSpan>>()
      for (const { products, spans } of claims) {
        for (const key of products.map(productKey)) {
          const known = byKey.get(key) ?? []
          known.push(...spans)
          byKey.set(key, known)
        }
      }
      return [...byKey]
    }),
  )
}

const decodeScope = Schema.decodeUnknownOption(NvdScope)

/** As `spansByProduct`, from NVD's record as it is stored. */
export const spansOfRecords = (
  nvdDocument: unknown,
  listed: ReadonlyArray<AffectedProduct>,
): ReadonlyMap<string, ReadonlyArray<AffectedSpan>> =>
  spansByProduct(
    Option.getOrElse(decodeScope(nvdDocument), () => ({})),
    listed,
  )

export const spansOfAdvisory = ({ ranges, versions }: AffectedVersions): ReadonlyArray<AffectedSpan> =>
  ranges.length === 0
    ? versions.map(single)
    : ranges.flatMap((events) =>
        events.flatMap(([kind, start], index) => {
          if (kind !== "introduced") return []
          const [closing, end] = events.slice(index).find(([later]) => later !== "introduced") ?? []
          return closing === "last_affected" ? range(start, null, end) : range(start, end, null)
        }),
      )

import { Function as Functions } from "effect"
import { highest } from "../../packages/advisories/assess.ts"
import { mavenVersion } from "../../packages/versions/maven.ts"
import { type AffectedSpan, spanOfMatch } from "../lifecycle/spans.ts"
import { type CveTally, latestCves, type ProductFlaw } from "./product-store.ts"

const cpeParts = 13

const partsOf = (cpe: string): ReadonlyArray<string> => cpe.split(/(?<!\\):/)

/** People, and some CNAs, leave out the wildcards at the end. */
export const canonicalCpe = (typed: string): string => {
  const parts = partsOf(typed.trim().toLowerCase())
  return Array.from({ length: cpeParts }, (_, index) => parts[index] || "*").join(":")
}

/** Whether a span holds the version. Null when one of them cannot be compared. */
type Holds = (span: AffectedSpan) => boolean | null

const holderOf = (version: string): Holds => {
  // Products have no common scheme. Maven's orders any text, and knows both `2.0-rc1` and `1.1.1w`.
  const own = mavenVersion.parse(version)
  const sides = new Map<string, number>()
  const sideOf = (bound: string): number => {
    const side = sides.get(bound) ?? mavenVersion.compare(own, mavenVersion.parse(bound))
    sides.set(bound, side)
    return side
  }
  return (span) => {
    if (span.kind === "unknown") return null
    if (span.kind === "version") return sideOf(span.version) === 0
    const { from, to, toIncluded } = span
    return (from === undefined || sideOf(from) >= 0) && (to === undefined || sideOf(to) < Number(toIncluded))
  }
}

const holderOfCpe = (cpe: string): Holds => {
  if (partsOf(cpe)[5] === "*") return Functions.constTrue
  const named = spanOfMatch({ vulnerable: true, criteria: cpe })
  return named.kind === "version" ? holderOf(named.version) : Functions.constNull
}

/**
 * The CVEs of a product that apply to a canonical CPE name. Most give a range and list no name, so the version decides.
 * One that cannot be compared is kept, and counted as undetermined.
 */
export const tallyForCpe = (
  cpe: string,
  flaws: ReadonlyArray<ProductFlaw>,
): CveTally & { readonly undetermined: number } => {
  const holds = holderOfCpe(cpe)
  const applying = flaws.filter(({ spans }) => spans.some((span) => holds(span) !== false))
  return {
    cves: applying.length,
    undetermined: applying.filter(({ spans }) => !spans.some(holds)).length,
    critical: applying.filter(({ critical }) => critical).length,
    inKev: applying.filter(({ inKev }) => inKev).length,
    cvss: highest(applying.map(({ cvss }) => cvss)),
    epss: highest(applying.map(({ epss }) => epss)),
    latest: applying.slice(0, latestCves).map(({ id }) => id),
  }
}

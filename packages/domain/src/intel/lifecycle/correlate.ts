import { Array as Arrays, Duration, Effect, Result, Stream } from "effect"
import { findEcosystem, normaliseName, type PackageKey } from "../../packages/ecosystem.ts"
import { packageOfPurl, parsePurl } from "../../packages/purl.ts"
import type { Derivation } from "../../sync/derivation.ts"
import { productKey } from "../cve/affected.ts"
import { productOfCpe } from "../cve/cpe.ts"
import { CveStore } from "../cve/cve-store.ts"
import { exposureOf } from "./exposure.ts"
import { type Correlation, type CveScope, LifecycleStore } from "./lifecycle-store.ts"
import type { EolProduct } from "./product.ts"
import { type AffectedSpan, spansOfAdvisory, spansOfRecords } from "./spans.ts"

/**
 * Adds an `_esr` key, since CVEs name an extended support release as a separate product and endoflife.date does not.
 */
const cpeKeysOf = ({ cpes }: EolProduct): ReadonlyArray<string> =>
  cpes.flatMap((cpe) => productOfCpe(cpe) ?? []).flatMap((named) => [productKey(named), `${productKey(named)}_esr`])

const packagesOf = ({ purls }: EolProduct): ReadonlyArray<PackageKey> =>
  purls.flatMap((purl) => {
    const named = Result.getOrUndefined(Result.map(parsePurl(purl), packageOfPurl))
    const ecosystem = named && findEcosystem(named.ecosystem)
    return named && ecosystem ? { ecosystem, name: normaliseName(ecosystem, named.name) } : []
  })

/** Without a CPE name or a package, finding no CVE says nothing about the product. */
export const isCorrelatable = (product: EolProduct): boolean =>
  cpeKeysOf(product).length + packagesOf(product).length > 0

interface Claim {
  readonly product: EolProduct
  readonly by: "cpe" | "purl"
  readonly spans: ReadonlyArray<AffectedSpan>
  readonly cvss?: number | null
}

const longAgo = "1970-01-01"

const toCorrelations = (cveId: string, cvss: number | null, claims: ReadonlyArray<Claim>): ReadonlyArray<Correlation> =>
  [...new Set(claims.map(({ product }) => product))].map((product) => {
    const own = claims.filter((claim) => claim.product === product)
    const exposure = exposureOf(
      product.releases,
      own.flatMap(({ spans }) => spans),
    )
    const ends = product.releases
      .filter(({ name }) => exposure.unfixed.includes(name))
      .flatMap(({ ended, endsOn }) => (ended ? longAgo : (endsOn ?? [])))
    return {
      ...exposure,
      cveId,
      product: product.slug,
      cvss: cvss ?? own.find((claim) => claim.cvss)?.cvss ?? null,
      matchedBy: [...new Set(own.map(({ by }) => by))],
      nonFixableFrom: ends.sort()[0] ?? null,
    }
  })

/** By CVE id. */
const claimsByPurl = Effect.fnUntraced(function* (products: ReadonlyArray<EolProduct>) {
  const store = yield* LifecycleStore
  const claims = new Map<string, ReadonlyArray<Claim>>()
  for (const product of products) {
    for (const flaw of (yield* Effect.forEach(packagesOf(product), store.flawsOf)).flat()) {
      const claim: Claim = { product, by: "purl", spans: spansOfAdvisory(flaw), cvss: flaw.cvss }
      for (const id of flaw.cveIds) claims.set(id, [...(claims.get(id) ?? []), claim])
    }
  }
  return claims
})

const correlate = Effect.gen(function* () {
  const [store, cves] = [yield* LifecycleStore, yield* CveStore]
  const products = yield* store.products
  if (products.length === 0) return 0
  const byCpe = new Map<string, ReadonlyArray<EolProduct>>()
  for (const product of products) {
    for (const key of cpeKeysOf(product)) byCpe.set(key, [...(byCpe.get(key) ?? []), product])
  }
  const pending = yield* claimsByPurl(products)

  const ofScope = ({ id, cvss, nvdDocument, listed }: CveScope): ReadonlyArray<Correlation> => {
    const claims = [...spansOfRecords(nvdDocument, listed)].flatMap(([key, spans]) =>
      (byCpe.get(key) ?? []).map((product): Claim => ({ product, by: "cpe", spans })),
    )
    claims.push(...(pending.get(id) ?? []))
    pending.delete(id)
    return toCorrelations(id, cvss, claims)
  }
  const ofPackagesAlone = (ids: ReadonlyArray<string>) =>
    Effect.map(cves.find(ids), (found) =>
      ids.flatMap((id, index) =>
        found[index]?.status === "Rejected"
          ? []
          : toCorrelations(id, found[index]?.cvss ?? null, pending.get(id) ?? []),
      ),
    )
  const rest = Stream.suspend(() => Stream.fromIterable(Arrays.chunksOf(pending.keys(), 500)))
  return yield* store.replaceCorrelations(
    Stream.map(store.scopes([...byCpe.keys()]), ofScope).pipe(
      Stream.concat(Stream.mapEffect(rest, ofPackagesAlone)),
      Stream.flattenIterable,
    ),
  )
})

export const eolCorrelation: Derivation<LifecycleStore | CveStore> = {
  name: "eol-correlation",
  version: 2,
  // OSV is not a dependency: it changes every few minutes, too often to read every CVE again. The next run picks up its
  // changes.
  dependsOn: ["eol", "nvd", "cvelist"],
  atLeastEvery: Duration.days(1),
  run: correlate,
}

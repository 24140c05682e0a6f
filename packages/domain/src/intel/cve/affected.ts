import { Schema } from "effect"
import { distinct, maybe, maybeList } from "../../kernel/lenient.ts"
import { inCpeSpelling, productOfCpe, productWord } from "./cpe.ts"
import type { Product } from "./cve.ts"

/** A product as a CNA describes it. The CVE List and NVD share this shape. */
export const AffectedProduct = Schema.Struct({
  vendor: maybe(Schema.String),
  product: maybe(Schema.String),
  packageName: maybe(Schema.String),
  cpes: maybeList(Schema.String),
  defaultStatus: maybe(Schema.String),
  versions: maybeList(
    Schema.Struct({
      status: maybe(Schema.String),
      version: maybe(Schema.String),
      versionType: maybe(Schema.String),
      lessThan: maybe(Schema.String),
      lessThanOrEqual: maybe(Schema.String),
    }),
  ),
})
export type AffectedProduct = typeof AffectedProduct.Type

const CpeMatch = Schema.Struct({
  vulnerable: Schema.Boolean,
  criteria: Schema.String,
  versionStartIncluding: maybe(Schema.String),
  versionStartExcluding: maybe(Schema.String),
  versionEndIncluding: maybe(Schema.String),
  versionEndExcluding: maybe(Schema.String),
})
export type CpeMatch = typeof CpeMatch.Type

/** The part of an NVD record that says what is affected. */
export const NvdScope = Schema.Struct({
  configurations: maybeList(Schema.Struct({ nodes: maybeList(Schema.Struct({ cpeMatch: maybeList(CpeMatch) })) })),
  affected: maybeList(Schema.Struct({ affectedData: maybeList(AffectedProduct) })),
})
export type NvdScope = typeof NvdScope.Type

/** Vendors also list the products that they checked and found unaffected. */
export const isAffected = ({ defaultStatus, versions }: AffectedProduct): boolean =>
  defaultStatus === "affected" ||
  (versions?.length ? versions.some(({ status }) => status !== "unaffected") : defaultStatus !== "unaffected")

export const vulnerableMatches = ({ configurations }: NvdScope): ReadonlyArray<CpeMatch> =>
  (configurations ?? [])
    .flatMap(({ nodes }) => nodes ?? [])
    .flatMap(({ cpeMatch }) => cpeMatch ?? [])
    .filter(({ vulnerable }) => vulnerable)

export const affectedProducts = ({ affected }: NvdScope): ReadonlyArray<AffectedProduct> =>
  affected?.flatMap(({ affectedData }) => affectedData ?? []).filter(isAffected) ?? []

const namedProduct = ({ vendor, product, packageName }: AffectedProduct): Product | undefined => {
  const known = (name: string | null | undefined): string => productWord(name ?? "").replace(/^(n\/a|unknown|\*)$/, "")
  const name = known(product) || known(packageName)
  return name === "" ? undefined : { vendor: known(vendor), product: name }
}

export const productKey = ({ vendor, product }: Product): string => `${vendor} ${product}`

export const productsOf = (
  matches: ReadonlyArray<CpeMatch>,
  affected: ReadonlyArray<AffectedProduct>,
): { readonly cpes: ReadonlyArray<string>; readonly products: ReadonlyArray<Product> } => {
  const cpes = distinct([...matches.map(({ criteria }) => criteria), ...affected.flatMap((item) => item.cpes ?? [])])
  const named = affected.flatMap((item) => namedProduct(item) ?? [])
  const products = [...cpes.flatMap((cpe) => productOfCpe(cpe) ?? []), ...named, ...named.map(inCpeSpelling)]
  return { cpes, products: [...new Map(products.map((product) => [productKey(product), product])).values()] }
}

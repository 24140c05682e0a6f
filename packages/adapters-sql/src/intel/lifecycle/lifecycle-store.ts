import { type Correlation, LifecycleStore, type PackageFlaw } from "@glacis/domain/intel/lifecycle/lifecycle-store"
import type { EolProduct } from "@glacis/domain/intel/lifecycle/product"
import { Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { tableReplacer } from "../../database/replace-table.ts"
import { Revisions } from "../../database/revisions.ts"
import { correlationQueries } from "./correlation-queries.ts"
import { scopeReader } from "./cve-scopes.ts"

const correlationRow = ({ cveId, matchedBy, nonFixableFrom, ...rest }: Correlation) => ({
  ...rest,
  cve_id: cveId,
  matched_by: matchedBy,
  non_fixable_from: nonFixableFrom,
})

export const lifecycleStoreLayer = Layer.effect(
  LifecycleStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const revisions = yield* Revisions
    const replaceTable = yield* tableReplacer
    const loadProducts = sql<{ product: EolProduct }>`SELECT product FROM eol_product ORDER BY slug`.pipe(
      Effect.map((rows) => rows.map(({ product }) => product)),
      orUnavailable,
    )

    return LifecycleStore.of({
      products: revisions.cache<ReadonlyArray<EolProduct>>("data", 1).get("all", loadProducts),
      replaceProducts: (products) =>
        replaceTable(
          "eol_product",
          Stream.map(products, (product) => ({ slug: product.slug, product })),
          50,
        ),
      scopes: yield* scopeReader,
      flawsOf: ({ ecosystem, name }) =>
        orUnavailable(sql<PackageFlaw>`
          SELECT cve_ids, advisory->'cvss' AS cvss, advisory->'versions' AS versions, advisory->'ranges' AS ranges
          FROM advisory_package WHERE ecosystem = ${ecosystem} AND name = ${name}`),
      replaceCorrelations: (all) => replaceTable("eol_cve", Stream.map(all, correlationRow), 500),
      ...(yield* correlationQueries),
    })
  }),
)

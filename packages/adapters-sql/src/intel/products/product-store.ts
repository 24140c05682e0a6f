import { productKey } from "@glacis/domain/intel/cve/affected"
import type { Product } from "@glacis/domain/intel/cve/cve"
import {
  latestCves,
  type ProductFilter,
  type ProductFlaw,
  ProductStore,
  type ProductTally,
} from "@glacis/domain/intel/products/product-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { equalIfGiven } from "../../database/listing.ts"
import { Revisions } from "../../database/revisions.ts"
import { onlyRow } from "../../database/rows.ts"
import { filterClause } from "../cve/search-clauses.ts"
import { flawReader } from "./product-flaws.ts"

const tallyColumns = `count(*)::int AS cves, count(*) FILTER (WHERE severity = 'CRITICAL')::int AS critical,
  count(ransomware)::int AS in_kev, count(*) FILTER (WHERE ransomware)::int AS ransomware,
  count(*) FILTER (WHERE has_exploit)::int AS with_exploit, max(cvss) AS cvss, max(epss) AS epss,
  coalesce((array_agg(id ORDER BY published DESC NULLS LAST, id DESC))[1:${latestCves}], '{}') AS latest`

const keyOf = ({ vendor, product }: ProductFilter): string => JSON.stringify([vendor, product])

export const productStoreLayer = Layer.effect(
  ProductStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const readFlaws = yield* flawReader
    const tallies = cache<ProductTally>("data", 2000)
    const products = cache<ReadonlyArray<Product>>("data", 200)
    const cpeNames = cache<ReadonlyArray<string>>("data", 50)
    const flaws = cache<ReadonlyArray<ProductFlaw>>("data", 200)

    return ProductStore.of({
      // `ransomware` is null for a CVE that KEV does not list. OFFSET 0 has each CVE looked up once.
      tally: (filter) =>
        tallies.get(
          keyOf(filter),
          onlyRow(
            sql<ProductTally>`
              SELECT ${sql.literal(tallyColumns)} FROM (
                SELECT f.*, (SELECT ransomware FROM kev WHERE cve_id = f.id),
                  EXISTS (SELECT 1 FROM exploit WHERE cve_id = f.id) AS has_exploit
                FROM cve_facet f WHERE ${filterClause(sql, filter)} OFFSET 0) AS matching`.unprepared,
          ),
        ),

      products: (filter) =>
        products.get(
          keyOf(filter),
          orUnavailable(sql<Product>`
            SELECT vendor, product FROM cve_product
            WHERE ${equalIfGiven(sql, "vendor", filter.vendor)} AND ${equalIfGiven(sql, "product", filter.product)}
            GROUP BY vendor, product ORDER BY count(*) DESC, vendor, product`),
        ),

      cpeNames: (filter) =>
        cpeNames.get(
          keyOf(filter),
          sql<{ cpe: string }>`
            SELECT DISTINCT unnest(cpes) COLLATE "C" AS cpe FROM cve_facet f JOIN cve_detail USING (id)
            WHERE ${filterClause(sql, filter)}`.unprepared.pipe(
            Effect.map((rows) => rows.map(({ cpe }) => cpe)),
            orUnavailable,
          ),
        ),

      flawsOf: (wanted) => {
        const byKey = new Map(wanted.map((product) => [productKey(product), product]))
        return flaws.getMany(wanted.map(productKey), (keys) => readFlaws(keys.flatMap((key) => byKey.get(key) ?? [])))
      },

      cpesOf: (ids) =>
        sql<{ id: string; cpes: ReadonlyArray<string> }>`SELECT id, cpes FROM cve_detail WHERE id = ANY(${ids})`.pipe(
          Effect.map((rows) => new Map(rows.map(({ id, cpes }) => [id, cpes.toSorted()]))),
          orUnavailable,
        ),
    })
  }),
)

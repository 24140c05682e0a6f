import { type AffectedProduct, productKey } from "@glacis/domain/intel/cve/affected"
import type { Product } from "@glacis/domain/intel/cve/cve"
import { spansOfRecords } from "@glacis/domain/intel/lifecycle/spans"
import type { ProductFlaw } from "@glacis/domain/intel/products/product-store"
import { Array as Arrays, Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { unpackDocument } from "../cve/write-cves.ts"

/** Records read in one statement, which the embedded engine cannot interrupt. */
const batchSize = 200

interface Row extends Omit<ProductFlaw, "spans"> {
  readonly document: Uint8Array
  readonly listed: ReadonlyArray<AffectedProduct>
}

/** Gives the flaws by `productKey`. A CVE that several of the products share is read once. */
export const flawReader = Effect.map(SqlClient.SqlClient, (sql) =>
  Effect.fnUntraced(function* (products: ReadonlyArray<Product>) {
    const cves = yield* sql<{ id: string; named: ReadonlyArray<Product> }>`
      SELECT f.id, jsonb_agg(wanted) AS named
      FROM unnest(${products.map(({ vendor }) => vendor)}::text[], ${products.map(({ product }) => product)}::text[])
        AS wanted (vendor, product)
      JOIN cve_product p USING (vendor, product) JOIN cve_facet f ON f.id = p.cve_id
      GROUP BY f.id ORDER BY f.published DESC NULLS LAST, f.id DESC`
    const keysOf = new Map(cves.map(({ id, named }) => [id, named.map(productKey)]))
    const flaws = new Map<string, Array<ProductFlaw>>()
    for (const ids of Arrays.chunksOf(keysOf.keys(), batchSize)) {
      const rows = yield* sql<Row>`
        SELECT id, f.severity IS NOT DISTINCT FROM 'CRITICAL' AS critical, f.cvss, f.epss,
          EXISTS (SELECT 1 FROM kev WHERE cve_id = id) AS in_kev, d.document, coalesce(l.affected, '[]') AS listed
        FROM unnest(${ids}::text[]) WITH ORDINALITY AS wanted (id, place)
        JOIN cve_facet f USING (id) JOIN cve_detail d USING (id) LEFT JOIN cve_list l USING (id) ORDER BY place`
      for (const { document, listed, ...cve } of rows) {
        const spans = spansOfRecords(unpackDocument(document), listed)
        for (const key of keysOf.get(cve.id) ?? []) {
          const known = flaws.get(key) ?? []
          known.push({ ...cve, spans: spans.get(key) ?? [{ kind: "unknown" }] })
          flaws.set(key, known)
        }
      }
    }
    return flaws
  }, orUnavailable),
)

import {
  type AdvisoryHeader,
  type ImportedAdvisory,
  type VendorAdvisory,
  VendorAdvisoryStore,
} from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { countOf, firstRow } from "../../database/rows.ts"
import { changeFinder } from "../../sync/changed.ts"

const toRow = (advisory: ImportedAdvisory) => {
  const { advisory_id: id, modified, patch_month, cve_ids } = advisory.header
  return { ...advisory, id, modified, patch_month, cve_ids }
}

export const vendorAdvisoryStoreLayer = Layer.effect(
  VendorAdvisoryStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const findChanged = yield* changeFinder("vendor_advisory")
    const newestFirst = sql`ORDER BY header->>'published' DESC, id`

    return VendorAdvisoryStore.of({
      save: Effect.fnUntraced(function* (advisories) {
        const rows = yield* findChanged(advisories.map(toRow))
        const statements = [
          sql`DELETE FROM vendor_advisory WHERE id = ANY(${rows.map(({ id }) => id)})`,
          sql`INSERT INTO vendor_advisory SELECT * FROM jsonb_populate_recordset(NULL::vendor_advisory, ${toJson(rows)})`,
        ]
        if (rows.length > 0) yield* sql.withTransaction(sql.batch(statements))
        return rows.length
      }, orUnavailable),
      find: (id) => firstRow(sql<VendorAdvisory>`SELECT header, flaws FROM vendor_advisory WHERE id = ${id}`),
      about: (cveId) =>
        orUnavailable(sql<VendorAdvisory>`
          SELECT header, (SELECT jsonb_agg(f) FROM jsonb_array_elements(flaws) f WHERE f->>'cve_id' = ${cveId}) AS flaws
          FROM vendor_advisory WHERE cve_ids @> ${[cveId]}::text[] ${newestFirst}`),
      ofMonth: (month, source, limit) =>
        sql<{ header: AdvisoryHeader }>`
          SELECT header FROM vendor_advisory WHERE patch_month = ${month} AND source = coalesce(${source ?? null}, source)
          ${newestFirst} LIMIT ${limit}`.pipe(
          Effect.map((rows) => rows.map(({ header }) => header)),
          orUnavailable,
        ),
      listings: (source) =>
        sql<{
          listing: string
        }>`SELECT listing FROM vendor_advisory WHERE source = ${source} AND listing IS NOT NULL`.pipe(
          Effect.map((rows) => new Set(rows.map(({ listing }) => listing))),
          orUnavailable,
        ),
      count: (source) => countOf(sql`SELECT count(*) FROM vendor_advisory WHERE source = ${source}`),
    })
  }),
)

import type { ImportedCve } from "@glacis/domain/intel/cve/cve"
import { type CveFacts, mergeCve } from "@glacis/domain/intel/cve/listed-cve"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { newestById } from "../../sync/newest.ts"
import { cveWriter, packDocument, type StoredCve } from "./write-cves.ts"

type PackedCve = Omit<ImportedCve, "document"> & Pick<StoredCve, "document">

/** Saves NVD's records, with their gaps filled from the CVE List. */
export const cveSaver = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { merging, write } = yield* cveWriter

  const mergeAndWrite = Effect.fnUntraced(function* (records: ReadonlyArray<PackedCve>) {
    const rows = yield* sql<{
      facts: CveFacts
    }>`SELECT facts FROM cve_list WHERE id = ANY(${records.map(({ id }) => id)})`
    const listed = new Map(rows.map(({ facts }) => [facts.id, facts]))
    const merged = records.map(({ document, ...nvd }) => ({
      ...mergeCve(nvd, listed.get(nvd.id) ?? nvd),
      document,
    }))
    yield* write(merged)
    if (listed.size === 0) return
    const fills = merged.map(({ facts, filled }) => ({ id: facts.id, filled }))
    yield* sql`
      UPDATE cve_list l SET filled = f.filled FROM jsonb_to_recordset(${toJson(fills)}) AS f (id text, filled text[])
      WHERE l.id = ANY(${[...listed.keys()]}) AND l.id = f.id`
  })

  return Effect.fnUntraced(function* (batch: ReadonlyArray<ImportedCve>) {
    const stored = yield* sql<{ id: string; modified: Date }>`
      SELECT id, modified FROM cve c WHERE id = ANY(${batch.map(({ id }) => id)})
        AND NOT EXISTS (SELECT 1 FROM cve_list l WHERE l.id = c.id AND l.filled IS NULL)`
    const storedAt = new Map(stored.map(({ id, modified }) => [id, modified.toISOString()]))
    const changed = newestById(batch).filter(({ id, modified }) => modified > (storedAt.get(id) ?? ""))
    // Packed before the transaction, which the embedded engine's other callers wait for.
    const packed = changed.map((cve) => ({ ...cve, document: packDocument(cve.document) }))
    if (changed.length > 0) yield* merging(mergeAndWrite(packed))
    return changed.length
  }, orUnavailable)
})

import { isDeepStrictEqual } from "node:util"
import { attributionsOf } from "@glacis/domain/intel/cve/attribution/ai-attribution"
import { type CveFacts, type ListedCve, type MergedCve, mergeCve, nvdPartOf } from "@glacis/domain/intel/cve/listed-cve"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { changeFinder } from "../../sync/changed.ts"
import { cveWriter, packDocument, type StoredCve } from "./write-cves.ts"

type Row = Omit<CveFacts, "published" | "modified"> &
  Omit<MergedCve & StoredCve, "facts"> & { readonly published: Date | null; readonly modified: Date | null }

const toStored = ({ filled, document, published, modified, ...rest }: Row): MergedCve & StoredCve => ({
  facts: { ...rest, published: published?.toISOString() ?? null, modified: modified?.toISOString() ?? null },
  filled,
  document,
})

/** Saves the CVE List's records, and merges each with what NVD has said. */
export const listedCveSaver = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { merging, write } = yield* cveWriter
  const findChanged = yield* changeFinder("cve_list")
  const noDocument = packDocument(null)

  const mergeAndWrite = Effect.fnUntraced(function* (records: ReadonlyArray<ListedCve & { readonly digest: string }>) {
    const ids = records.map(({ facts }) => facts.id)
    const rows = yield* sql<Row>`
      SELECT c.id, c.description, c.published, c.modified, c.status, c.severity, c.cvss, c.cvss_vector, c.cvss_version,
        c.cwe_ids, d.reference_urls AS "references", d.products, d.cpes, d.document,
        CASE WHEN l.id IS NULL THEN '{}' ELSE l.filled END AS filled
      FROM unnest(${ids}::text[]) AS wanted
      JOIN cve c ON c.id = wanted JOIN cve_detail d ON d.id = wanted LEFT JOIN cve_list l ON l.id = wanted`
    const stored = new Map(rows.map((row) => [row.id, toStored(row)]))
    const merged = records.map((record) => {
      const before = stored.get(record.facts.id)
      const { facts, filled } = mergeCve(before && nvdPartOf(before), record.facts)
      const isNew = !isDeepStrictEqual(facts, before?.facts)
      return { record, facts, filled, isNew, document: before?.document ?? noDocument }
    })
    const listRows = merged.map(({ record, filled }) => ({
      ...record,
      id: record.facts.id,
      modified: record.facts.modified,
      filled,
      credits_ai: attributionsOf(record.credits).length > 0,
      discovered_on: record.discoveredOn,
    }))
    yield* sql`DELETE FROM cve_list WHERE id = ANY(${ids})`
    yield* sql`INSERT INTO cve_list SELECT * FROM jsonb_populate_recordset(NULL::cve_list, ${toJson(listRows)})`
    const rewritten = merged.filter(({ isNew }) => isNew)
    if (rewritten.length > 0) yield* write(rewritten)
  })

  return Effect.fnUntraced(function* (batch: ReadonlyArray<ListedCve>) {
    const changed = yield* findChanged(
      batch.map((record) => ({ ...record, id: record.facts.id, modified: record.facts.modified ?? "" })),
    )
    if (changed.length > 0) yield* merging(mergeAndWrite(changed))
    return changed.length
  }, orUnavailable)
})

import { deflateRawSync, inflateRawSync } from "node:zlib"
import type { CveFacts } from "@glacis/domain/intel/cve/listed-cve"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { toJson } from "../../database/json.ts"
import { Revisions } from "../../database/revisions.ts"

export const packDocument = (document: unknown): Uint8Array => deflateRawSync(JSON.stringify(document), { level: 3 })

export const documentText = (packed: Uint8Array): string => inflateRawSync(packed).toString()

export const unpackDocument = (packed: Uint8Array): unknown => JSON.parse(documentText(packed))

export interface StoredCve {
  readonly facts: CveFacts
  /** NVD's record, or `null` while it has none, packed. */
  readonly document: Uint8Array
}

const cveRow = ({ facts }: StoredCve) => ({
  id: facts.id,
  description: facts.description,
  published: facts.published,
  modified: facts.modified,
  status: facts.status,
  severity: facts.severity,
  cvss: facts.cvss,
  cvss_vector: facts.cvssVector,
  cvss_version: facts.cvssVersion,
  cwe_ids: facts.cweIds,
})

const detailRow = ({ facts: { id, references, products, cpes }, document }: StoredCve) => ({
  id,
  reference_urls: references,
  products,
  cpes,
  document: `\\x${Buffer.from(document).toString("hex")}`,
})

const mergeLock = 0x63766573

/** The one way into `cve` and `cve_detail`, which hold NVD's records and the CVE List's merged. */
export const cveWriter = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions
  return {
    /** Takes a lock, because NVD and the CVE List may sync at once and each reads what the other wrote. */
    merging: <A, E>(work: Effect.Effect<A, E>) =>
      changing("data", Effect.andThen(sql`SELECT 1 FROM pg_advisory_xact_lock(${mergeLock})`, work)),
    write: (cves: ReadonlyArray<StoredCve>) => {
      const ids = cves.map(({ facts }) => facts.id)
      return sql.batch([
        sql`DELETE FROM cve WHERE id = ANY(${ids})`,
        sql`DELETE FROM cve_detail WHERE id = ANY(${ids})`,
        sql`INSERT INTO cve SELECT * FROM jsonb_populate_recordset(NULL::cve, ${toJson(cves.map(cveRow))})`,
        sql`INSERT INTO cve_detail
            SELECT * FROM jsonb_populate_recordset(NULL::cve_detail, ${toJson(cves.map(detailRow))})`,
        sql`SELECT 1 FROM index_cves(${ids}::text[])`,
      ])
    },
  }
})

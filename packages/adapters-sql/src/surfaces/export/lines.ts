import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { Dataset } from "@glacis/domain/surfaces/export/dataset"
import { Effect, Stream } from "effect"
import type { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { instant } from "../../database/instant.ts"
import { documentText } from "../../intel/cve/write-cves.ts"

/** A table, as lines. The database writes their JSON, which then passes through unparsed. */
interface Part {
  readonly table: string
  /** Its primary key. */
  readonly key: ReadonlyArray<string>
  readonly pageSize: number
  /** The fields of a line, from the row `t`. `sources` comes first. */
  readonly fields: string
  readonly where?: string
  /** An expression for NVD's packed record, which becomes the last field. */
  readonly nvdRecord?: string
}

const fromRecord = (...names: ReadonlyArray<string>): string =>
  names.map((name) => `record -> '${name}' AS ${name.replace(/[A-Z]/g, "_$&").toLowerCase()}`).join(", ")

const listedCve = `
  SELECT row_to_json(listed) FROM cve_list l,
    jsonb_to_record(facts) AS f (description jsonb, published jsonb, modified jsonb, status jsonb, severity jsonb,
      cvss jsonb, "cvssVector" jsonb, "cvssVersion" jsonb, "cweIds" jsonb, "references" jsonb, products jsonb, cpes jsonb),
    LATERAL (SELECT description, published, f.modified, status, severity, cvss, "cvssVector" AS cvss_vector,
      "cvssVersion" AS cvss_version, "cweIds" AS cwe_ids, "references", products, cpes, affected, credits, discovered_on,
      CASE WHEN jsonb_typeof(ssvc) = 'object' THEN json_build_object(
        'exploitation', ssvc -> 'exploitation', 'automatable', ssvc -> 'automatable',
        'technical_impact', ssvc -> 'technicalImpact', 'decided_at', ssvc -> 'decidedAt') END AS ssvc) listed
  WHERE l.id = t.id`

const cves: Part = {
  table: "cve",
  key: ["id"],
  pageSize: 200,
  fields: `
    coalesce((SELECT CASE WHEN filled IS NULL THEN '{cvelist}' ELSE '{nvd,cvelist}' END FROM cve_list WHERE id = t.id),
      '{nvd}')::text[] AS sources,
    id AS cve_id, description, ${instant("published")} AS published, ${instant("modified")} AS modified, status,
    severity, cvss, cvss_vector, cvss_version, cwe_ids, (${listedCve}) AS cve_list`,
  nvdRecord: "(SELECT document FROM cve_detail WHERE id = t.id)",
}

const kev: Part = {
  table: "kev",
  key: ["cve_id"],
  pageSize: 2000,
  fields: `ARRAY['kev'] AS sources, cve_id, vendor, product, name, description, required_action, added_on, due_on,
    ransomware, cwe_ids`,
}

const epss: Part = {
  table: "epss",
  key: ["cve_id"],
  pageSize: 5000,
  fields: "ARRAY['epss'] AS sources, cve_id, score, percentile",
}

const actors: Part = {
  table: "threat_actor",
  key: ["source", "id"],
  pageSize: 1000,
  fields: `ARRAY[source] AS sources, id, modified,
    ${fromRecord("name", "kind", "aliases", "country", "description", "cveIds", "references")}`,
}

const exploits: Part = {
  table: "exploit",
  key: ["source", "id"],
  pageSize: 2000,
  fields: `ARRAY[source] AS sources, id, modified, cve_id, published_on,
    ${fromRecord("title", "url", "maturity", "stars", "forks")}`,
}

const sightings: Part = {
  table: "sighting",
  key: ["cve_id", "id"],
  pageSize: 5000,
  fields: "ARRAY['sightings'] AS sources, id, cve_id, seen_on, type, honeypot",
}

const advisories: Part = {
  table: "advisory",
  key: ["id"],
  pageSize: 200,
  where: "ecosystems <> '{}'",
  fields: `ARRAY(SELECT 'osv-' || lower(name COLLATE "C") FROM unnest(ecosystems) AS name ORDER BY 1) AS sources, id,
    ${instant("modified")} AS modified,
    coalesce((SELECT bool_or(malware) FROM advisory_package WHERE advisory_id = t.id), false) AS malware,
    (SELECT document FROM advisory_document WHERE id = t.id) AS osv`,
}

const parts: Readonly<Record<Dataset, ReadonlyArray<Part>>> = {
  cve_core: [cves],
  kev: [kev],
  epss: [epss],
  ransomware: [actors],
  exploitation_evidence: [exploits, sightings],
  library_intel: [advisories],
}

interface Row {
  readonly key: ReadonlyArray<string>
  readonly line: string
  readonly nvd: Uint8Array | null
}

const lineOf = ({ line, nvd }: Row): string =>
  nvd === null ? line : `${line.slice(0, -1)},"nvd":${documentText(nvd)}}`

const pagesOfPart = (sql: SqlClient.SqlClient, { table, key, pageSize, fields, where, nvdRecord }: Part) => {
  const statement = `
    SELECT ARRAY[${key}] AS key, (SELECT row_to_json(line)::text FROM (SELECT ${fields}) line) AS line,
      ${nvdRecord ?? "NULL::bytea"} AS nvd
    FROM (SELECT * FROM ${table} WHERE (${key}) > (${key.map((_, index) => `$${index + 1}`)}) AND ${where ?? true}
          ORDER BY ${key} LIMIT ${pageSize}) t
    ORDER BY ${key.map((column) => `t.${column}`)}`
  const beforeAll: Row["key"] = key.map(() => "")
  return Stream.unfold(beforeAll, (after) =>
    Effect.map(orUnavailable(sql.unsafe<Row>(statement, after)), (rows) => {
      const last = rows.at(-1)
      return last && ([rows.map(lineOf), last.key] as const)
    }),
  )
}

/** A dataset's lines in the order of their keys, in pages that each take one short statement. */
export const pagesOf = (
  sql: SqlClient.SqlClient,
  dataset: Dataset,
): Stream.Stream<ReadonlyArray<string>, Unavailable> =>
  Stream.flatMap(Stream.fromIterable(parts[dataset]), (part) => pagesOfPart(sql, part))

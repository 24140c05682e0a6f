import { compileAnalysis } from "@glacis/domain/intel/weakness/analysis/compile-analysis"
import { indexCwes } from "@glacis/domain/intel/weakness/cwe-index"
import type { CountedCve } from "@glacis/domain/intel/weakness/statistics"
import { indexTechniques } from "@glacis/domain/intel/weakness/techniques/technique-index"
import { type DocumentName, type WeaknessDocuments, WeaknessStore } from "@glacis/domain/intel/weakness/weakness-store"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { type RevisionCache, Revisions } from "../../database/revisions.ts"
import { firstRow } from "../../database/rows.ts"
import { knownCves, type Slice } from "./known-cves.ts"

export const weaknessStoreLayer = Layer.effect(
  WeaknessStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const { slices, within, described } = yield* knownCves
    const caches: { readonly [Name in DocumentName]: RevisionCache<WeaknessDocuments[Name] | undefined> } = {
      cwe: cache("weakness", 1),
      capec: cache("weakness", 1),
      attack: cache("weakness", 1),
      mappings: cache("weakness", 1),
      statistics: cache("weakness", 1),
      exploited: cache("weakness", 1),
      techniqueModel: cache("weakness", 1),
      firstThreatCounts: cache("weakness", 1),
    }

    const load = <Name extends DocumentName>(name: Name) =>
      firstRow(sql<{ document: WeaknessDocuments[Name] }>`SELECT document FROM weakness_document WHERE name = ${name}`)

    // A CVE that only honeypots have met has a row too, unless it has been rejected.
    // The large tables are read by key: the planner cannot tell a slice's size, and its joins took a second each.
    const cvesIn = (slice: Slice) => sql<CountedCve>`
      WITH honeypot AS (
        SELECT cve_id AS id, min(seen_on)::text AS first_on FROM sighting
        WHERE honeypot AND ${within("cve_id", slice)} GROUP BY cve_id
      )
      SELECT one.id, coalesce(one.cwe_ids, '{}') AS all_cwe_ids,
        CASE WHEN c.status <> 'Rejected' AND (l.id IS NULL OR 'weaknesses' <> ALL (l.filled))
          THEN c.cwe_ids ELSE '{}' END AS nvd_cwe_ids,
        (c.published AT TIME ZONE 'UTC')::date::text AS published_on, c.severity, c.cvss,
        (SELECT score FROM epss WHERE cve_id = one.id) AS epss,
        coalesce((SELECT products FROM cve_detail WHERE id = one.id), '[]') AS products, k.added_on::text AS kev_added_on,
        coalesce(k.ransomware, false) AS ransomware, one.first_on AS first_honeypot_on,
        (SELECT jsonb_build_object(
           'metasploit', count(*) FILTER (WHERE source = 'metasploit'),
           'nuclei', count(*) FILTER (WHERE source = 'nuclei'),
           'exploitdb', count(*) FILTER (WHERE source = 'exploitdb'),
           'pocInGithub', count(*) FILTER (WHERE source = 'poc-in-github'),
           'verified', count(*) FILTER (WHERE source = 'exploitdb' AND record ->> 'maturity' = 'verified'))
         FROM exploit WHERE cve_id = one.id GROUP BY cve_id) AS exploits
      FROM (
        SELECT id, cwe_ids, first_on FROM (${described((column) => within(column, slice))}) known
        FULL JOIN honeypot USING (id)
      ) one
      LEFT JOIN LATERAL (SELECT * FROM cve WHERE id = one.id LIMIT 1) c ON true
      LEFT JOIN cve_list l ON l.id = one.id LEFT JOIN kev k ON k.cve_id = one.id
      WHERE one.cwe_ids IS NOT NULL OR c.id IS NULL`

    const read = <Name extends DocumentName>(name: Name) =>
      caches[name].get(
        name,
        Effect.map(load(name), (row) => row?.document),
      )

    const derived = <Value>(derive: Effect.Effect<Value, Unavailable>) => cache<Value>("weakness", 1).get("", derive)

    const cweIndex = derived(Effect.map(read("cwe"), (catalogue) => catalogue && indexCwes(catalogue)))

    return WeaknessStore.of({
      read,
      cweIndex,
      techniqueIndex: derived(Effect.map(read("attack"), (matrices) => matrices && indexTechniques(matrices))),
      analysis: derived(
        Effect.zipWith(
          cweIndex,
          read("statistics"),
          (index, statistics) => index && statistics && compileAnalysis({ index, statistics }),
        ),
      ),
      write: (name, document) =>
        changing(
          "weakness",
          sql`INSERT INTO weakness_document AS stored VALUES (${name}, ${toJson(document)})
              ON CONFLICT (name) DO UPDATE SET document = excluded.document WHERE stored.document <> excluded.document
              RETURNING 1`,
        ).pipe(Effect.map((rows) => rows.length > 0)),
      cves: Stream.flatMap(slices, (slice) => Stream.fromIterableEffect(orUnavailable(cvesIn(slice)))),
    })
  }),
)

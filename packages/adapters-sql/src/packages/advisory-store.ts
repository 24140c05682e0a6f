import type { PackageAdvisory } from "@glacis/domain/packages/advisories/advisory"
import { AdvisoryStore, type OwnRecord } from "@glacis/domain/packages/advisories/advisory-store"
import { compileDossier, type PackageDossier } from "@glacis/domain/packages/advisories/assess"
import type { CveSignals } from "@glacis/domain/packages/advisories/finding"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { keyList } from "../database/key-list.ts"
import { Revisions } from "../database/revisions.ts"
import { countOf, firstRow } from "../database/rows.ts"
import { advisorySaver } from "./save-advisories.ts"

interface DossierRow {
  readonly key: string
  readonly ecosystem: Ecosystem
  readonly advisories: ReadonlyArray<PackageAdvisory>
}

const stampsPerPage = 10_000

export const advisoryStoreLayer = Layer.effect(
  AdvisoryStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const dossiers = cache<PackageDossier>("data", 50_000)
    const emptiness = cache<boolean>("data", 1)

    const trace = sql.literal(`coalesce((
      SELECT jsonb_build_object('trace', jsonb_build_object('campaign', campaign, 'indicators', indicators))
      FROM report_trace t WHERE (t.ecosystem, t.name, t.advisory_id) = (p.ecosystem, p.name, p.advisory_id)), '{}')`)

    // A key is the ecosystem, a space and the name.
    const loadDossiers = Effect.fnUntraced(function* (keys: ReadonlyArray<string>) {
      const rows = yield* sql<DossierRow>`
        SELECT key, split_part(key, ' ', 1) AS ecosystem, advisories FROM unnest(${keyList(sql, keys)}) AS key,
        LATERAL (SELECT jsonb_agg(CASE WHEN malware THEN advisory || ${trace} ELSE advisory END ORDER BY advisory_id) AS advisories
                 FROM advisory_package p
                 WHERE ecosystem = split_part(key, ' ', 1) AND name = substr(key, strpos(key, ' ') + 1)) AS found
        WHERE advisories IS NOT NULL`
      // A proxy asks for one name at a time, and most names have no advisory.
      if (rows.length === 0) return new Map<string, PackageDossier>()
      const ids = new Set(rows.flatMap((row) => row.advisories.flatMap(({ id, aliases }) => [id, ...aliases])))
      const cveIds = [...ids].filter((id) => id.startsWith("CVE-"))
      const cves = yield* sql<CveSignals & { id: string }>`
        SELECT wanted AS id, (SELECT cvss FROM cve WHERE id = wanted),
          (SELECT score FROM epss WHERE cve_id = wanted) AS epss,
          since IS NOT NULL AS exploited, to_char(since, 'YYYY-MM-DD') AS exploited_since
        FROM unnest(${keyList(sql, cveIds)}) AS wanted,
        LATERAL (SELECT min(day) AS since FROM (
          SELECT added_on AS day FROM kev WHERE cve_id = wanted
          UNION ALL SELECT seen_on FROM sighting WHERE cve_id = wanted AND honeypot) AS days) AS exploitation`
      const signals = new Map(cves.map((cve) => [cve.id, cve]))
      return new Map(rows.map((row) => [row.key, compileDossier(row.ecosystem, row.advisories, signals)]))
    }, orUnavailable)

    return AdvisoryStore.of({
      dossiers: (keys) =>
        dossiers.getMany(
          keys.map(({ ecosystem, name }) => `${ecosystem ?? "unknown"} ${name}`),
          loadDossiers,
        ),

      documents: (ids) =>
        sql<{ document: unknown }>`
          SELECT document FROM advisory_document WHERE id = ANY(${ids}) ORDER BY id`.withoutTransform.pipe(
          Effect.map((rows) => rows.map(({ document }) => document)),
          orUnavailable,
        ),

      isEmpty: emptiness.get(
        "all",
        Effect.map(firstRow(sql`SELECT 1 FROM advisory LIMIT 1`), (row) => row === undefined),
      ),

      save: yield* advisorySaver,

      modifiedTimes: Effect.fnUntraced(function* (ecosystem) {
        const times = new Map<string, number>()
        for (let after: string | undefined = ""; after !== undefined; ) {
          const page: ReadonlyArray<{ id: string; modified: Date }> = yield* sql<{ id: string; modified: Date }>`
            SELECT id, modified FROM advisory WHERE id > ${after} AND ${ecosystem} = ANY(ecosystems) AND NOT own
            ORDER BY id LIMIT ${stampsPerPage}`
          for (const { id, modified } of page) times.set(id, modified.getTime())
          after = page[stampsPerPage - 1]?.id
        }
        return times
      }, orUnavailable),

      remove: (ecosystem, ids) =>
        changing(
          "data",
          Effect.asVoid(
            sql.batch([
              sql`UPDATE advisory SET ecosystems = array_remove(ecosystems, ${ecosystem}), digest = ''
                  WHERE id = ANY(${ids})`,
              sql`DELETE FROM advisory_package WHERE ecosystem = ${ecosystem} AND advisory_id = ANY(${ids})`,
            ]),
          ),
        ),

      ownRecords: sql<Omit<OwnRecord, "modified"> & { modified: Date }>`
        SELECT id, modified, ecosystems,
          ARRAY(SELECT name::text FROM advisory_package WHERE advisory_id = id ORDER BY name) AS packages
        FROM advisory WHERE own AND ecosystems <> '{}' ORDER BY id`.pipe(
        Effect.map((rows) => rows.map((row) => ({ ...row, modified: row.modified.toISOString() }))),
        orUnavailable,
      ),

      ownCounts: sql<{ ecosystem: Ecosystem; count: number }>`
        SELECT ecosystem, count(*)::int FROM advisory, unnest(ecosystems) AS ecosystem WHERE own GROUP BY 1`.pipe(
        Effect.map((rows) => new Map(rows.map(({ ecosystem, count }) => [ecosystem, count]))),
        orUnavailable,
      ),

      adopt: (ids) => Effect.asVoid(orUnavailable(sql`UPDATE advisory SET own = true WHERE id = ANY(${ids})`)),

      count: (ecosystem) => countOf(sql`SELECT count(*) FROM advisory WHERE ${ecosystem} = ANY(ecosystems)`),
    })
  }),
)

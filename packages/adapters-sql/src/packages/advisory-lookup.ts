import type { PackageAdvisory } from "@glacis/domain/packages/advisories/advisory"
import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { compileDossier, type PackageDossier } from "@glacis/domain/packages/advisories/assess"
import { signalsOf } from "@glacis/domain/packages/advisories/cve-signals"
import type { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { keyList } from "../database/key-list.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"
import { cveSignalsOf } from "./cve-signals.ts"

interface DossierRow {
  readonly key: string
  readonly ecosystem: Ecosystem
  readonly advisories: ReadonlyArray<PackageAdvisory>
}

/** The `PackageAdvisory` of a row of `advisory_package p`. */
export const tracedAdvisory = (sql: SqlClient.SqlClient) =>
  sql.literal(`CASE WHEN malware THEN advisory || coalesce((
    SELECT jsonb_build_object('trace', jsonb_build_object('campaign', campaign, 'indicators', indicators))
    FROM report_trace t WHERE (t.ecosystem, t.name, t.advisory_id) = (p.ecosystem, p.name, p.advisory_id)), '{}')
    ELSE advisory END`)

export const advisoryLookupLayer = Layer.effect(
  AdvisoryLookup,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const dossiers = cache<PackageDossier>("data", 50_000)
    const emptiness = cache<boolean>("data", 1)

    // A key is the ecosystem, a space and the name.
    const loadDossiers = Effect.fnUntraced(function* (keys: ReadonlyArray<string>) {
      const rows = yield* sql<DossierRow>`
        SELECT key, split_part(key, ' ', 1) AS ecosystem, advisories FROM unnest(${keyList(sql, keys)}) AS key,
        LATERAL (SELECT jsonb_agg(${tracedAdvisory(sql)} ORDER BY advisory_id) AS advisories
                 FROM advisory_package p
                 WHERE ecosystem = split_part(key, ' ', 1) AND name = substr(key, strpos(key, ' ') + 1)) AS found
        WHERE advisories IS NOT NULL`
      // A proxy asks for one name at a time, and most names have no advisory.
      if (rows.length === 0) return new Map<string, PackageDossier>()
      const ids = new Set(rows.flatMap((row) => row.advisories.flatMap(({ id, aliases }) => [id, ...aliases])))
      const cveIds = [...ids].filter((id) => id.startsWith("CVE-"))
      const cves = yield* cveSignalsOf(sql, cveIds)
      const signals = new Map(cves.map((cve) => [cve.id, signalsOf(cve)]))
      return new Map(rows.map((row) => [row.key, compileDossier(row.ecosystem, row.advisories, signals)]))
    }, orUnavailable)

    return AdvisoryLookup.of({
      dossiers: (keys) =>
        dossiers.getMany(
          keys.map(({ ecosystem, name }) => `${ecosystem ?? "unknown"} ${name}`),
          loadDossiers,
        ),

      isEmpty: emptiness.get(
        "all",
        Effect.map(firstRow(sql`SELECT 1 FROM advisory LIMIT 1`), (row) => row === undefined),
      ),
    })
  }),
)

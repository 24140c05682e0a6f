import {
  type MalwareDecision,
  type OwnVerdicts,
  type StoredScan,
  VerdictStore,
} from "@glacis/domain/research/verdict-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { instant } from "../database/instant.ts"
import { toJson } from "../database/json.ts"
import { listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"

const scanColumns = `ecosystem, name, version, org_id AS "orgId", scan_id AS "scanId",
  ${instant("scanned_at")} AS "scannedAt", result, indicators, review`

const decisionColumns = `ecosystem, name, version, verdict, reason, known_reports AS "knownReports",
  ${instant("decided_at")} AS "decidedAt"`

const keyOf = ({ ecosystem, name }: { readonly ecosystem: string | undefined; readonly name: string }): string =>
  `${ecosystem} ${name}`

export const verdictStoreLayer = Layer.effect(
  VerdictStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const verdicts = cache<OwnVerdicts>("verdicts", 2000)
    const judged = cache<ReadonlySet<string>>("verdicts", 1)
    const scans = listing<StoredScan>(sql, {
      columns: scanColumns,
      from: "release_scan s",
      order: "review IS NOT NULL, scanned_at DESC, scan_id",
    })

    const decisions = listing<MalwareDecision>(sql, {
      columns: decisionColumns,
      from: "malware_decision",
      order: "decided_at DESC, ecosystem, name, version",
    })

    /** Few packages have a verdict of this instance's own, so most lookups end at this set. */
    const loadJudged = sql<{ ecosystem: string; name: string }>`
      SELECT ecosystem, name FROM release_scan UNION SELECT ecosystem, name FROM malware_decision`.pipe(
      Effect.map((rows) => new Set(rows.map(keyOf))),
      orUnavailable,
    )

    const load = Effect.fnUntraced(function* (keys: ReadonlyArray<string>) {
      const wanted = sql`(ecosystem, name) IN (
        SELECT split_part(key, ' ', 1), substr(key, strpos(key, ' ') + 1) FROM unnest(${keys}::text[]) AS key)`
      const scanned = yield* sql<StoredScan>`SELECT ${sql.literal(scanColumns)} FROM release_scan WHERE ${wanted}`
        .withoutTransform
      const decided = yield* sql<MalwareDecision>`
        SELECT ${sql.literal(decisionColumns)} FROM malware_decision WHERE ${wanted} ORDER BY decided_at DESC`
        .withoutTransform
      const of = <Row extends StoredScan | MalwareDecision>(key: string, rows: ReadonlyArray<Row>) =>
        rows.filter((row) => keyOf(row) === key)
      return new Map(keys.map((key) => [key, { scans: of(key, scanned), decisions: of(key, decided) }]))
    }, orUnavailable)

    const loadIndicators = sql<{ value: string }>`
      SELECT DISTINCT jsonb_path_query(document, 'lax $.database_specific.iocs.*[*]') #>> '{}' AS value
      FROM advisory_document WHERE document->'database_specific' ? 'iocs' AND NOT document ? 'withdrawn'`.pipe(
      Effect.map((rows) => new Set(rows.map(({ value }) => value))),
      orUnavailable,
    )

    const privateSuspectsOf = (orgId: string) =>
      sql`org_id = ${orgId} AND (result->>'verdict' = 'SUSPECT' OR review IS NOT NULL)`

    return VerdictStore.of({
      find: Effect.fnUntraced(function* (packages) {
        const present = yield* judged.get("all", loadJudged)
        const keys = present.size === 0 ? [] : packages.map(keyOf)
        const wanted = keys.filter((key) => present.has(key))
        const found = yield* verdicts.getMany(wanted, load)
        const byKey = new Map(wanted.map((key, index) => [key, found[index]]))
        return packages.map((_, index) => byKey.get(keys[index] ?? ""))
      }),

      saveScan: ({ ecosystem, name, version, orgId, scanId, scannedAt, result, indicators }) =>
        changing(
          "verdicts",
          Effect.asVoid(sql`
            INSERT INTO release_scan
            VALUES (${ecosystem}, ${name}, ${version}, ${orgId}, ${scanId}, ${scannedAt}, ${toJson(result)}, ${toJson(indicators)})
            ON CONFLICT (ecosystem, name, version, org_id) DO UPDATE SET scan_id = excluded.scan_id,
              scanned_at = excluded.scanned_at, result = excluded.result, indicators = excluded.indicators,
              review = CASE WHEN release_scan.review->>'verdict' = 'MALICIOUS'
                OR release_scan.result->'signals' = excluded.result->'signals' THEN release_scan.review END`),
        ),

      saveDecision: ({ ecosystem, name, version, verdict, reason, knownReports, decidedAt }) =>
        changing(
          "verdicts",
          Effect.asVoid(sql`
            INSERT INTO malware_decision VALUES (${ecosystem}, ${name}, ${version}, ${verdict}, ${reason}, ${knownReports}, ${decidedAt})
            ON CONFLICT (ecosystem, name, version) DO UPDATE SET verdict = excluded.verdict, reason = excluded.reason,
              known_reports = excluded.known_reports, decided_at = excluded.decided_at`),
        ),

      removeDecision: ({ ecosystem, name, version }) =>
        changing(
          "verdicts",
          sql`DELETE FROM malware_decision WHERE (ecosystem, name, version) = (${ecosystem}, ${name}, ${version}) RETURNING 1`,
        ).pipe(Effect.map((rows) => rows.length > 0)),

      decisions: (page) => decisions.page(sql`true`, page),

      suspects: (page) =>
        scans.page(
          sql`result->>'verdict' = 'SUSPECT' AND org_id IS NULL AND NOT EXISTS (
            SELECT 1 FROM malware_decision d WHERE (d.ecosystem, d.name, d.version) = (s.ecosystem, s.name, s.version))`,
          page,
        ),

      privateSuspects: (orgId, page) => scans.page(privateSuspectsOf(orgId), page),

      saveReview: (orgId, scanId, review) =>
        changing(
          "verdicts",
          sql<StoredScan>`
            UPDATE release_scan SET review = ${review && toJson(review)}
            WHERE scan_id = ${scanId} AND ${privateSuspectsOf(orgId)} RETURNING ${sql.literal(scanColumns)}`
            .withoutTransform,
        ).pipe(Effect.map(([scan]) => scan)),

      knownIndicators: cache<ReadonlySet<string>>("data", 1).get("all", loadIndicators),
    })
  }),
)

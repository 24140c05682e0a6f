import type { AllowlistWriter } from "@glacis/domain/firewall/allowlist/allowlist-store"
import type { EntryDraft, ScopeKey, StoredEntry } from "@glacis/domain/firewall/allowlist/entry"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Clock, Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf, firstRow } from "../../database/rows.ts"
import { lockPolicy } from "../../policy/lock-policy.ts"
import { acceptedColumn, entryColumns } from "./entry-columns.ts"

export const makeWriting = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { changing } = yield* Revisions

  const writerOf = (orgId: string, now: Date, touch: (scope: ScopeKey) => void): AllowlistWriter => ({
    count: ({ scope, scope_ref }) =>
      countOf(sql<{ count: bigint }>`
        SELECT count(*) FROM allowlist_entry
        WHERE org_id = ${orgId} AND scope = ${scope} AND coalesce(scope_ref, '') = ${scope_ref ?? ""}
          AND (expires_at IS NULL OR expires_at > ${now})`),

    insert: (entries, userId) => {
      const rows = entries.map(({ malicious_override_ack, ...entry }) => {
        const acknowledgement = malicious_override_ack && { malicious_ack_by: userId, malicious_ack_at: now }
        return { ...entry, ...acknowledgement, org_id: orgId, created_by: userId, created_at: now }
      })
      const columns = sql.literal(`org_id, package_name, version, ecosystem, target_kind, scope, scope_ref, verdict,
        overridable, expires_at, malicious_ack_by, malicious_ack_at, created_by, created_at, reason, origin, accepted`)
      return sql<StoredEntry>`
        WITH stored AS (
          INSERT INTO allowlist_entry (${columns})
          SELECT ${columns} FROM jsonb_populate_recordset(NULL::allowlist_entry, ${toJson(rows)})
          WITH ORDINALITY ORDER BY ordinality RETURNING *)
        SELECT ${sql.literal(entryColumns)} FROM stored ORDER BY position`.withoutTransform.pipe(
        sql.withTransaction,
        Effect.mapError((cause) => new Unavailable({ detail: "The database could not store the entry", cause })),
        Effect.tap((stored) => Effect.sync(() => stored.forEach(touch))),
      )
    },

    named: (names) =>
      orUnavailable(
        sql<EntryDraft>`
          SELECT ${sql.literal(entryColumns)}, ${sql.literal(acceptedColumn)} FROM allowlist_entry
          WHERE org_id = ${orgId} AND translate(lower(package_name), '-_./:', '') IN (
            SELECT translate(lower(jsonb_array_elements_text(${toJson(names)})), '-_./:', ''))`.withoutTransform,
      ),

    remove: Effect.fnUntraced(function* (entryId, userId, reason) {
      const removed = yield* firstRow(
        sql<ScopeKey>`
          DELETE FROM allowlist_entry WHERE org_id = ${orgId} AND entry_id = ${entryId}
          RETURNING scope, scope_ref`.withoutTransform,
      )
      if (removed === undefined) return false
      touch(removed)
      for (const requests of ["exception_request", "approval"]) {
        yield* orUnavailable(sql`
          UPDATE ${sql(requests)} SET revoked_by = ${userId}, revoked_at = ${now}, revocation_reason = ${reason}
          WHERE entry_id = ${entryId}`)
      }
      return true
    }),

    removeAllows: Effect.fnUntraced(function* (key) {
      const removed = yield* orUnavailable(sql`
        DELETE FROM allowlist_entry
        WHERE org_id = ${orgId} AND scope = ${key.scope} AND coalesce(scope_ref, '') = ${key.scope_ref ?? ""}
          AND verdict = 'allow' RETURNING 1`)
      if (removed.length > 0) touch(key)
    }),
  })

  const bump = (orgId: string, scopes: ReadonlyArray<ScopeKey>) => sql`
    INSERT INTO allowlist_version
    SELECT DISTINCT ${orgId}::uuid, scope, coalesce(scope_ref, ''), 1
    FROM jsonb_to_recordset(${toJson(scopes)}) AS written (scope text, scope_ref text)
    ON CONFLICT (org_id, scope, scope_ref) DO UPDATE SET version = allowlist_version.version + 1`

  return <A, E, R>(orgId: string, use: (writer: AllowlistWriter) => Effect.Effect<A, E, R>) =>
    Effect.gen(function* () {
      yield* lockPolicy(sql, orgId)
      const written: Array<ScopeKey> = []
      const now = new Date(yield* Clock.currentTimeMillis)
      const result = yield* use(writerOf(orgId, now, ({ scope, scope_ref }) => written.push({ scope, scope_ref })))
      if (written.length > 0) yield* changing("policy", bump(orgId, written))
      return result
    }).pipe(sql.withTransaction, orUnavailable)
})

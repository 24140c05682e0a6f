import type { Role } from "@glacis/domain/kernel/access/caller"
import { NotFound } from "@glacis/domain/kernel/errors"
import { type Merger, TenancyStore, type UnlinkedOrganization } from "@glacis/domain/surfaces/internal/tenancy-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { Revisions } from "../../database/revisions.ts"
import { countOf } from "../../database/rows.ts"
import { lockPolicy } from "../../policy/lock-policy.ts"
import { tenantTables } from "./tenant-tables.ts"

const pendingIn = (table: string): string =>
  `(SELECT count(*) FROM ${table} WHERE org_id = u.org_id AND status = 'pending')`

export const tenancyStoreLayer = Layer.effect(
  TenancyStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions

    // A personal organisation is named after the e-mail address of its only user.
    const unlinkedUsers = sql`
      SELECT u.id, u.org_id, u.role, regexp_replace(email, '^.*@', '') AS org_key,
        o.global_intel_tier IS NOT NULL
          OR (u.global_intel_tier IS NOT NULL AND coalesce(u.global_intel_expires_at > now(), true)) AS licensed
      FROM app_user u JOIN organization o ON o.id = u.org_id AND split_part(o.name, ' ', 1) = u.email
        AND NOT o.is_default
      WHERE NOT EXISTS (SELECT 1 FROM app_user other WHERE other.org_id = u.org_id AND other.id <> u.id)`

    /**
     * Fails if the merge does not handle some tenant table, whose rows would be lost when the source organisation is
     * deleted.
     */
    const requireAllOf = Effect.fnUntraced(function* (known: ReadonlyArray<string>) {
      const forgotten = yield* sql<{ name: string }>`
        SELECT relname::text AS name FROM pg_class c
        WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace AND relname <> ALL(${known}::text[])
          AND (EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = c.oid AND attname = 'org_id')
            OR EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = c.oid AND confrelid = 'organization'::regclass))`
      if (forgotten.length > 0) yield* Effect.die(`tenantTables lacks ${forgotten.map(({ name }) => name).join(", ")}`)
    })

    const settleAllows = Effect.fnUntraced(function* ({ source, keepsAllows }: Merger) {
      const allows = sql`allowlist_entry WHERE org_id = ${source} AND scope = 'org' AND verdict = 'allow'`
      const count = yield* countOf(sql`SELECT count(*) FROM ${allows} AND coalesce(expires_at > now(), true)`)
      if (count > 0 && !(yield* keepsAllows(count))) yield* sql`DELETE FROM ${allows}`
    })

    const merge = Effect.fnUntraced(function* (merger: Merger) {
      const { source, target } = merger
      const tables = tenantTables(sql, source, target)
      yield* requireAllOf(Object.keys(tables))
      for (const id of [source, target].sort()) yield* lockPolicy(sql, id)
      const both = yield* sql`SELECT 1 FROM organization WHERE id IN (${source}, ${target}) ORDER BY id FOR UPDATE`
      if (both.length < 2) return yield* new NotFound({ detail: "No such organisation" })
      yield* settleAllows(merger)
      const moved: Record<string, number> = {}
      for (const [table, { rows, first = [] }] of Object.entries(tables)) {
        yield* Effect.all(first, { discard: true })
        const count = yield* countOf(sql`
          WITH moved AS (UPDATE ${sql(table)} SET org_id = ${target} WHERE org_id = ${source} RETURNING 1)
          SELECT count(*) FROM moved`)
        if (count > 0) moved[rows] = count
      }
      yield* sql`DELETE FROM organization WHERE id = ${source}`
      return moved
    })

    return TenancyStore.of({
      unlinked: (limit) =>
        orUnavailable(
          sql<UnlinkedOrganization>`
            SELECT org_key, count(*)::int AS user_count, count(*) FILTER (WHERE licensed)::int AS license_count,
              sum(${sql.literal(["approval", "exception_request", "seat_request"].map(pendingIn).join(" + "))})::int
                AS pending_count,
              sum((SELECT count(*) FROM api_key WHERE user_id = u.id AND revoked_at IS NULL AND expires_at > now()))::int
                AS api_key_count
            FROM (${unlinkedUsers}) u GROUP BY org_key ORDER BY user_count DESC, org_key LIMIT ${limit}`
            .withoutTransform,
        ),

      unlinkedUsers: (orgKey) =>
        orUnavailable(
          sql<{
            id: string
            role: Role
          }>`SELECT id, role FROM (${unlinkedUsers}) u WHERE org_key = ${orgKey} ORDER BY id`,
        ),

      merge: (merger) =>
        changing("access", changing("policy", changing("approvals", changing("verdicts", merge(merger))))),
    })
  }),
)

import type { ExceptionRequest, FoundException } from "@glacis/domain/firewall/exceptions/exception"
import { type ExceptionQuery, ExceptionStore } from "@glacis/domain/firewall/exceptions/exception-store"
import type { Member } from "@glacis/domain/kernel/access/caller"
import { Uuid } from "@glacis/domain/kernel/text"
import { Clock, Effect, Layer, Schema } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { instant } from "../../database/instant.ts"
import { toJson } from "../../database/json.ts"
import { equalIfGiven, listing } from "../../database/listing.ts"
import { firstRow } from "../../database/rows.ts"
import { memberJson } from "../../identity/member-query.ts"

const requestColumns = `
  id, org_id AS tenant_id, user_id, (SELECT email FROM app_user u WHERE u.id = e.user_id) AS user_email,
  package_name, package_version, ecosystem, target_kind, scope, scope_ref, reason, audit_log_id,
  requested_expiry_days, status, ${instant("created_at")} AS created_at, decided_by,
  ${instant("decided_at")} AS decided_at, decision_reason, entry_id, revoked_by,
  ${instant("revoked_at")} AS revoked_at, revocation_reason`

/** The teams of the user or device that the request is for, or else of whoever asked. */
const teams = `CASE scope
  WHEN 'endpoint' THEN ARRAY(SELECT team_id FROM device WHERE device_id = scope_ref::uuid AND team_id IS NOT NULL)
  ELSE ARRAY(SELECT team_id FROM team_member m
             WHERE m.user_id = CASE scope WHEN 'user' THEN scope_ref::uuid ELSE e.user_id END) END`

const isUuid = Schema.is(Uuid)

const toFound = ({ teams, ...request }: ExceptionRequest & { teams: ReadonlyArray<string> }): FoundException => ({
  request,
  allowRequest: {
    orgId: request.tenant_id,
    requesterId: request.user_id,
    requesterTeamIds: teams,
    scope: request.scope,
    scopeRef: request.scope_ref,
  },
})

export const exceptionStoreLayer = Layer.effect(
  ExceptionStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const columns = sql.literal(requestColumns)
    const newestFirst = listing<ExceptionRequest>(sql, {
      columns: requestColumns,
      from: "exception_request e",
      order: "position DESC",
    })
    const now = Effect.map(Clock.currentTimeMillis, (millis) => new Date(millis))
    const among = (texts: ReadonlyArray<string>) => sql`(SELECT jsonb_array_elements_text(${toJson(texts)}))`

    const seenBy = ({ userId, ledTeamIds }: NonNullable<ExceptionQuery["viewer"]>) => sql`(
      user_id = ${userId} OR scope_ref IN ${among([userId, ...ledTeamIds])}
      OR (${sql.literal(teams)})::text[] && ARRAY${among(ledTeamIds)})`

    return ExceptionStore.of({
      create: Effect.fnUntraced(function* ({ tenant_id, ...request }) {
        const row = { ...request, org_id: tenant_id, created_at: yield* now }
        const given = sql.literal(Object.keys(row).join(", "))
        return yield* firstRow(
          sql<ExceptionRequest>`
            INSERT INTO exception_request AS e (${given})
            SELECT ${given} FROM jsonb_populate_record(NULL::exception_request, ${toJson(row)})
            ON CONFLICT DO NOTHING RETURNING ${columns}`.withoutTransform,
        )
      }),

      findMany: (ids) =>
        sql<Parameters<typeof toFound>[0]>`
          SELECT ${columns}, to_jsonb(${sql.literal(teams)}) AS teams FROM exception_request e
          WHERE id IN (SELECT jsonb_array_elements_text(${toJson(ids.filter(isUuid))})::uuid)`.withoutTransform.pipe(
          Effect.map((rows) => rows.map(toFound)),
          orUnavailable,
        ),

      admins: (orgId) =>
        orUnavailable(sql<{ email: string; member: Member }>`
          SELECT u.email, ${sql.literal(memberJson)} AS member FROM app_user u JOIN organization o ON o.id = u.org_id
          WHERE u.org_id = ${orgId} AND NOT u.disabled AND u.password_hash IS NOT NULL
            AND (u.role <> 'member' OR EXISTS (SELECT FROM team_member m WHERE m.user_id = u.id AND m.role = 'team_admin'))`),

      list: (orgId, query) =>
        newestFirst.page(
          sql`org_id = ${orgId} AND ${query.viewer === undefined ? sql`true` : seenBy(query.viewer)}
            AND ${equalIfGiven(sql, "status", query.status)} AND ${equalIfGiven(sql, "scope", query.scope)}
            AND ${equalIfGiven(sql, "user_id", query.user_id)}
            AND ${equalIfGiven(sql, "lower(package_name)", query.package_name?.toLowerCase())}`,
          query,
        ),

      decide: (id, { status, decided_by, decision_reason }, grant) =>
        Effect.gen(function* () {
          const claimed = yield* sql`
            UPDATE exception_request
            SET status = ${status}, decided_by = ${decided_by}, decided_at = ${yield* now}, decision_reason = ${decision_reason}
            WHERE id = ${id} AND status = 'pending' RETURNING id`
          if (claimed.length === 0) return undefined
          const entryId = yield* grant
          return yield* firstRow(
            sql<ExceptionRequest>`
              UPDATE exception_request e SET entry_id = ${entryId} WHERE id = ${id} RETURNING ${columns}`
              .withoutTransform,
          )
        }).pipe(sql.withTransaction, orUnavailable),
    })
  }),
)

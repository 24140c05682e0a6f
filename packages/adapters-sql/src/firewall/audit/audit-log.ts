import { randomUUID } from "node:crypto"
import { type AuditEntry, AuditLog, type LoggedEntry } from "@glacis/domain/firewall/audit/audit-log"
import { AuditSink } from "@glacis/domain/firewall/audit/audit-sink"
import { Clock, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { groupCommit } from "../../database/group-commit.ts"
import { instant } from "../../database/instant.ts"
import { toJson } from "../../database/json.ts"
import { equalIfGiven } from "../../database/listing.ts"
import { countOf } from "../../database/rows.ts"

/** Version 7 UUIDs that ascend within a write too, so that the primary key is also the log's order. */
const ascendingIds = (now: number): ((index: number) => string) => {
  const time = now.toString(16).padStart(12, "0")
  const start = `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15, 30)}`
  return (index) => start + index.toString(16).padStart(6, "0")
}

const lowestIdAt = (time: number): string =>
  Math.max(0, time)
    .toString(16)
    .padStart(12, "0")
    .padEnd(32, "0")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")

export const auditLogLayer = Layer.effect(
  AuditLog,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const append = yield* groupCommit(
      Effect.fnUntraced(function* (groups: ReadonlyArray<ReadonlyArray<AuditEntry>>) {
        const now = yield* Clock.currentTimeMillis
        const idAt = ascendingIds(now)
        const rows = groups.flat().map((entry, index) => ({
          org_id: entry.orgId,
          log_id: idAt(index),
          user_id: entry.userId,
          target_kind: entry.targetKind,
          ecosystem: entry.ecosystem,
          package_name: entry.name,
          package_version: entry.version,
          action_taken: entry.action,
          detail: entry.detail,
        }))
        yield* orUnavailable(sql`
          INSERT INTO firewall_audit
          SELECT org_id, log_id, ${new Date(now)}, user_id, target_kind, ecosystem, package_name, package_version,
            action_taken, detail
          FROM json_populate_recordset(NULL::firewall_audit, ${toJson(rows)})`)
        return (): void => undefined
      }),
    )
    return AuditLog.of({
      append: (entries) => (entries.length === 0 ? Effect.void : append(entries)),

      list: (orgId, { user_id, action_taken, package_name, since, before, limit, offset, countUpTo }) => {
        const matching = sql`firewall_audit WHERE org_id = ${orgId} AND ${equalIfGiven(sql, "user_id", user_id)}
          AND ${equalIfGiven(sql, "action_taken", action_taken)}
          AND ${equalIfGiven(sql, "lower(package_name)", package_name?.toLowerCase())}
          AND ${since === undefined ? sql`true` : sql`log_id >= ${lowestIdAt(since)}`}
          AND ${before === undefined ? sql`true` : sql`log_id < ${lowestIdAt(before)}`}`
        return Effect.all({
          items: orUnavailable(sql<LoggedEntry>`
            SELECT log_id, ${sql.literal(instant("created_at"))} AS created_at, org_id, user_id, target_kind, ecosystem,
              package_name AS name, package_version AS version, action_taken AS action, detail
            FROM ${matching} ORDER BY log_id DESC LIMIT ${limit} OFFSET ${offset}`),
          total: countOf(
            sql<{ count: bigint }>`SELECT count(*) FROM (SELECT FROM ${matching} LIMIT ${countUpTo}) counted`,
          ),
        })
      },
    })
  }),
)

export const auditSinkLayer = Layer.effect(AuditSink, AuditLog)

import { type ActivityTally, AuditTally } from "@glacis/domain/firewall/audit/activity"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { instant } from "../../database/instant.ts"
import { equalIfGiven } from "../../database/listing.ts"
import { onlyRow } from "../../database/rows.ts"

/** An entry's id starts with its time, so the primary key finds a period. */
const firstIdAt = (epochMillis: number): string => epochMillis.toString(16).padStart(12, "0").padEnd(32, "0")

export const auditTallyLayer = Layer.effect(
  AuditTally,
  Effect.map(SqlClient.SqlClient, (sql) =>
    AuditTally.of({
      tally: ({ orgId, userId, since, latest }) =>
        onlyRow(
          sql<ActivityTally>`
            WITH entry AS (
              SELECT (created_at AT TIME ZONE 'UTC')::date AS date, created_at, user_id, action_taken AS action,
                ecosystem, package_name AS name, package_version AS version
              FROM firewall_audit WHERE org_id = ${orgId} AND log_id >= ${firstIdAt(since)}::text::uuid
              ORDER BY log_id DESC LIMIT ${latest}),
            own AS NOT MATERIALIZED (SELECT * FROM entry WHERE ${equalIfGiven(sql, "user_id", userId)}),
            day AS (
              SELECT date, count(*) FILTER (WHERE action = 'block') AS blocked,
                count(*) FILTER (WHERE action = 'require_approval') AS held,
                count(*) FILTER (WHERE action = 'warn') AS warned
              FROM own GROUP BY date),
            stopped AS (
              SELECT ecosystem, name, version, action, count(*) AS times,
                ${sql.literal(instant("max(created_at)"))} AS last_at
              FROM own WHERE action IN ('block', 'require_approval') GROUP BY ecosystem, name, version, action
              ORDER BY max(created_at) DESC, action, name, version LIMIT 10)
            SELECT count(*)::int AS entries, min(date)::text AS "firstDay",
              (SELECT coalesce(json_agg(day), '[]') FROM day) AS days,
              (SELECT coalesce(json_agg(stopped), '[]') FROM stopped) AS stopped
            FROM entry`.withoutTransform,
        ),
    }),
  ),
)

import { starterRules } from "@glacis/domain/policy/rules/starter-rules"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"

export const seedStarterRules = (sql: SqlClient.SqlClient, orgId: string) => sql`
  INSERT INTO firewall_rule (org_id, name, action, priority, enabled, conditions, on_unknown, notifications)
  SELECT ${orgId}::uuid, name, action, priority, enabled, conditions, on_unknown, notifications
  FROM jsonb_populate_recordset(NULL::firewall_rule, ${toJson(starterRules)})`

export const ensureDefaultOrganization = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  if ((yield* sql`SELECT 1 FROM organization WHERE is_default`).length > 0) return
  yield* sql<{ id: string }>`
    INSERT INTO organization (name, tier, is_default) VALUES ('default', 'enterprise', true)
    ON CONFLICT DO NOTHING RETURNING id`.pipe(
    Effect.flatMap(Effect.forEach(({ id }) => seedStarterRules(sql, id))),
    sql.withTransaction,
  )
}).pipe(orUnavailable)

import type { Rule } from "@glacis/domain/policy/rules/rule"
import type { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"

export const ruleFields = "name, action, priority, enabled, conditions, on_unknown, notifications"

export const rulesOf = (sql: SqlClient.SqlClient, orgId: string) =>
  orUnavailable(
    sql<Rule>`
      SELECT rule_id, ${sql.literal(ruleFields)} FROM firewall_rule WHERE org_id = ${orgId}
      ORDER BY created_at DESC, priority, rule_id`.withoutTransform,
  )

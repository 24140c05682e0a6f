import { PolicyStore } from "@glacis/domain/policy/policy-store"
import type { Rule } from "@glacis/domain/policy/rules/rule"
import { Effect, Layer } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { toJson } from "../database/json.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"
import { lockPolicy } from "./lock-policy.ts"
import { ruleFields, rulesOf } from "./rules.ts"

export const policyStoreLayer = Layer.effect(
  PolicyStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const fields = sql.literal(ruleFields)

    const changeRule = (orgId: string, statement: Statement.Statement<Rule>) =>
      changing("policy", Effect.andThen(lockPolicy(sql, orgId), firstRow(statement.withoutTransform)))

    return PolicyStore.of({
      rules: (orgId) => rulesOf(sql, orgId),

      tenantOfRule: (ruleId) =>
        Effect.map(
          firstRow(sql<{ orgId: string }>`SELECT org_id FROM firewall_rule WHERE rule_id = ${ruleId}`),
          (row) => row?.orgId,
        ),

      createRule: (orgId, rule, cap) =>
        changeRule(
          orgId,
          sql<Rule>`
            INSERT INTO firewall_rule (org_id, ${fields})
            SELECT ${orgId}::uuid, ${fields} FROM jsonb_populate_record(NULL::firewall_rule, ${toJson(rule)})
            WHERE (SELECT count(*) FROM firewall_rule WHERE org_id = ${orgId}) < ${cap}
            RETURNING rule_id, ${fields}`,
        ),

      updateRule: (orgId, ruleId, changes) =>
        changeRule(
          orgId,
          sql<Rule>`
            UPDATE firewall_rule r SET (${fields}) = (SELECT ${fields} FROM jsonb_populate_record(r, ${toJson(changes)}))
            WHERE org_id = ${orgId} AND rule_id = ${ruleId} RETURNING rule_id, ${fields}`,
        ),

      deleteRule: (orgId, ruleId) =>
        changeRule(
          orgId,
          sql<Rule>`
            DELETE FROM firewall_rule WHERE org_id = ${orgId} AND rule_id = ${ruleId} RETURNING rule_id, ${fields}`,
        ),
    })
  }),
)

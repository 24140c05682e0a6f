import type { AllowlistEntry } from "@glacis/domain/policy/cascade"
import { compilePolicy, type FirewallPolicy } from "@glacis/domain/policy/decide"
import { PolicyStore } from "@glacis/domain/policy/policy-store"
import type { Rule } from "@glacis/domain/policy/rules/rule"
import { Effect, Layer } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { Revisions } from "../database/revisions.ts"
import { firstRow } from "../database/rows.ts"
import { acceptedColumn } from "../firewall/allowlist/entry-columns.ts"
import { lockPolicy } from "./lock-policy.ts"

export const policyStoreLayer = Layer.effect(
  PolicyStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const policies = cache<FirewallPolicy>("policy", 2000)
    const fields = sql.literal("name, action, priority, enabled, conditions, on_unknown, notifications")

    const changeRule = (orgId: string, statement: Statement.Statement<Rule>) =>
      changing("policy", Effect.andThen(lockPolicy(sql, orgId), firstRow(statement.withoutTransform)))

    const rules = (orgId: string) =>
      orUnavailable(
        sql<Rule>`
          SELECT rule_id, ${fields} FROM firewall_rule WHERE org_id = ${orgId}
          ORDER BY created_at DESC, priority, rule_id`.withoutTransform,
      )

    const entries = (orgId: string) =>
      orUnavailable(sql<AllowlistEntry>`
        SELECT entry_id AS id, target_kind, ecosystem, package_name, version, scope, scope_ref, verdict, overridable,
          malicious_ack_at IS NOT NULL AS malicious_override_ack,
          (extract(epoch FROM expires_at) * 1000)::float8 AS expires_at, ${sql.literal(acceptedColumn)}
        FROM allowlist_entry WHERE org_id = ${orgId}`)

    return PolicyStore.of({
      rules,
      policy: (orgId) =>
        policies.get(
          orgId,
          Effect.suspend(() => Effect.zipWith(rules(orgId), entries(orgId), compilePolicy)),
        ),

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

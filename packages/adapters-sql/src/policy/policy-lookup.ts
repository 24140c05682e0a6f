import type { AllowlistEntry } from "@glacis/domain/policy/cascade"
import { compilePolicy, type FirewallPolicy } from "@glacis/domain/policy/decide"
import { PolicyLookup } from "@glacis/domain/policy/policy-lookup"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { Revisions } from "../database/revisions.ts"
import { acceptedColumn } from "../firewall/allowlist/entry-columns.ts"
import { rulesOf } from "./rules.ts"

export const storedPolicyOf = (sql: SqlClient.SqlClient, orgId: string) =>
  Effect.all({
    rules: rulesOf(sql, orgId),
    entries: orUnavailable(sql<AllowlistEntry>`
      SELECT entry_id AS id, target_kind, ecosystem, package_name, version, scope, scope_ref, verdict, overridable,
        malicious_ack_at IS NOT NULL AS malicious_override_ack,
        (extract(epoch FROM expires_at) * 1000)::float8 AS expires_at, ${sql.literal(acceptedColumn)}
      FROM allowlist_entry WHERE org_id = ${orgId}`),
  })

export const policyLookupLayer = Layer.effect(
  PolicyLookup,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const policies = cache<FirewallPolicy>("policy", 2000)

    return PolicyLookup.of({
      policy: (orgId) =>
        policies.get(
          orgId,
          Effect.suspend(() =>
            Effect.map(storedPolicyOf(sql, orgId), ({ rules, entries }) => compilePolicy(rules, entries)),
          ),
        ),
    })
  }),
)

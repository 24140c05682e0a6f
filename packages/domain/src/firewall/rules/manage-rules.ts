import { Effect, Predicate, Schema, Struct } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { administers } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Refused, type Unavailable } from "../../kernel/errors.ts"
import { PageOf, pageFields, pageOf } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { plural, Uuid } from "../../kernel/text.ts"
import { targetsFor } from "../../notifications/mask-targets.ts"
import { resolveTargets } from "../../notifications/resolve-targets.ts"
import { PolicyStore } from "../../policy/policy-store.ts"
import { Rule } from "../../policy/rules/rule.ts"
import { checkPatternBudget } from "./pattern-limits.ts"
import { maxRules, RuleInput, ruleFields, ruleReaders, ruleWriters } from "./rule-input.ts"

export const listRules = useCase({
  name: "listRules",
  summary: "List the tenant's firewall rules",
  policy: ruleReaders,
  input: Schema.Struct({ ...pageFields(200, maxRules), ...tenantField }),
  output: PageOf(Rule),
  run: Effect.fnUntraced(function* (query, { caller }) {
    const policyStore = yield* PolicyStore
    const { orgId } = yield* actingIn(caller, query.org_id)
    const rules = yield* policyStore.rules(orgId)
    return pageOf(rules.map(targetsFor(caller)), query)
  }),
})

/** Logs the rule as it stood after the change, or before its deletion. Alert targets can be secrets, and stay out. */
const logged = (
  caller: Caller,
  change: { readonly verb: string; readonly orgId: string; readonly orElse: Refused | NotFound },
  write: Effect.Effect<Rule | undefined, Unavailable>,
) =>
  audited(
    caller,
    Effect.filterOrFail(write, Predicate.isNotUndefined, () => change.orElse),
    (rule) => ({
      action: `rule.${change.verb}`,
      orgId: change.orgId,
      target: rule.rule_id,
      detail: Struct.omit(rule, ["rule_id", "notifications"]),
    }),
  )

export const createRule = useCase({
  name: "createRule",
  summary: "Add a firewall rule",
  policy: ruleWriters,
  input: Schema.Struct({ ...RuleInput.fields, ...tenantField }),
  output: Rule,
  run: Effect.fnUntraced(function* ({ org_id, ...given }, { caller }) {
    const policyStore = yield* PolicyStore
    const { orgId } = yield* actingIn(caller, org_id)
    const draft = { ...given, notifications: yield* resolveTargets(orgId, given.notifications) }
    const rules = yield* policyStore.rules(orgId)
    yield* checkPatternBudget(rules, [...rules, draft])
    const orElse = new Refused({ detail: `An organisation has at most ${plural(maxRules, "rule")}` })
    return yield* logged(caller, { verb: "create", orgId, orElse }, policyStore.createRule(orgId, draft, maxRules))
  }),
})

const ruleNotFound = (): NotFound => new NotFound({ detail: "Rule not found" })

const administeredTenantOf = Effect.fnUntraced(function* (ruleId: string, caller: Caller) {
  const policyStore = yield* PolicyStore
  const orgId = yield* policyStore.tenantOfRule(ruleId)
  return orgId !== undefined && administers(yield* memberOf(caller), orgId) ? orgId : yield* ruleNotFound()
})

export const updateRule = useCase({
  name: "updateRule",
  summary: "Change a rule. Fields that are left out stay; conditions are replaced as a whole.",
  policy: ruleWriters,
  input: Schema.Struct({ rule_id: Uuid, ...Struct.map(ruleFields, Schema.optionalKey) }),
  output: Rule,
  run: Effect.fnUntraced(function* ({ rule_id, notifications: lines, ...given }, { caller }) {
    const policyStore = yield* PolicyStore
    const orgId = yield* administeredTenantOf(rule_id, caller)
    const changes = { ...given, ...(lines && { notifications: yield* resolveTargets(orgId, lines) }) }
    const rules = yield* policyStore.rules(orgId)
    yield* checkPatternBudget(
      rules,
      rules.map((rule) => (rule.rule_id === rule_id.toLowerCase() ? { ...rule, ...changes } : rule)),
    )
    const write = policyStore.updateRule(orgId, rule_id, changes)
    return yield* logged(caller, { verb: "update", orgId, orElse: ruleNotFound() }, write)
  }),
})

export const deleteRule = useCase({
  name: "deleteRule",
  summary: "Delete a rule",
  policy: ruleWriters,
  input: Schema.Struct({ rule_id: Uuid }),
  output: OpenStruct({ rule_id: Schema.String, deleted: Schema.Boolean }),
  run: Effect.fnUntraced(function* ({ rule_id }, { caller }) {
    const policyStore = yield* PolicyStore
    const orgId = yield* administeredTenantOf(rule_id, caller)
    const write = policyStore.deleteRule(orgId, rule_id)
    yield* logged(caller, { verb: "delete", orgId, orElse: ruleNotFound() }, write)
    return { rule_id, deleted: true }
  }),
})

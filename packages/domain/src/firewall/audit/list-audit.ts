import { Effect, Schema } from "effect"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { holdsRole } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden } from "../../kernel/errors.ts"
import { pageFields } from "../../kernel/paging.ts"
import { reaches } from "../../kernel/shaping/tier.ts"
import { extended, open } from "../../kernel/shaping/visibility.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { InstantInput, parseInstant } from "../allowlist/entry-input.ts"
import { AuditLog } from "./audit-log.ts"
import { AuditRow, adminView, memberView } from "./audit-row.ts"

/** The log grows with every evaluation, so counting stops this far past the offset. */
const countedAhead = 10_000

export const listAudit = useCase({
  name: "listFirewallAudit",
  summary: "List the firewall's audit log: a member's own rows, redacted, or all of an admin's tenant",
  policy: { accepts: ["session"] },
  input: Schema.Struct({
    user_id: Schema.optionalKey(Uuid),
    action_taken: Schema.optionalKey(Text(64)),
    package_name: Schema.optionalKey(Text(512)),
    since: Schema.optionalKey(InstantInput),
    before: Schema.optionalKey(InstantInput),
    ...pageFields(),
    ...tenantField,
  }),
  output: Schema.Struct({
    ...open({ items: Schema.Array(AuditRow), total: Schema.Int }),
    ...extended({ total_capped: Schema.Boolean }),
  }),
  run: Effect.fnUntraced(function* ({ org_id, since, before, ...query }, { caller, flags }) {
    const { orgId, userId, role, tier } = yield* actingIn(caller, org_id)
    const isAdmin = holdsRole(role, "tenant_admin")
    const needed = flags.has("enable_firewall_exception_requests") ? "registered" : "enterprise"
    if (!isAdmin && !reaches(tier, needed)) return yield* new Forbidden({ detail: `This needs the ${needed} tier` })
    const countUpTo = query.offset + countedAhead
    const log = yield* AuditLog
    const { items, total } = yield* log.list(orgId, {
      ...query,
      ...(since && { since: parseInstant(since) }),
      ...(before && { before: parseInstant(before) }),
      ...(!isAdmin && { user_id: userId }),
      countUpTo,
    })
    return { items: items.map(isAdmin ? adminView : memberView), total, total_capped: total === countUpTo }
  }),
})

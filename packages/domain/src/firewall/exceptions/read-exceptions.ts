import { Clock, Effect, Schema } from "effect"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { administers, teamsLedBy } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { authorityOver } from "../../policy/authority.ts"
import { Scope } from "../../policy/cascade.ts"
import { outlookField, withOutlookField, withOutlooks } from "../decisions/outlook.ts"
import { ExceptionRequest, ExceptionStatus, exceptionNotFound, exceptionUsers, proposalOf } from "./exception.ts"
import { ExceptionStore } from "./exception-store.ts"

export const listExceptions = useCase({
  name: "listExceptions",
  summary: "List exception requests: a member's own, a team admin's teams', a tenant admin's tenant's",
  policy: exceptionUsers,
  input: Schema.Struct({
    status: Schema.optionalKey(ExceptionStatus),
    scope: Schema.optionalKey(Scope),
    package_name: Schema.optionalKey(Text(512)),
    user_id: Schema.optionalKey(Uuid),
    ...withOutlookField,
    ...pageFields(),
    ...tenantField,
  }),
  output: PageOf(Schema.Struct({ ...ExceptionRequest.fields, ...outlookField })),
  run: Effect.fnUntraced(function* ({ org_id, user_id, with_outlook, ...query }, { caller }) {
    const member = yield* actingIn(caller, org_id)
    const narrowed = administers(member, member.orgId)
      ? user_id !== undefined && { user_id }
      : { viewer: { userId: member.userId, ledTeamIds: teamsLedBy(member) } }
    const store = yield* ExceptionStore
    const page = yield* store.list(member.orgId, { ...query, ...narrowed })
    if (!with_outlook) return page
    const [found, now] = [yield* store.findMany(page.items.map(({ id }) => id)), yield* Clock.currentTimeMillis]
    const proposals = found.map((each) => proposalOf(each, now))
    return { ...page, items: yield* withOutlooks(member, page.items, proposals) }
  }),
})

export const getException = useCase({
  name: "getException",
  summary: "Show one exception request",
  policy: exceptionUsers,
  input: Schema.Struct({ id: Uuid }),
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* ({ id }, { caller }) {
    const exceptionStore = yield* ExceptionStore
    const [found] = yield* exceptionStore.findMany([id])
    const visible = found !== undefined && authorityOver(yield* memberOf(caller), found.allowRequest).may !== "nothing"
    return visible ? found.request : yield* new NotFound({ detail: exceptionNotFound })
  }),
})

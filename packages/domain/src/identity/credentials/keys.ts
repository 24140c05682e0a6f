import { Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { forManagers, visibleOrganization } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Uuid } from "../../kernel/text.ts"
import { UserView } from "../accounts/user-store.ts"
import { changeUser, editableUser } from "../accounts/users.ts"
import { audited } from "../admin-log.ts"
import { ById } from "../removal.ts"
import { KeyStore, KeyView } from "./key-store.ts"

const listFields = { include_revoked: Schema.optionalKey(Schema.Boolean), ...pageFields() }

const noSuchKey = (): NotFound => new NotFound({ detail: "No such key" })

const findKey = Effect.fnUntraced(function* (id: string) {
  const keyStore = yield* KeyStore
  return (yield* keyStore.find(id)) ?? (yield* noSuchKey())
})

const revoke = Effect.fnUntraced(function* (caller: Caller, orgId: string, key: KeyView) {
  if (key.status === "revoked") return key
  const keyStore = yield* KeyStore
  const { id, user_id, name, prefix } = key
  yield* audited(caller, keyStore.revoke(id), () => ({
    action: "key.revoke",
    orgId,
    target: id,
    detail: { user_id, name, prefix },
  }))
  return yield* findKey(id)
})

export const listOwnKeys = useCase({
  name: "listOwnKeys",
  summary: "List your keys, without their secrets",
  policy: { accepts: ["session"] },
  input: Schema.Struct(listFields),
  output: PageOf(KeyView),
  run: Effect.fnUntraced(function* ({ include_revoked = false, ...page }, { caller }) {
    const keyStore = yield* KeyStore
    const { userId } = yield* memberOf(caller)
    return yield* keyStore.list({ userId, includeRevoked: include_revoked }, page)
  }),
})

export const revokeOwnKey = useCase({
  name: "revokeOwnKey",
  summary: "Revoke one of your keys",
  policy: { accepts: ["session"] },
  input: ById,
  output: KeyView,
  run: Effect.fnUntraced(function* ({ id }, { caller }) {
    const { userId, orgId } = yield* memberOf(caller)
    const key = yield* findKey(id)
    return yield* key.user_id === userId ? revoke(caller, orgId, key) : noSuchKey()
  }),
})

export const listKeys = useCase({
  name: "listKeys",
  summary: "List the keys of the users that you manage",
  policy: forManagers,
  input: Schema.Struct({ org_id: Schema.optionalKey(Uuid), user_id: Schema.optionalKey(Uuid), ...listFields }),
  output: PageOf(KeyView),
  run: Effect.fnUntraced(function* ({ org_id, user_id, include_revoked = false, ...page }, { caller }) {
    const keyStore = yield* KeyStore
    const orgId = yield* visibleOrganization(caller, org_id)
    return yield* keyStore.list({ orgId, userId: user_id, includeRevoked: include_revoked }, page)
  }),
})

export const revokeKey = useCase({
  name: "revokeKey",
  summary: "Revoke a key of a user that you manage",
  policy: forManagers,
  input: ById,
  output: KeyView,
  run: Effect.fnUntraced(function* ({ id }, { caller }) {
    const key = yield* findKey(id)
    const owner = yield* Effect.catchTag(editableUser(caller, key.user_id), "NotFound", noSuchKey)
    return yield* revoke(caller, owner.org_id, key)
  }),
})

export const resetKeyIssuance = useCase({
  name: "resetKeyIssuance",
  summary: "Let a registered user mint one more key",
  policy: forManagers,
  input: ById,
  output: UserView,
  run: ({ id }, { caller }) =>
    Effect.flatMap(editableUser(caller, id), (user) => changeUser(caller, user, { key_issued: false })),
})

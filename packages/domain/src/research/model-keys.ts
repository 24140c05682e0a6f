import { Effect, Redacted, Schema } from "effect"
import { audited } from "../identity/admin-log.ts"
import { type Caller, type Member, memberOf } from "../kernel/access/caller.ts"
import type { Policy } from "../kernel/access/policy.ts"
import { administers } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { Forbidden, invalidField, NotFound } from "../kernel/errors.ts"
import { extended, OpenStruct, open } from "../kernel/shaping/visibility.ts"
import { compareText, Text } from "../kernel/text.ts"
import { KeyBroker, type KeySlot, type ModelKey, Platform, Vendor } from "./key-broker.ts"
import { ModelFailure, OpinionStore } from "./opinions.ts"

const policy: Policy = { flags: ["enable_token_hub_byok_registration"], accepts: ["session"] }

const NoId = Schema.optionalKey(
  Schema.Unknown.check(Schema.makeFilter(() => "The tenant comes from your session; send no id")),
)
const noIds = { orgId: NoId, customerId: NoId, userId: NoId }

const NewKey = Schema.Struct({
  platform: Platform,
  vendor: Vendor,
  // The key goes into a header, so it must be printable ASCII. The error message must not repeat it.
  apiKey: Schema.String.check(
    Schema.makeFilter(
      (text: string) => /^[!-~]{8,1024}$/.test(text.trim()) || "Expected 8 to 1024 visible ASCII characters",
    ),
  ),
  displayName: Schema.optionalKey(Text(128)),
  model: Schema.optionalKey(
    Schema.String.check(
      Schema.makeFilter(
        (text: string) =>
          /^\w[\w.:/@-]{0,127}$/.test(text.trim()) || "Expected a model's id, as the vendor's API spells it",
      ),
    ),
  ),
  ...noIds,
})

const slotFields = { orgId: Schema.String, platform: Platform, vendor: Vendor }
const KeySummary = Schema.Struct({
  ...open({ ...slotFields, displayName: Schema.String, apiKey: Schema.String }),
  ...extended({
    model: Schema.NullOr(Schema.String),
    addedBy: Schema.NullOr(Schema.String),
    /** Whether the caller may replace or revoke it. */
    mayChange: Schema.Boolean,
    /** Why its last use gave no opinion. */
    failure: Schema.NullOr(ModelFailure),
  }),
})
const KeyList = OpenStruct({ orgId: Schema.String, keys: Schema.Array(KeySummary) })

const nameOf = ({ platform, vendor }: KeySlot): string => `${platform}/${vendor}`

const mayChange = (member: Member, { addedBy }: ModelKey): boolean =>
  addedBy === member.userId || administers(member, member.orgId)

/** The last characters tell two keys apart, but are shown only for a key long enough to stay secret without them. */
const mask = (secret: Redacted.Redacted): string => {
  const text = Redacted.value(secret)
  return `****${text.length >= 20 ? text.slice(-4) : ""}`
}

const summarise = Effect.fnUntraced(function* (member: Member, key: ModelKey) {
  const opinionStore = yield* OpinionStore
  const { orgId } = member
  const { secret, ...shown } = key
  const failure = (yield* opinionStore.failureOf(orgId, key)) ?? null
  return { ...shown, orgId, apiKey: mask(secret), mayChange: mayChange(member, key), failure }
})

const summariseAll = (member: Member, keys: ReadonlyArray<ModelKey>) =>
  Effect.map(
    Effect.forEach(keys, (key) => summarise(member, key)),
    (summaries) => ({ orgId: member.orgId, keys: summaries }),
  )

const toModelKey = (
  { userId }: Member,
  { platform, vendor, apiKey, displayName, model }: typeof NewKey.Type,
): ModelKey => ({
  platform,
  vendor,
  displayName: displayName ?? vendor,
  secret: Redacted.make(apiKey.trim()),
  model: model?.trim() ?? null,
  addedBy: userId,
})

/**
 * An admin's change does not read the stored keys, so an admin can also replace a key that can no longer be decrypted.
 */
const checkMayChange = Effect.fnUntraced(function* (member: Member, slots: ReadonlyArray<KeySlot>) {
  if (administers(member, member.orgId)) return
  const keyBroker = yield* KeyBroker
  const held = yield* keyBroker.list(member.orgId)
  const anothers = held.find((key) => slots.map(nameOf).includes(nameOf(key)) && !mayChange(member, key))
  if (anothers === undefined) return
  return yield* new Forbidden({
    detail: `Someone else added the key for ${nameOf(anothers)}. Only they or a tenant admin can replace or revoke it.`,
  })
})

const register = Effect.fnUntraced(function* (caller: Caller, keys: ReadonlyArray<ModelKey>) {
  const keyBroker = yield* KeyBroker
  const member = yield* memberOf(caller)
  const { orgId } = member
  yield* checkMayChange(member, keys)
  yield* keyBroker.put(orgId, keys)
  // Logged afterwards, since the broker may be another host.
  yield* audited(caller, Effect.void, () => ({
    action: "model_key.register",
    orgId,
    target: keys.map(nameOf).join(", "),
  }))
})

export const registerModelKey = useCase({
  name: "registerModelKey",
  summary: "Register or replace the tenant's key for a model vendor",
  policy,
  input: NewKey,
  output: KeySummary,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const member = yield* memberOf(caller)
    const key = toModelKey(member, input)
    yield* register(caller, [key])
    return yield* summarise(member, key)
  }),
})

export const onboardModelKeys = useCase({
  name: "onboardModelKeys",
  summary: "Register several model keys at once",
  policy,
  input: Schema.Struct({ keys: Schema.Array(NewKey).check(Schema.isBetweenLength(1, 9)), ...noIds }),
  output: KeyList,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const member = yield* memberOf(caller)
    const keys = input.keys.map((key) => toModelKey(member, key))
    if (new Set(keys.map(nameOf)).size < keys.length)
      return yield* invalidField("keys", "Expected one key for each platform and vendor")
    yield* register(caller, keys)
    return yield* summariseAll(member, keys)
  }),
})

export const revokeModelKey = useCase({
  name: "revokeModelKey",
  summary: "Revoke a model key",
  policy,
  input: Schema.Struct({ platform: Platform, vendor: Vendor, ...noIds }),
  output: OpenStruct({ ...slotFields, revoked: Schema.Boolean }),
  run: Effect.fnUntraced(function* ({ platform, vendor }, { caller }) {
    const keyBroker = yield* KeyBroker
    const member = yield* memberOf(caller)
    const { orgId } = member
    yield* checkMayChange(member, [{ platform, vendor }])
    const target = nameOf({ platform, vendor })
    const revoked = yield* keyBroker.revoke(orgId, { platform, vendor })
    if (!revoked) return yield* new NotFound({ detail: `There is no key for ${target}` })
    yield* audited(caller, Effect.void, () => ({ action: "model_key.revoke", orgId, target }))
    return { orgId, platform, vendor, revoked }
  }),
})

export const listModelKeys = useCase({
  name: "listModelKeys",
  summary: "List the tenant's model keys, masked",
  policy,
  input: Schema.Struct({}),
  output: KeyList,
  run: Effect.fnUntraced(function* (_, { caller }) {
    const keyBroker = yield* KeyBroker
    const member = yield* memberOf(caller)
    const keys = yield* keyBroker.list(member.orgId)
    return yield* summariseAll(
      member,
      keys.toSorted((a, b) => compareText(nameOf(a), nameOf(b))),
    )
  }),
})

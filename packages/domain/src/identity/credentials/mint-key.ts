import { Clock, Duration, Effect, Schema } from "effect"
import { bestGrant } from "../../kernel/access/bundle.ts"
import { type Member, memberOf } from "../../kernel/access/caller.ts"
import { KeyScope, keyScopes, maxKeyDays, minKeyDays, mintableScopes } from "../../kernel/access/key-scopes.ts"
import { forbidIf, forManagers, grantRefusal } from "../../kernel/access/role-authority.ts"
import { type Call, useCase } from "../../kernel/access/use-case.ts"
import { Conflict } from "../../kernel/errors.ts"
import { CurrentLimits } from "../../kernel/metering/limits.ts"
import { intBetween } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, Instant, plural, toInstant, Uuid } from "../../kernel/text.ts"
import { AccountStore } from "../accounts/account-store.ts"
import { editableUser } from "../accounts/users.ts"
import { audited } from "../admin-log.ts"
import { requireHeldOfAccount } from "../organizations/held-bundles.ts"
import { Secrets } from "../secrets.ts"
import { type KeyCounts, KeyStore, type NewKey } from "./key-store.ts"

const KeyRequest = Schema.Struct({
  name: FilledText(128),
  scope: KeyScope,
  expires_days: intBetween(minKeyDays, maxKeyDays),
})

const MintedKey = OpenStruct({
  id: Schema.String,
  key: Schema.String,
  prefix: Schema.String,
  scope: KeyScope,
  expires_at: Instant,
})

const capRefusal = (key: NewKey, cap: number | null, held: KeyCounts): string | undefined => {
  if (key.usesIssuance && held.issuedOnce) return "The registered tier is issued one key, once"
  if (cap !== null && held.activeKeys >= cap) return `Your tier allows ${plural(cap, "active key")}. Revoke one first.`
  if (key.bundleTier !== null && held.freeBundleSeats === 0) return "Every seat of the organisation's bundle is taken"
  return undefined
}

const mint = Effect.fnUntraced(function* (
  { caller, flags }: Call,
  owner: Member,
  { name, scope, expires_days }: typeof KeyRequest.Type,
) {
  const now = yield* Clock.currentTimeMillis
  const isBundleKey = scope === "api_global_intel"
  const bundleTier = (isBundleKey ? bestGrant(owner.bundles ?? [], flags, now)?.tier : undefined) ?? null
  yield* forbidIf(isBundleKey && bundleTier === null && "Global Intel license required")
  yield* forbidIf(
    !mintableScopes(owner.tier, isBundleKey).includes(scope) && `The ${owner.tier} tier cannot mint ${scope} keys`,
  )
  const secrets = yield* Secrets
  const currentLimits = yield* CurrentLimits
  const keyStore = yield* KeyStore
  const secret = keyScopes[scope].prefix + (yield* secrets.randomToken)
  const prefix = secret.slice(0, keyScopes[scope].prefix.length + 4)
  const usesIssuance = owner.tier === "registered" && !isBundleKey
  const expiresAt = now + Duration.toMillis(Duration.days(usesIssuance ? minKeyDays : expires_days))
  const digest = secrets.digest(secret)
  const key: NewKey = { userId: owner.userId, name, scope, prefix, digest, expiresAt, bundleTier, usesIssuance }
  const { activeKeys: cap } = currentLimits.tiers[bundleTier ?? owner.tier]
  const create = keyStore.create(key, (held) => forbidIf(capRefusal(key, cap, held)))
  const id = yield* audited(caller, create, (target) => ({
    action: "key.create",
    orgId: owner.orgId,
    target,
    detail: { user_id: owner.userId, name, prefix },
  }))
  return { id, key: secret, prefix, scope, expires_at: toInstant(expiresAt) }
})

export const mintKey = useCase({
  name: "mintKey",
  summary: "Mint a platform key, whose secret is shown this once",
  policy: { accepts: ["session"], minTier: "registered" },
  input: KeyRequest,
  output: MintedKey,
  run: (request, call) => Effect.flatMap(memberOf(call.caller), (owner) => mint(call, owner, request)),
})

export const listMintableScopes = useCase({
  name: "listMintableScopes",
  summary: "List the scopes of key that a service account's tier and licence allow",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid }),
  output: OpenStruct({ items: Schema.Array(KeyScope) }),
  run: Effect.fnUntraced(function* ({ id }, { caller, flags }) {
    const accountStore = yield* AccountStore
    yield* editableUser(caller, id)
    const owner = yield* accountStore.findMember(id)
    const bundle = bestGrant(owner?.bundles ?? [], flags, yield* Clock.currentTimeMillis)
    return { items: owner === undefined ? [] : mintableScopes(owner.tier, bundle !== undefined) }
  }),
})

export const mintKeyFor = useCase({
  name: "mintKeyFor",
  summary: "Mint a service account's key, whose secret is shown this once",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, ...KeyRequest.fields }),
  output: MintedKey,
  run: Effect.fnUntraced(function* ({ id, ...request }, call) {
    const accountStore = yield* AccountStore
    const user = yield* editableUser(call.caller, id)
    // The operator is exempt: they control the database, so refusing them would protect nothing.
    yield* forbidIf(!user.service_account && call.caller.kind !== "operator" && "People mint their own keys")
    yield* forbidIf(grantRefusal(yield* memberOf(call.caller), user))
    if (request.scope === "api_global_intel") yield* requireHeldOfAccount(call, user)
    const owner = yield* accountStore.findMember(id)
    if (owner === undefined) return yield* new Conflict({ detail: "The account is disabled" })
    return yield* mint(call, owner, request)
  }),
})

import { Clock, Effect } from "effect"
import { bestGrant, stampedGrant } from "../../kernel/access/bundle.ts"
import { type Caller, type Member, signInRequired } from "../../kernel/access/caller.ts"
import { FlagStore } from "../../kernel/access/flags.ts"
import { keyScopes, tierOfKey } from "../../kernel/access/key-scopes.ts"
import { Unauthenticated, type Unavailable } from "../../kernel/errors.ts"
import { AccountStore } from "../accounts/account-store.ts"
import { agentCaller, agentKeyPrefix } from "../devices/agent-key.ts"
import type { DeviceStore } from "../devices/device-store.ts"
import { Secrets } from "../secrets.ts"
import { KeyStore } from "./key-store.ts"

/** A key pasted into a CI secret often gains a line end or a pair of quotes. */
export const trimCredential = (text: string): string =>
  text
    .trim()
    .replace(/^(["'])(.*)\1$/s, "$2")
    .trim()

const licenceOf = Effect.fnUntraced(function* ({ bundles = [] }: Member) {
  const flagStore = yield* FlagStore
  const { enabled } = yield* flagStore.current
  return bestGrant(bundles, enabled, yield* Clock.currentTimeMillis)
})

const keyCaller = Effect.fnUntraced(function* (secret: string, address: string) {
  const keys = yield* KeyStore
  const secrets = yield* Secrets
  const key = yield* keys.findByDigest(secrets.digest(secret))
  if (key === undefined || key.expiresAt <= (yield* Clock.currentTimeMillis)) return yield* signInRequired()
  yield* keys.markUsed(key.id)
  return {
    kind: keyScopes[key.scope].category,
    audience: tierOfKey(key.scope, key.owner.tier),
    address,
    member: key.owner,
    key: { id: key.id, scope: key.scope },
    bundle: key.bundleTier === null ? undefined : stampedGrant(key.bundleTier, yield* licenceOf(key.owner)),
  } satisfies Caller
})

const sessionCaller = Effect.fnUntraced(function* (token: string, address: string) {
  const secrets = yield* Secrets
  const accountStore = yield* AccountStore
  const sessionId = yield* secrets.verifySession(token)
  const member = sessionId === undefined ? undefined : yield* accountStore.findSession(sessionId)
  if (sessionId === undefined || member === undefined) {
    return yield* new Unauthenticated({ detail: "Invalid or expired session" })
  }
  return {
    kind: "session",
    audience: member.tier,
    address,
    member,
    sessionId,
    bundle: yield* licenceOf(member),
  } satisfies Caller
})

export const looksLikeSession = (secret: string): boolean => /^[\w-]+\.[\w-]+\.[\w-]+$/.test(secret)

/** A credential that is present but wrong fails, also where anonymous callers are welcome. */
export const authenticate = (
  credential: string | undefined,
  address: string,
): Effect.Effect<
  Caller,
  Unauthenticated | Unavailable,
  AccountStore | DeviceStore | FlagStore | KeyStore | Secrets
> => {
  if (credential === undefined) return Effect.succeed({ kind: "anonymous", audience: "anonymous", address })
  const secret = trimCredential(credential)
  if (secret.startsWith(agentKeyPrefix)) return agentCaller(secret, address)
  return looksLikeSession(secret) ? sessionCaller(secret, address) : keyCaller(secret, address)
}

import { Effect, Redacted } from "effect"
import { authenticate, looksLikeSession, trimCredential } from "../../identity/credentials/authenticate.ts"
import { Secrets } from "../../identity/secrets.ts"
import { type Caller, signInRequired } from "../../kernel/access/caller.ts"
import { FlagStore, type Flags } from "../../kernel/access/flags.ts"
import { keyScopes } from "../../kernel/access/key-scopes.ts"
import { acceptsKind, type Policy } from "../../kernel/access/policy.ts"
import { Unauthenticated } from "../../kernel/errors.ts"
import { unrestricted } from "../../kernel/internal/address-allowlist.ts"
import type { InternalKey } from "../../kernel/internal/internal-key.ts"
import { InternalSettings } from "../../kernel/internal/settings.ts"
import { InternalKeyStore } from "./key-store.ts"
import { type CallOrigin, checkNetwork } from "./network-check.ts"
import { SessionTokens } from "./session-tokens.ts"

export interface PresentedCall extends CallOrigin {
  /** A key or a token. */
  readonly credential: string | undefined
  readonly companion: string | undefined
}

const sharedKeyId = "ffffffff-ffff-ffff-ffff-ffffffffffff"

/** The shared key's epoch comes from its digest, so that replacing the key ends its session tokens. */
const sharedKeyOf = (digest: string): InternalKey => ({
  id: sharedKeyId,
  orgId: null,
  exportTier: "premium",
  adminId: null,
  epoch: Number.parseInt(digest.slice(0, 8), 16),
  ...unrestricted,
})

const sharedDigest = Effect.gen(function* () {
  const secrets = yield* Secrets
  const { sharedKey } = yield* InternalSettings
  return sharedKey && secrets.digest(Redacted.value(sharedKey))
})

const checkCompanion = Effect.fnUntraced(function* (digest: string | null, given: string | undefined) {
  const internalSettings = yield* InternalSettings
  const secrets = yield* Secrets
  const holds =
    digest === null ? !internalSettings.requirePairedToken : secrets.matches(trimCredential(given ?? ""), digest)
  if (!holds) return yield* new Unauthenticated({ detail: "Missing or invalid companion token (x-int-token)" })
})

const callerOf = (internalKey: InternalKey, { address }: CallOrigin): Caller => ({
  kind: "internal",
  audience: "internal",
  plane: "internal",
  address,
  internalKey,
})

const keyCaller = Effect.fnUntraced(function* (secret: string, presented: PresentedCall) {
  const [secrets, keys, shared] = [yield* Secrets, yield* InternalKeyStore, yield* sharedDigest]
  if (shared !== undefined) {
    return secrets.matches(secret, shared) ? callerOf(sharedKeyOf(shared), presented) : yield* signInRequired()
  }
  const { companionDigest, ...key } =
    (yield* keys.findLive("digest", secrets.digest(secret))) ?? (yield* signInRequired())
  yield* checkCompanion(companionDigest, presented.companion)
  yield* checkNetwork("key", key, presented)
  yield* keys.markUsed(key.id)
  return callerOf(key, presented)
})

const tokenCaller = Effect.fnUntraced(function* (token: string, origin: CallOrigin, flags: Flags) {
  const sessionTokens = yield* SessionTokens
  const invalid = (): Unauthenticated => new Unauthenticated({ detail: "Invalid or expired session token" })
  const claims = flags.has("int_session_tokens_enabled") ? yield* sessionTokens.verify(token) : undefined
  if (claims === undefined) return yield* invalid()
  const internalKeyStore = yield* InternalKeyStore
  const shared = yield* sharedDigest
  const key = shared === undefined ? yield* internalKeyStore.findLive("id", claims.sub) : sharedKeyOf(shared)
  if (key?.id !== claims.sub || key.epoch !== claims.epoch) return yield* invalid()
  yield* checkNetwork("session_key", { ips: claims.ip_allowlist, domains: claims.domain_allowlist }, origin)
  return { ...callerOf(key, origin), byToken: true } satisfies Caller
})

/** On this plane a bundle key's replies follow the tier at which it was minted, not its owner's platform tier. */
const bundleCaller = Effect.fnUntraced(function* (secret: string, presented: PresentedCall, flags: Flags) {
  if (!flags.has("enable_global_intel_license")) return yield* signInRequired()
  const caller: Caller = yield* authenticate(secret, presented.address)
  yield* checkCompanion(null, presented.companion)
  return { ...caller, audience: caller.bundle?.tier ?? "registered", plane: "internal" } satisfies Caller
})

/** The plane's access check. A public credential is unknown here, unless the policy names its kind. */
export const admit = Effect.fnUntraced(function* (presented: PresentedCall, policy: Pick<Policy, "accepts">) {
  const internalSettings = yield* InternalSettings
  yield* checkNetwork("system", internalSettings.system, presented)
  if (presented.credential === undefined) return yield* signInRequired()
  const flagStore = yield* FlagStore
  const secret = trimCredential(presented.credential)
  const { enabled: flags } = yield* flagStore.current
  if (acceptsKind(policy, "bundle") && secret.startsWith(keyScopes.api_global_intel.prefix)) {
    return yield* bundleCaller(secret, presented, flags)
  }
  if (!looksLikeSession(secret)) return yield* keyCaller(secret, presented)
  return yield* acceptsKind(policy, "session")
    ? authenticate(secret, presented.address)
    : tokenCaller(secret, presented, flags)
})

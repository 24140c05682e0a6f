import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { noSuchFeature, Unauthenticated } from "../../kernel/errors.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { InternalSettings } from "../../kernel/internal/settings.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { SessionTokens } from "./session-tokens.ts"

export const mintSessionToken = useCase({
  name: "mintSessionToken",
  summary: "Trade a key and its companion token for a short-lived token",
  // The flag is checked in `run` and not in the policy, because a caller without access must be refused first.
  policy: internalPolicy(),
  input: Schema.Struct({}),
  output: OpenStruct({ access_token: Schema.String, token_type: Schema.Literal("Bearer"), expires_in: Schema.Int }),
  run: Effect.fnUntraced(function* (_, { caller: { internalKey, byToken }, flags }) {
    if (!flags.has("int_session_tokens_enabled")) return yield* noSuchFeature()
    // A token that could renew itself would never expire.
    if (internalKey === undefined || byToken)
      return yield* new Unauthenticated({ detail: "Minting needs the key itself" })
    const sessionTokens = yield* SessionTokens
    const { id, epoch, ips, domains } = internalKey
    const { sessionSeconds } = yield* InternalSettings
    const claims = { sub: id, epoch, ip_allowlist: ips, domain_allowlist: domains }
    const access_token = yield* sessionTokens.sign(claims, sessionSeconds)
    return { access_token, token_type: "Bearer" as const, expires_in: sessionSeconds }
  }),
})

import { SessionClaims, SessionTokens } from "@glacis/domain/surfaces/internal/session-tokens"
import { Clock, Effect, Layer, Option, type Redacted, Schema } from "effect"
import { signedTokens } from "../../identity/signed-tokens.ts"

const decodeClaims = Schema.decodeUnknownOption(SessionClaims)

export const sessionTokensLayer = (secret: Redacted.Redacted): Layer.Layer<SessionTokens> => {
  const { sign, verify } = signedTokens(secret, "glacis-internal")
  return Layer.succeed(SessionTokens, {
    sign: (claims, seconds) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        sign({ ...claims, iat: Math.floor(now / 1000) }, now + seconds * 1000),
      ),
    verify: (token) => Effect.map(verify(token), (payload) => Option.getOrUndefined(decodeClaims(payload))),
  })
}

import { createHash } from "node:crypto"
import { Clock, Effect, Redacted } from "effect"
import { type JWTPayload, jwtVerify, SignJWT } from "jose"

/** JWTs for one purpose. Each audience has a key of its own, so that no token passes for another kind. */
export const signedTokens = (secret: Redacted.Redacted, audience: string) => {
  const key = createHash("sha256")
    .update(`${audience}:${Redacted.value(secret)}`)
    .digest()
  return {
    sign: (claims: JWTPayload, expiresAt: number): Effect.Effect<string> =>
      Effect.promise(() =>
        new SignJWT({ ...claims, aud: audience, exp: Math.floor(expiresAt / 1000) })
          .setProtectedHeader({ alg: "HS256", typ: "JWT" })
          .sign(key),
      ),
    verify: (token: string): Effect.Effect<JWTPayload | undefined> =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        Effect.promise(() =>
          jwtVerify(token, key, { algorithms: ["HS256"], audience, currentDate: new Date(now) }).then(
            ({ payload }) => payload,
            () => undefined,
          ),
        ),
      ),
  }
}

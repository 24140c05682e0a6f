import { createHash, randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from "node:crypto"
import { Secrets } from "@glacis/domain/identity/secrets"
import { Effect, Layer, type Redacted } from "effect"
import { signedTokens } from "./signed-tokens.ts"

/** One of OWASP's equivalent settings, chosen for its 32 MiB: sign-ins come in parallel. */
const cost = { N: 2 ** 15, r: 8, p: 3 }

const stretch = (password: string, salt: Buffer, options: ScryptOptions): Effect.Effect<Buffer> =>
  Effect.callback((resume) =>
    scrypt(password.normalize("NFKC"), salt, 32, { ...options, maxmem: 2 ** 28 }, (error, hash) =>
      resume(error === null ? Effect.succeed(hash) : Effect.die(error)),
    ),
  )

const formatHash = (salt: Buffer, hash: Buffer): string =>
  ["scrypt", cost.N, cost.r, cost.p, salt.toString("base64"), hash.toString("base64")].join("$")

const decoyHash = formatHash(Buffer.alloc(16), Buffer.alloc(32))

const sha256 = (text: string): Buffer => createHash("sha256").update(text).digest()

/** How credentials are made and kept. */
export const secretsLayer = (secret: Redacted.Redacted): Layer.Layer<Secrets> => {
  const sessions = signedTokens(secret, "glacis-session")
  return Layer.succeed(Secrets, {
    randomToken: Effect.sync(() => randomBytes(24).toString("hex")),
    digest: (token) => sha256(token).toString("hex"),
    matches: (token, digest) => timingSafeEqual(sha256(token), Buffer.from(digest, "hex")),
    hashPassword: (password) => {
      const salt = randomBytes(16)
      return Effect.map(stretch(password, salt, cost), (hash) => formatHash(salt, hash))
    },
    verifyPassword: (password, stored) => {
      const [, N, r, p, salt = "", hash = ""] = (stored ?? decoyHash).split("$")
      return stretch(password, Buffer.from(salt, "base64"), { N: Number(N), r: Number(r), p: Number(p) }).pipe(
        Effect.map((actual) => timingSafeEqual(actual, Buffer.from(hash, "base64")) && stored !== null),
      )
    },
    signSession: (sessionId, expiresAt) => sessions.sign({ jti: sessionId }, expiresAt),
    verifySession: (token) => Effect.map(sessions.verify(token), (claims) => claims?.jti),
  })
}

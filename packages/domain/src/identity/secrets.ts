import { Context, type Effect } from "effect"

export class Secrets extends Context.Service<
  Secrets,
  {
    /** Random letters and digits, enough for a key. */
    readonly randomToken: Effect.Effect<string>
    /** For random tokens, which need no salt or stretching. */
    digest(token: string): string
    /** Whether the token has this digest, in constant time. */
    matches(token: string, digest: string): boolean
    hashPassword(password: string): Effect.Effect<string>
    /** Takes as long without a hash as with one, so that timing does not tell which accounts exist. */
    verifyPassword(password: string, hash: string | null): Effect.Effect<boolean>
    signSession(sessionId: string, expiresAt: number): Effect.Effect<string>
    /** The session's id, if this instance signed the token and it has not expired. */
    verifySession(token: string): Effect.Effect<string | undefined>
  }
>()("glacis/identity/Secrets") {}

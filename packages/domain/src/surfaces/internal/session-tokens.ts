import { Context, type Effect, Schema } from "effect"

export const SessionClaims = Schema.Struct({
  sub: Schema.String,
  epoch: Schema.Int,
  ip_allowlist: Schema.Array(Schema.String),
  domain_allowlist: Schema.Array(Schema.String),
})
export type SessionClaims = typeof SessionClaims.Type

/** Signed differently from users' sessions, so that neither kind of token is accepted as the other. */
export class SessionTokens extends Context.Service<
  SessionTokens,
  {
    sign(claims: SessionClaims, seconds: number): Effect.Effect<string>
    /** The claims, if this instance signed the token and it has not expired. */
    verify(token: string): Effect.Effect<SessionClaims | undefined>
  }
>()("glacis/surfaces/SessionTokens") {}

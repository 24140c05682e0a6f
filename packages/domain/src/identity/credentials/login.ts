import { Clock, Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { Unauthenticated } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, Text } from "../../kernel/text.ts"
import { AccountStore } from "../accounts/account-store.ts"
import { Secrets } from "../secrets.ts"
import { throttled } from "./throttle.ts"

const sessionSeconds = 12 * 3600

export const normaliseEmail = (email: string): string => email.trim().toLowerCase()

/** The account, if the password is correct. */
export const checkPassword = Effect.fnUntraced(function* (email: string, password: string, address: string) {
  const secrets = yield* Secrets
  const accountStore = yield* AccountStore
  const account = yield* accountStore.findLogin(email)
  const verify = secrets.verifyPassword(password, account?.passwordHash ?? null)
  // The address is stored as a digest, because people sometimes type their password into the e-mail field.
  return (yield* throttled(secrets.digest(email), address, verify)) ? account : undefined
})

export const login = useCase({
  name: "login",
  summary: "Sign in",
  policy: { accepts: "anyone" },
  input: Schema.Struct({ email: FilledText(254), password: Text(1024) }),
  output: OpenStruct({ access_token: Schema.String, token_type: Schema.Literal("Bearer"), expires_in: Schema.Int }),
  run: Effect.fnUntraced(function* ({ email, password }, { caller }) {
    const accountStore = yield* AccountStore
    const account = yield* checkPassword(normaliseEmail(email), password, caller.address)
    const expiresAt = (yield* Clock.currentTimeMillis) + sessionSeconds * 1000
    const sessionId = account && (yield* accountStore.openSession(account, expiresAt))
    if (sessionId === undefined) return yield* new Unauthenticated({ detail: "Wrong e-mail or password" })
    const secrets = yield* Secrets
    const token = yield* secrets.signSession(sessionId, expiresAt)
    return { access_token: token, token_type: "Bearer" as const, expires_in: sessionSeconds }
  }),
})

export const logout = useCase({
  name: "logout",
  summary: "End this session",
  policy: { accepts: ["session"] },
  input: Schema.Struct({}),
  output: OpenStruct({ status: Schema.Literal("signed_out") }),
  run: Effect.fnUntraced(function* (_, { caller: { sessionId } }) {
    const accountStore = yield* AccountStore
    if (sessionId !== undefined) yield* accountStore.closeSession(sessionId)
    return { status: "signed_out" as const }
  }),
})

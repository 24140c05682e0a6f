import { Effect } from "effect"
import { normaliseEmail } from "../credentials/login.ts"
import { Secrets } from "../secrets.ts"
import { AccountStore } from "./account-store.ts"

/** Adds a global admin to an organisation, unless there is one. Gives the sign-in of an admin that it made. */
export const ensureFirstAdmin = Effect.fn("ensureFirstAdmin")(function* (
  orgId: string,
  wanted: { readonly email: string; readonly password: string | undefined },
) {
  const accounts = yield* AccountStore
  const secrets = yield* Secrets
  if (yield* accounts.hasGlobalAdmin) return undefined
  const email = normaliseEmail(wanted.email)
  const password = wanted.password ?? (yield* secrets.randomToken).slice(0, 20)
  const passwordHash = yield* secrets.hashPassword(password)
  const created = yield* accounts.createFirstAdmin({ orgId, email, passwordHash, role: "global_admin" })
  return created ? { email, password } : undefined
})

import { randomBytes } from "node:crypto"
import { text } from "node:stream/consumers"
import type { UserView } from "@glacis/domain/identity/accounts/user-store"
import { Role } from "@glacis/domain/kernel/access/caller"
import { Tier } from "@glacis/domain/kernel/shaping/tier"
import { Effect, type Option } from "effect"
import { Flag } from "effect/cli"
import { switchFlag } from "../backend/flags.ts"
import type { Backend } from "../backend/open-backend.ts"
import { given } from "../terminal/optional-flags.ts"
import { columns } from "./administer.ts"
import { allTeams, pick } from "./references.ts"

export const users = columns<UserView>({
  USER: ({ email, service_account }) => (service_account ? `${email.split("@")[0]} (service account)` : email),
  ROLE: ({ role }) => role,
  TIER: ({ tier }) => tier,
  BUNDLE: ({ global_intel_tier }) => global_intel_tier ?? "",
  STATE: ({ disabled }) => (disabled ? { text: "disabled", style: "red" } : "active"),
  ID: ({ id }) => id,
})

const teamsFlag = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.atMost(200))

export const standingFlags = {
  role: Flag.Literals("role", Role.literals).pipe(Flag.withDescription("What the user may manage"), Flag.optional),
  tier: Flag.Literals("tier", Tier.literals).pipe(Flag.withDescription("Instead of the organisation's"), Flag.optional),
  memberOf: teamsFlag("team", "A team to be a member of; repeatable"),
  adminOf: teamsFlag("team-admin", "A team to be an admin of; repeatable"),
}

interface Standing {
  readonly role: Option.Option<Role>
  readonly tier: Option.Option<Tier>
  readonly memberOf: ReadonlyArray<string>
  readonly adminOf: ReadonlyArray<string>
}

/** The role, tier and teams that the flags name, as input fields. */
export const standingIn = Effect.fnUntraced(function* (backend: Backend, orgId: string, options: Standing) {
  const { items } = yield* allTeams(backend, orgId)
  const named = (names: ReadonlyArray<string>, role: "member" | "team_admin") =>
    Effect.forEach(names, (name) => Effect.map(pick("team", items, name), ({ id }) => ({ team_id: id, role })))
  const teams = [...(yield* named(options.memberOf, "member")), ...(yield* named(options.adminOf, "team_admin"))]
  return { ...given({ role: options.role, tier: options.tier }), ...(teams.length > 0 && { teams }) }
})

/** No flag takes the password itself: it would show in the process list and the shell's history. */
export const passwordFlag = switchFlag("password-stdin", "Read the password from standard input instead of making one")

/** Runs `save` with the piped password, or with a new one that the result then carries. */
export const withPassword = Effect.fnUntraced(function* <E>(
  piped: boolean,
  save: (password: string) => Effect.Effect<UserView, E>,
): Effect.fn.Return<UserView & { readonly password?: string }, E> {
  if (piped) return yield* save((yield* Effect.promise(() => text(process.stdin))).replace(/\r?\n$/, ""))
  const password = randomBytes(15).toString("base64url")
  return { ...(yield* save(password)), password }
})

export const describeSignIn = (user: UserView & { readonly password?: string }): string =>
  users.one(user) + (user.password === undefined ? "" : `\n\npassword: ${user.password}  (shown this once)`)

import { Effect, Schema } from "effect"
import { type Caller, holdsRole, memberOf, Role } from "../../kernel/access/caller.ts"
import {
  forbidIf,
  forManagers,
  grantRefusal,
  isGlobalAdmin,
  manages,
  visibleOrganization,
} from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, invalidField, NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { normaliseEmail } from "../credentials/login.ts"
import { requireHeldOfAccount, requireHeldOfTeams } from "../organizations/held-bundles.ts"
import { managedOrganization } from "../organizations/organizations.ts"
import { ById, Removed, removed } from "../removal.ts"
import { Secrets } from "../secrets.ts"
import { Email, Memberships, NewPassword, requireTeamsOf } from "./user-input.ts"
import { type UserChange, UserStore, UserView } from "./user-store.ts"

/** A user of another tenant is reported as not found. */
export const managedUser = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const userStore = yield* UserStore
  const user = yield* userStore.find(id)
  if (user !== undefined && manages(yield* memberOf(caller), user.org_id)) return user
  return yield* new NotFound({ detail: "No such user" })
})

export const editableUser = Effect.fnUntraced(function* (caller: Caller, id: string) {
  const user = yield* managedUser(caller, id)
  yield* forbidIf(!holdsRole((yield* memberOf(caller)).role, user.role) && "That user has a higher role than yours")
  return user
})

export const changeUser = Effect.fnUntraced(function* (caller: Caller, { id, org_id }: UserView, change: UserChange) {
  const userStore = yield* UserStore
  const { password_hash, ...shown } = change
  yield* audited(caller, userStore.update(id, change, caller.sessionId), () => ({
    action: "user.update",
    orgId: org_id,
    target: id,
    detail: { ...shown, ...(password_hash && { password_changed: true }) },
  }))
  return yield* managedUser(caller, id)
})

const isOnTeam = ({ teams }: UserView, teamId: string): boolean =>
  teams.some(({ team_id }) => team_id === teamId.toLowerCase())

const lockout = (): Conflict => new Conflict({ detail: "You cannot disable, demote or remove yourself" })

const userList = <Name extends string>(name: Name, summary: string, only: { readonly serviceAccount?: true }) =>
  useCase({
    name,
    summary,
    policy: forManagers,
    input: Schema.Struct({ org_id: Schema.optionalKey(Uuid), email: Schema.optionalKey(Text(254)), ...pageFields() }),
    output: PageOf(UserView),
    run: Effect.fnUntraced(function* ({ org_id, email, ...page }, { caller }) {
      const userStore = yield* UserStore
      const orgId = yield* visibleOrganization(caller, org_id)
      return yield* userStore.list({ ...only, orgId, email: email && normaliseEmail(email) }, page)
    }),
  })

export const listUsers = userList("listUsers", "List users, service accounts included", {})

export const listServiceAccounts = userList("listServiceAccounts", "List service accounts", { serviceAccount: true })

export const getUser = useCase({
  name: "getUser",
  summary: "Show a user",
  policy: forManagers,
  input: ById,
  output: UserView,
  run: ({ id }, { caller }) => managedUser(caller, id),
})

export const updateUser = useCase({
  name: "updateUser",
  summary: "Change the given fields of a user; a null tier follows the organisation's",
  policy: forManagers,
  input: Schema.Struct({
    id: Uuid,
    email: Schema.optionalKey(Email),
    password: Schema.optionalKey(NewPassword),
    org_id: Schema.optionalKey(Uuid),
    role: Schema.optionalKey(Role),
    tier: Schema.optionalKey(Schema.NullOr(Tier)),
    teams: Schema.optionalKey(Memberships),
    disabled: Schema.optionalKey(Schema.Boolean),
  }),
  output: UserView,
  run: Effect.fnUntraced(function* ({ id, email, password, ...change }, call) {
    const { caller } = call
    const admin = yield* memberOf(caller)
    const user = yield* editableUser(caller, id)
    const moves = (change.org_id?.toLowerCase() ?? user.org_id) !== user.org_id
    yield* forbidIf(moves && !isGlobalAdmin(admin) && "Only a global admin moves a user")
    const organization = yield* managedOrganization(caller, change.org_id ?? user.org_id)
    const role = change.role ?? user.role
    // Whoever sets a password can sign in with it, and so gains the account's tier.
    if (change.role !== undefined || change.tier !== undefined || password !== undefined) {
      const tier = change.tier === null ? organization.tier : (change.tier ?? user.tier)
      yield* forbidIf(grantRefusal(admin, { role, tier }))
    }
    if (user.id === admin.userId && (change.disabled || role !== user.role)) return yield* lockout()
    // A session that was left open or stolen must not be enough to take the account for good.
    yield* forbidIf(
      user.id === admin.userId &&
        password !== undefined &&
        "Your own password is changed with the current one: in the console's Account and usage, or at POST /api/v1/auth/password",
    )
    if (user.service_account && password !== undefined) {
      return yield* invalidField("password", "A service account cannot sign in")
    }
    const secrets = yield* Secrets
    yield* requireTeamsOf(organization.id, change.teams ?? [])
    const joined = change.teams?.filter(({ team_id }) => !isOnTeam(user, team_id))
    yield* requireHeldOfTeams(call, joined ?? [])
    if (password !== undefined) yield* requireHeldOfAccount(call, user)
    return yield* changeUser(caller, user, {
      ...(moves && { teams: [] }),
      ...change,
      ...(email !== undefined && { email: normaliseEmail(email) }),
      ...(password !== undefined && { password_hash: yield* secrets.hashPassword(password) }),
    })
  }),
})

export const removeUser = useCase({
  name: "removeUser",
  summary: "Remove a user or a service account, with its keys and sessions",
  policy: forManagers,
  input: ById,
  output: Removed,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { id, org_id, email } = yield* editableUser(caller, input.id)
    if (id === caller.member?.userId) return yield* lockout()
    const userStore = yield* UserStore
    yield* audited(caller, userStore.remove(id), () => ({
      action: "user.remove",
      orgId: org_id,
      target: id,
      detail: { email },
    }))
    return removed(id)
  }),
})

import { Effect, Schema } from "effect"
import { memberOf, Role } from "../../kernel/access/caller.ts"
import { forbidIf, forManagers, grantRefusal, isGlobalAdmin } from "../../kernel/access/role-authority.ts"
import { type Call, useCase } from "../../kernel/access/use-case.ts"
import { Tier } from "../../kernel/shaping/tier.ts"
import { Uuid } from "../../kernel/text.ts"
import { audited } from "../admin-log.ts"
import { normaliseEmail } from "../credentials/login.ts"
import { requireHeldOfTeams } from "../organizations/held-bundles.ts"
import { OrganizationStore } from "../organizations/organization-store.ts"
import { managedOrganization } from "../organizations/organizations.ts"
import { Secrets } from "../secrets.ts"
import { Email, Memberships, NewPassword, requireTeamsOf } from "./user-input.ts"
import { type UserFields, UserStore, UserView } from "./user-store.ts"
import { managedUser } from "./users.ts"

const Placement = Schema.Struct({
  org_id: Schema.optionalKey(Uuid),
  tier: Schema.optionalKey(Tier),
  role: Schema.optionalKey(Role),
  teams: Schema.optionalKey(Memberships),
})

const addUser = Effect.fnUntraced(function* (
  call: Call,
  orgId: string,
  login: Pick<UserFields, "email" | "password_hash">,
  { tier, role = "member", teams = [] }: typeof Placement.Type,
) {
  const userStore = yield* UserStore
  const { caller } = call
  const organization = yield* managedOrganization(caller, orgId)
  yield* forbidIf(grantRefusal(yield* memberOf(caller), { role, tier: tier ?? organization.tier }))
  yield* requireTeamsOf(organization.id, teams)
  yield* requireHeldOfTeams(call, teams)
  const id = yield* userStore.create({ ...login, org_id: orgId, tier: tier ?? null, role, teams })
  return yield* managedUser(caller, id)
})

const creationOf = ({ id, org_id, email, role, tier, teams }: UserView) =>
  ({ action: "user.create", orgId: org_id, target: id, detail: { email, role, tier, teams } }) as const

/**
 * A personal organisation is named after its user's e-mail address. An earlier holder of the address may have left one
 * of that name behind, hence the suffix.
 */
const createPersonalOrganization = Effect.fnUntraced(function* (email: string, tier: Tier) {
  const [organizations, secrets] = [yield* OrganizationStore, yield* Secrets]
  const suffix = secrets.digest(yield* secrets.randomToken).slice(0, 8)
  return yield* Effect.catchTag(organizations.create(email, tier), "Conflict", () =>
    organizations.create(`${email} ${suffix}`, tier),
  )
})

export const createUser = useCase({
  name: "createUser",
  summary: "Create a user; without org_id a global admin's gets a personal organisation",
  policy: forManagers,
  input: Schema.Struct({ email: Email, password: NewPassword, ...Placement.fields }),
  output: UserView,
  run: Effect.fnUntraced(function* ({ email, password, ...placement }, call) {
    const secrets = yield* Secrets
    const { caller } = call
    const admin = yield* memberOf(caller)
    const login = { email: normaliseEmail(email), password_hash: yield* secrets.hashPassword(password) }
    const create = Effect.gen(function* () {
      if (placement.org_id !== undefined || !isGlobalAdmin(admin)) {
        return yield* addUser(call, placement.org_id ?? admin.orgId, login, placement)
      }
      const { tier = "registered", ...followingItsTier } = placement
      return yield* addUser(call, yield* createPersonalOrganization(login.email, tier), login, followingItsTier)
    })
    return yield* audited(caller, create, creationOf)
  }),
})

const AccountName = Schema.String.check(
  Schema.makeFilter((text: string) => /^[\w.-]{1,64}$/.test(text) || "Expected 1 to 64 letters, digits or . _ -"),
)

/** Unique within the organisation, and in a domain that can never receive mail. */
export const serviceAccountEmail = (name: string, orgId: string): string => normaliseEmail(`${name}@${orgId}.invalid`)

export const createServiceAccount = useCase({
  name: "createServiceAccount",
  summary: "Create a user that holds keys but cannot sign in",
  policy: forManagers,
  input: Schema.Struct({ name: AccountName, ...Placement.fields }),
  output: UserView,
  run: Effect.fnUntraced(function* ({ name, ...placement }, call) {
    const { caller } = call
    const orgId = placement.org_id ?? (yield* memberOf(caller)).orgId
    const login = { email: serviceAccountEmail(name, orgId), password_hash: null }
    return yield* audited(caller, addUser(call, orgId, login, placement), creationOf)
  }),
})

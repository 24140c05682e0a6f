import { DateTime, Effect, Schema, SchemaGetter } from "effect"
import { BundleTier } from "../../kernel/access/bundle.ts"
import { forGlobalAdmins, forManagers } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { intBetween } from "../../kernel/paging.ts"
import { toInstant, Uuid } from "../../kernel/text.ts"
import { UserView } from "../accounts/user-store.ts"
import { changeUser, editableUser } from "../accounts/users.ts"
import { ById } from "../removal.ts"
import { requireHeld } from "./held-bundles.ts"
import { OrganizationView } from "./organization-store.ts"
import { changeOrganization } from "./organizations.ts"
import { TeamView } from "./team-store.ts"
import { changeTeam } from "./teams.ts"

/** A licence is valid through the whole of its last day. */
const toEndOfDay = (text: string): string => (/[T ]/.test(text) ? text : `${text}T23:59:59.999Z`)

/** Without a zone it is in UTC. */
const Expiry = Schema.String.check(
  Schema.isPattern(/^2\d{3}-\d\d-\d\d([T ].{1,24})?$/, { message: "Expected an ISO 8601 date or instant" }),
).pipe(
  Schema.decodeTo(Schema.DateTimeUtcFromString, {
    decode: SchemaGetter.transform(toEndOfDay),
    encode: SchemaGetter.passthrough(),
  }),
)

export const grantUserBundle = useCase({
  name: "grantUserBundle",
  summary: "Give a user a Global Intel licence",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, tier: BundleTier, expires_at: Schema.optionalKey(Schema.NullOr(Expiry)) }),
  output: UserView,
  run: Effect.fnUntraced(function* ({ id, tier, expires_at }, call) {
    const user = yield* editableUser(call.caller, id)
    const expiresAt = expires_at ? DateTime.toEpochMillis(expires_at) : null
    yield* requireHeld(call, { tier, expiresAt })
    return yield* changeUser(call.caller, user, {
      global_intel_tier: tier,
      global_intel_expires_at: expiresAt === null ? null : toInstant(expiresAt),
    })
  }),
})

export const withdrawUserBundle = useCase({
  name: "withdrawUserBundle",
  summary: "End a user's own Global Intel licence",
  policy: forManagers,
  input: ById,
  output: UserView,
  run: ({ id }, { caller }) =>
    Effect.flatMap(editableUser(caller, id), (user) =>
      changeUser(caller, user, { global_intel_tier: null, global_intel_expires_at: null }),
    ),
})

export const grantTeamBundle = useCase({
  name: "grantTeamBundle",
  summary: "Give a team's members a Global Intel licence",
  policy: forManagers,
  input: Schema.Struct({ id: Uuid, tier: BundleTier }),
  output: TeamView,
  run: ({ id, tier }, call) =>
    Effect.andThen(
      requireHeld(call, { tier, expiresAt: null }),
      changeTeam(call.caller, id, { global_intel_tier: tier }),
    ),
})

export const withdrawTeamBundle = useCase({
  name: "withdrawTeamBundle",
  summary: "End a team's Global Intel licence",
  policy: forManagers,
  input: ById,
  output: TeamView,
  run: ({ id }, { caller }) => changeTeam(caller, id, { global_intel_tier: null }),
})

export const grantOrganizationBundle = useCase({
  name: "grantOrganizationBundle",
  summary: "Give an organisation a Global Intel licence; seats caps how many users hold bundle keys",
  policy: forGlobalAdmins,
  input: Schema.Struct({ id: Uuid, tier: BundleTier, seats: Schema.optionalKey(intBetween(1, 1_000_000)) }),
  output: OrganizationView,
  run: ({ id, tier, seats }, { caller }) =>
    changeOrganization(caller, id, { global_intel_tier: tier, global_intel_seats: seats ?? null }),
})

export const withdrawOrganizationBundle = useCase({
  name: "withdrawOrganizationBundle",
  summary: "End an organisation's Global Intel licence",
  policy: forGlobalAdmins,
  input: ById,
  output: OrganizationView,
  run: ({ id }, { caller }) => changeOrganization(caller, id, { global_intel_tier: null, global_intel_seats: null }),
})

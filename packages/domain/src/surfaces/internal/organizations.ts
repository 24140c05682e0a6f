import { Effect, Schema } from "effect"
import { UserStore } from "../../identity/accounts/user-store.ts"
import { audited } from "../../identity/admin-log.ts"
import { OrganizationView } from "../../identity/organizations/organization-store.ts"
import { listOrganizations, managedOrganization } from "../../identity/organizations/organizations.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { forGlobalAdmins, forManagers, isGlobalAdmin } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, invalidField, NotFound } from "../../kernel/errors.ts"
import { internalPolicy } from "../../kernel/internal/policy.ts"
import { CurrentLimits } from "../../kernel/metering/limits.ts"
import { pageFields } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, plural, Uuid } from "../../kernel/text.ts"
import { TenancyStore, UnlinkedOrganization } from "./tenancy-store.ts"

const scoping = "enable_org_team_admin_scoping"

const mostUnlinked = 500

export const surveyOrganizations = useCase({
  name: "surveyOrganizations",
  summary: "List the organisations that you manage, with their bundles",
  policy: { ...internalPolicy(scoping), ...forManagers },
  input: Schema.Struct(pageFields(1000, 1000)),
  output: OpenStruct({
    organizations: Schema.Array(OrganizationView),
    total: Schema.Int,
    tier_default_seats: OpenStruct({ registered: Schema.Int, pro: Schema.Int, enterprise: Schema.Int }),
    global_intel_enabled: Schema.Boolean,
    global_intel_lift_enabled: Schema.Boolean,
    unlinked_organizations: Schema.NullOr(Schema.Array(UnlinkedOrganization)),
    unlinked_truncated: Schema.NullOr(Schema.Boolean),
    adopt_merge_enabled: Schema.Boolean,
  }),
  run: Effect.fnUntraced(function* (page, call) {
    const currentLimits = yield* CurrentLimits
    const tenancyStore = yield* TenancyStore
    const { items, total } = yield* listOrganizations.run(page, call)
    const { registered, pro, enterprise } = currentLimits.tiers
    const seesAll = isGlobalAdmin(yield* memberOf(call.caller))
    const unlinked = seesAll ? yield* tenancyStore.unlinked(mostUnlinked + 1) : null
    const licensed = call.flags.has("enable_global_intel_license")
    return {
      organizations: items,
      total,
      tier_default_seats: { registered: registered.baseSeats, pro: pro.baseSeats, enterprise: enterprise.baseSeats },
      global_intel_enabled: licensed,
      global_intel_lift_enabled: licensed && call.flags.has("enable_mpi_tier_separation"),
      unlinked_organizations: unlinked?.slice(0, mostUnlinked) ?? null,
      unlinked_truncated: unlinked && unlinked.length > mostUnlinked,
      adopt_merge_enabled: call.flags.has("enable_org_adopt_and_merge"),
    }
  }),
})

/**
 * Adopting and merging move users between tenants, and whoever manages a user can take over the account, so both need a
 * global admin.
 */
const forMovers: Policy = { ...internalPolicy(scoping, "enable_org_adopt_and_merge"), ...forGlobalAdmins }

export const adoptUsers = useCase({
  name: "adoptUsers",
  summary: "Move the unlinked users of an e-mail domain into an organisation",
  policy: forMovers,
  input: Schema.Struct({ id: Uuid, org_key: FilledText(254) }),
  output: OpenStruct({ organization: OrganizationView, user_ids: Schema.Array(Schema.String) }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const { id } = yield* managedOrganization(caller, input.id)
    const org_key = input.org_key.trim().toLowerCase().replace(/^@/, "")
    const adopt = Effect.gen(function* () {
      const tenancyStore = yield* TenancyStore
      const users = yield* tenancyStore.unlinkedUsers(org_key)
      if (users.length === 0) return yield* new NotFound({ detail: `No unlinked user has an address at ${org_key}` })
      const userStore = yield* UserStore
      for (const user of users) {
        const role = user.role === "tenant_admin" ? "member" : user.role
        yield* userStore.update(user.id, { org_id: id, role, teams: [] }, caller.sessionId)
      }
      return users.map((user) => user.id)
    })
    const user_ids = yield* audited(caller, adopt, (adopted) => ({
      action: "organization.adopt",
      orgId: id,
      target: id,
      detail: { org_key, user_ids: adopted },
    }))
    return { organization: yield* managedOrganization(caller, id), user_ids }
  }),
})

const undecidedAllows = (name: string, count: number): Conflict =>
  new Conflict({
    detail: `${name} has ${plural(count, "organisation-wide allow")}, which would then hold for everyone. Set keep_allows to true or false.`,
  })

export const mergeOrganizations = useCase({
  name: "mergeOrganizations",
  summary: "Move all that another organisation holds into this one, and remove the other",
  policy: forMovers,
  input: Schema.Struct({ id: Uuid, source_org_id: Uuid, keep_allows: Schema.optionalKey(Schema.Boolean) }),
  output: OpenStruct({ organization: OrganizationView, moved: Schema.Record(Schema.String, Schema.Int) }),
  run: Effect.fnUntraced(function* ({ id, source_org_id, keep_allows }, { caller }) {
    const target = yield* managedOrganization(caller, id)
    const source = yield* managedOrganization(caller, source_org_id)
    if (source.id === target.id) return yield* invalidField("source_org_id", "Expected another organisation")
    if (source.is_default) return yield* new Conflict({ detail: "The default organisation cannot be merged away" })
    const tenancyStore = yield* TenancyStore
    const merge = tenancyStore.merge({
      source: source.id,
      target: target.id,
      keepsAllows: (count) =>
        keep_allows === undefined ? Effect.fail(undecidedAllows(source.name, count)) : Effect.succeed(keep_allows),
    })
    const moved = yield* audited(caller, merge, (counts) => ({
      action: "organization.merge",
      orgId: target.id,
      target: target.id,
      detail: { source_org_id: source.id, source_name: source.name, keep_allows, moved: counts },
    }))
    return { organization: yield* managedOrganization(caller, id), moved }
  }),
})

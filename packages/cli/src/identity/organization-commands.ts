import type { OrganizationView } from "@glacis/domain/identity/organizations/organization-store"
import {
  createOrganization,
  removeOrganization,
  updateOrganization,
} from "@glacis/domain/identity/organizations/organizations"
import type { TeamView } from "@glacis/domain/identity/organizations/team-store"
import { createTeam, removeTeam, renameTeam } from "@glacis/domain/identity/organizations/teams"
import { Tier } from "@glacis/domain/kernel/shaping/tier"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import type { Backend } from "../backend/open-backend.ts"
import { given } from "../terminal/optional-flags.ts"
import { adminFlags, administer, columns, confirmRemoval } from "./administer.ts"
import { allOrganizations, allTeams, organizationId, orgFlag, pick } from "./references.ts"

const organizations = columns<OrganizationView>({
  NAME: ({ name }) => name,
  TIER: ({ tier }) => tier,
  BUNDLE: ({ global_intel_tier }) => global_intel_tier ?? "",
  USERS: ({ user_count }) => String(user_count),
  ID: ({ id }) => id,
})

const name = Argument.String("name")
const tier = Flag.Literals("tier", Tier.literals).pipe(Flag.withDescription("The tier that its users have by default"))

export const organizationsCommand = Command.make("organizations").pipe(
  Command.withDescription("Manage tenants"),
  Command.withAlias("orgs"),
  Command.withSubcommands([
    Command.make("list", adminFlags, (options) => administer(options, allOrganizations, organizations.page)).pipe(
      Command.withDescription("List organisations"),
    ),
    Command.make("create", { ...adminFlags, name, tier }, (options) =>
      administer(
        options,
        ({ call }) => call(createOrganization, { name: options.name, tier: options.tier }),
        organizations.one,
      ),
    ).pipe(Command.withDescription("Create an organisation, with the starter rules")),
    Command.make(
      "update",
      {
        ...adminFlags,
        name,
        tier: Flag.optional(tier),
        rename: Flag.String("name").pipe(Flag.withDescription("Its new name"), Flag.optional),
      },
      (options) =>
        administer(
          options,
          Effect.fnUntraced(function* (backend) {
            const id = yield* organizationId(backend, Option.some(options.name))
            const change = given({ name: options.rename, tier: options.tier })
            return yield* backend.call(updateOrganization, { id, ...change })
          }),
          organizations.one,
        ),
    ).pipe(Command.withDescription("Rename an organisation or change its tier")),
    Command.make("remove", { ...adminFlags, name }, (options) =>
      administer(
        options,
        (backend) =>
          Effect.flatMap(organizationId(backend, Option.some(options.name)), (id) =>
            backend.call(removeOrganization, { id }),
          ),
        confirmRemoval,
      ),
    ).pipe(Command.withDescription("Remove an organisation that has no users")),
  ]),
)

const teams = columns<TeamView>({
  NAME: (team) => team.name,
  BUNDLE: ({ global_intel_tier }) => global_intel_tier ?? "",
  MEMBERS: ({ member_count }) => String(member_count),
  ID: ({ id }) => id,
})

const teamFlags = { ...adminFlags, org: orgFlag }

const teamsOf = (backend: Backend, org: Option.Option<string>) =>
  Effect.flatMap(organizationId(backend, org), (id) => allTeams(backend, id))

export const findTeam = (backend: Backend, options: { readonly org: Option.Option<string>; readonly name: string }) =>
  Effect.flatMap(teamsOf(backend, options.org), ({ items }) => pick("team", items, options.name))

export const teamsCommand = Command.make("teams").pipe(
  Command.withDescription("Manage an organisation's teams"),
  Command.withSubcommands([
    Command.make("list", teamFlags, (options) =>
      administer(options, (backend) => teamsOf(backend, options.org), teams.page),
    ).pipe(Command.withDescription("List teams")),
    Command.make("create", { ...teamFlags, name }, (options) =>
      administer(
        options,
        (backend) =>
          Effect.flatMap(organizationId(backend, options.org), (id) =>
            backend.call(createTeam, { id, name: options.name }),
          ),
        teams.one,
      ),
    ).pipe(Command.withDescription("Create a team")),
    Command.make("rename", { ...teamFlags, name, to: Argument.String("new-name") }, (options) =>
      administer(
        options,
        (backend) =>
          Effect.flatMap(findTeam(backend, options), ({ id }) => backend.call(renameTeam, { id, name: options.to })),
        teams.one,
      ),
    ).pipe(Command.withDescription("Rename a team")),
    Command.make("remove", { ...teamFlags, name }, (options) =>
      administer(
        options,
        (backend) => Effect.flatMap(findTeam(backend, options), ({ id }) => backend.call(removeTeam, { id })),
        confirmRemoval,
      ),
    ).pipe(Command.withDescription("Remove a team; its members stay in the organisation")),
  ]),
)

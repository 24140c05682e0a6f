import {
  grantOrganizationBundle,
  grantTeamBundle,
  grantUserBundle,
  withdrawOrganizationBundle,
  withdrawTeamBundle,
  withdrawUserBundle,
} from "@glacis/domain/identity/organizations/grant-bundle"
import { BundleTier } from "@glacis/domain/kernel/access/bundle"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { given } from "../terminal/optional-flags.ts"
import { adminFlags, administer } from "./administer.ts"
import { findTeam } from "./organization-commands.ts"
import { findUser, organizationId, orgFlag, userArgument } from "./references.ts"

const name = Argument.String("name")
const tier = Argument.Literals("tier", [...BundleTier.literals, "none"])

const describe = ({ global_intel_tier }: { readonly global_intel_tier: BundleTier | null }): string =>
  `Global Intel licence: ${global_intel_tier ?? "none"}`

const expires = Flag.String("expires").pipe(Flag.withDescription("A date, such as 2027-06-30"), Flag.optional)

const ofUser = Command.make("user", { ...adminFlags, org: orgFlag, user: userArgument, tier, expires }, (options) =>
  administer(
    options,
    Effect.fnUntraced(function* (backend) {
      const { id } = yield* findUser(backend, options)
      if (options.tier === "none") return yield* backend.call(withdrawUserBundle, { id })
      return yield* backend.call(grantUserBundle, { id, tier: options.tier, ...given({ expires_at: options.expires }) })
    }),
    describe,
  ),
).pipe(Command.withDescription("Set a user's own licence"))

const ofTeam = Command.make("team", { ...adminFlags, org: orgFlag, name, tier }, (options) =>
  administer(
    options,
    Effect.fnUntraced(function* (backend) {
      const { id } = yield* findTeam(backend, options)
      if (options.tier === "none") return yield* backend.call(withdrawTeamBundle, { id })
      return yield* backend.call(grantTeamBundle, { id, tier: options.tier })
    }),
    describe,
  ),
).pipe(Command.withDescription("Set a team's licence"))

const seats = Flag.Int("seats").pipe(Flag.withDescription("How many users may hold bundle keys"), Flag.optional)

const ofOrganization = Command.make("organization", { ...adminFlags, name, tier, seats }, (options) =>
  administer(
    options,
    Effect.fnUntraced(function* (backend) {
      const id = yield* organizationId(backend, Option.some(options.name))
      if (options.tier === "none") return yield* backend.call(withdrawOrganizationBundle, { id })
      return yield* backend.call(grantOrganizationBundle, {
        id,
        tier: options.tier,
        ...given({ seats: options.seats }),
      })
    }),
    describe,
  ),
).pipe(Command.withDescription("Set an organisation's licence"))

export const bundleCommand = Command.make("global-intel").pipe(
  Command.withDescription("Grant or end bundle licences"),
  Command.withSubcommands([ofUser, ofTeam, ofOrganization]),
)

import { serviceAccountEmail } from "@glacis/domain/identity/accounts/create-user"
import { getOwnOrganization } from "@glacis/domain/identity/accounts/own-account"
import { getUser, listUsers } from "@glacis/domain/identity/accounts/users"
import { listOrganizations } from "@glacis/domain/identity/organizations/organizations"
import { listTeams } from "@glacis/domain/identity/organizations/teams"
import { Uuid } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option, Schema } from "effect"
import { Argument, Flag } from "effect/cli"
import type { Backend } from "../backend/open-backend.ts"
import { allPages } from "./administer.ts"

export const orgFlag = Flag.String("org").pipe(Flag.withDescription("The organisation, by name or id"), Flag.optional)

export const userArgument = Argument.String("user").pipe(
  Argument.withDescription("An e-mail address, a service account's name, or an id"),
)

export const pick = <Item extends { readonly id: string; readonly name: string }>(
  noun: string,
  items: ReadonlyArray<Item>,
  wanted: string,
): Effect.Effect<Item, CommandFailed> => {
  const [found, ...others] = items.filter(({ id, name }) => [id, name.toLowerCase()].includes(wanted.toLowerCase()))
  if (found !== undefined && others.length === 0) return Effect.succeed(found)
  const detail =
    found === undefined ? `There is no ${noun} ${wanted}` : `More than one ${noun} is called ${wanted}: give its id`
  return Effect.fail(new CommandFailed({ detail }))
}

export const allOrganizations = ({ call }: Backend) => allPages((page) => call(listOrganizations, page))

/** Without a name, your own. */
export const organizationId = Effect.fnUntraced(function* (backend: Backend, wanted: Option.Option<string>) {
  if (Option.isNone(wanted)) return (yield* backend.call(getOwnOrganization, {})).id
  return (yield* pick("organisation", (yield* allOrganizations(backend)).items, wanted.value)).id
})

/** Narrows a list, if an organisation was named. */
export const organizationFilter = Effect.fnUntraced(function* (backend: Backend, wanted: Option.Option<string>) {
  return Option.isNone(wanted) ? {} : { org_id: yield* organizationId(backend, wanted) }
})

export const allTeams = ({ call }: Backend, orgId: string) =>
  allPages((page) => call(listTeams, { id: orgId, ...page }))

export const findUser = Effect.fnUntraced(function* (
  backend: Backend,
  { user, org }: { readonly user: string; readonly org: Option.Option<string> },
) {
  if (Schema.is(Uuid)(user)) return yield* backend.call(getUser, { id: user })
  const name: string = user
  const email = name.includes("@") ? name : serviceAccountEmail(name, yield* organizationId(backend, org))
  const [found] = (yield* backend.call(listUsers, { email })).items
  return found ?? (yield* new CommandFailed({ detail: `There is no user ${name}` }))
})

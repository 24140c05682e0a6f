import { createServiceAccount, createUser } from "@glacis/domain/identity/accounts/create-user"
import { listServiceAccounts, listUsers, removeUser, updateUser } from "@glacis/domain/identity/accounts/users"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { given } from "../terminal/optional-flags.ts"
import { adminFlags, administer, allPages, confirmRemoval } from "./administer.ts"
import { findUser, organizationFilter, organizationId, orgFlag, userArgument } from "./references.ts"
import { describeSignIn, passwordFlag, standingFlags, standingIn, users, withPassword } from "./user-options.ts"

const flags = { ...adminFlags, org: orgFlag }
const userFlags = { ...flags, user: userArgument }

const list = (useCase: typeof listUsers | typeof listServiceAccounts) =>
  Command.make("list", flags, (options) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const filter = yield* organizationFilter(backend, options.org)
        return yield* allPages((page) => backend.call(useCase, { ...filter, ...page }))
      }),
      users.page,
    ),
  ).pipe(Command.withDescription(useCase.summary))

const create = Command.make(
  "create",
  { ...flags, email: Argument.String("email"), ...standingFlags, piped: passwordFlag },
  (options) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const orgId = yield* organizationId(backend, options.org)
        const user = { email: options.email, org_id: orgId, ...(yield* standingIn(backend, orgId, options)) }
        return yield* withPassword(options.piped, (password) => backend.call(createUser, { ...user, password }))
      }),
      describeSignIn,
    ),
).pipe(Command.withDescription("Create a user"))

const update = Command.make(
  "update",
  {
    ...userFlags,
    ...standingFlags,
    email: Flag.String("email").pipe(Flag.withDescription("A new e-mail address"), Flag.optional),
    moveTo: Flag.String("move-to").pipe(Flag.withDescription("Another organisation"), Flag.optional),
  },
  (options) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const { id, org_id } = yield* findUser(backend, options)
        const orgId = Option.isSome(options.moveTo) ? yield* organizationId(backend, options.moveTo) : org_id
        const standing = yield* standingIn(backend, orgId, options)
        return yield* backend.call(updateUser, { id, org_id: orgId, ...given({ email: options.email }), ...standing })
      }),
      users.one,
    ),
).pipe(Command.withDescription("Change a role, tier, address or organisation; named teams replace the present ones"))

const setDisabled = (name: string, disabled: boolean, description: string) =>
  Command.make(name, userFlags, (options) =>
    administer(
      options,
      (backend) => Effect.flatMap(findUser(backend, options), ({ id }) => backend.call(updateUser, { id, disabled })),
      users.one,
    ),
  ).pipe(Command.withDescription(description))

const resetPassword = Command.make("reset-password", { ...userFlags, piped: passwordFlag }, (options) =>
  administer(
    options,
    Effect.fnUntraced(function* (backend) {
      const { id } = yield* findUser(backend, options)
      return yield* withPassword(options.piped, (password) => backend.call(updateUser, { id, password }))
    }),
    describeSignIn,
  ),
).pipe(Command.withDescription("Replace a lost password, an admin's too, and end the user's sessions"))

const remove = Command.make("remove", userFlags, (options) =>
  administer(
    options,
    (backend) => Effect.flatMap(findUser(backend, options), ({ id }) => backend.call(removeUser, { id })),
    confirmRemoval,
  ),
).pipe(Command.withDescription("Remove an account, with its keys and sessions"))

const upkeep = [
  update,
  setDisabled("disable", true, "End an account's keys and sessions, and refuse new ones"),
  setDisabled("enable", false, "Let a disabled account be used again"),
  remove,
] as const

export const usersCommand = Command.make("users").pipe(
  Command.withDescription("Manage users"),
  Command.withSubcommands([list(listUsers), create, resetPassword, ...upkeep]),
)

const createAccount = Command.make("create", { ...flags, name: Argument.String("name"), ...standingFlags }, (options) =>
  administer(
    options,
    Effect.fnUntraced(function* (backend) {
      const orgId = yield* organizationId(backend, options.org)
      const standing = yield* standingIn(backend, orgId, options)
      return yield* backend.call(createServiceAccount, { name: options.name, org_id: orgId, ...standing })
    }),
    users.one,
  ),
).pipe(Command.withDescription(createServiceAccount.summary))

export const serviceAccountsCommand = Command.make("service-accounts").pipe(
  Command.withDescription("Manage the accounts of CI and other machines"),
  Command.withSubcommands([list(listServiceAccounts), createAccount, ...upkeep]),
)

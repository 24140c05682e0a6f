import type { KeyView } from "@glacis/domain/identity/credentials/key-store"
import { listKeys, resetKeyIssuance, revokeKey } from "@glacis/domain/identity/credentials/keys"
import { mintKeyFor } from "@glacis/domain/identity/credentials/mint-key"
import { KeyScope } from "@glacis/domain/kernel/access/key-scopes"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { switchFlag } from "../backend/flags.ts"
import { notify } from "../terminal/output.ts"
import { adminFlags, administer, allPages, columns } from "./administer.ts"
import { findUser, organizationFilter, orgFlag, userArgument } from "./references.ts"
import { users } from "./user-options.ts"

const keys = columns<KeyView>({
  NAME: ({ name }) => name,
  PREFIX: ({ prefix }) => prefix,
  STATUS: ({ status }) => status,
  EXPIRES: ({ expires_at }) => expires_at.slice(0, 10),
  "LAST USED": ({ last_used_at }) => last_used_at?.slice(0, 10) ?? "never",
  ID: ({ id }) => id,
})

const flags = { ...adminFlags, org: orgFlag }

const list = Command.make(
  "list",
  { ...flags, user: Argument.optional(userArgument), all: switchFlag("all", "Include revoked keys") },
  ({ user, org, all, ...options }) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const filter = Option.isSome(user)
          ? { user_id: (yield* findUser(backend, { user: user.value, org })).id }
          : yield* organizationFilter(backend, org)
        return yield* allPages((page) => backend.call(listKeys, { ...filter, include_revoked: all, ...page }))
      }),
      keys.page,
    ),
).pipe(Command.withDescription("List keys, without their secrets"))

const create = Command.make(
  "create",
  {
    ...flags,
    user: userArgument,
    scope: Flag.Literals("scope", KeyScope.literals).pipe(Flag.withDescription("What the key is for")),
    name: Flag.String("name").pipe(Flag.withDescription("A label (default: the scope)"), Flag.optional),
    days: Flag.Int("expires-days").pipe(Flag.withDescription("30 to 365 (default 90)"), Flag.withDefault(90)),
  },
  (options) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const { scope, days } = options
        const { id } = yield* findUser(backend, options)
        const name = Option.getOrElse(options.name, () => scope)
        const minted = yield* backend.call(mintKeyFor, { id, name, scope, expires_days: days })
        yield* notify(`This key is shown once, and expires on ${minted.expires_at.slice(0, 10)}.`)
        return minted
      }),
      ({ key }) => key,
    ),
).pipe(Command.withDescription("Mint a key, and print it alone on standard output"))

const revoke = Command.make("revoke", { ...adminFlags, id: Argument.String("id") }, (options) =>
  administer(options, ({ call }) => call(revokeKey, { id: options.id }), keys.one),
).pipe(Command.withDescription("Revoke a key"))

const resetIssuance = Command.make("reset-issuance", { ...flags, user: userArgument }, (options) =>
  administer(
    options,
    (backend) => Effect.flatMap(findUser(backend, options), ({ id }) => backend.call(resetKeyIssuance, { id })),
    users.one,
  ),
).pipe(Command.withDescription(resetKeyIssuance.summary))

export const keysCommand = Command.make("keys").pipe(
  Command.withDescription("Manage platform keys"),
  Command.withSubcommands([list, create, revoke, resetIssuance]),
)

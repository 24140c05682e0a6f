import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { adminFlags } from "../identity/administer.ts"

const actions = Effect.promise(() => import("./own-records.ts"))

const list = Command.make("list", adminFlags, (options) =>
  Effect.flatMap(actions, ({ listOwnRecords }) => listOwnRecords(options)),
).pipe(Command.withDescription("List them"))

const ids = Argument.String("id").pipe(Argument.withDescription("As the list shows it"), Argument.atLeast(1))

const remove = Command.make("remove", { ...adminFlags, ids }, (options) =>
  Effect.flatMap(actions, ({ removeOwnRecords }) => removeOwnRecords(options)),
).pipe(Command.withDescription("Remove some, which lifts what they blocked"))

export const recordsCommand = Command.make("records").pipe(
  Command.withDescription("Manage your own advisories, which `glacis sync --from` loaded into the local database"),
  Command.withSubcommands([list, remove]),
)

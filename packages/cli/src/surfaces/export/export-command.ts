import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { adminFlags } from "../../identity/administer.ts"

const to = Flag.String("to").pipe(
  Flag.withDescription("Also write them to this folder, for `glacis sync --from`"),
  Flag.optional,
)

const build = Command.make("build", { ...adminFlags, to }, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./build-export.ts")),
    ({ buildExport }) => buildExport(options),
  ),
).pipe(Command.withDescription("Build the snapshots whose sources have changed, in the local database"))

export const exportCommand = Command.make("export").pipe(
  Command.withDescription("Manage the bulk export"),
  Command.withSubcommands([build]),
)

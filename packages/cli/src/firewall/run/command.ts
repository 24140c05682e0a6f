import { Effect } from "effect"
import { Command } from "effect/cli"
import { flags } from "./flags.ts"

export const runCommand = Command.make("run", flags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./run.ts")),
    ({ run }) => run(options),
  ),
).pipe(Command.withDescription("Run a package manager behind the firewall"))

import { Argument, type Command } from "effect/cli"
import { jsonFlag, operatorFlags, switchFlag } from "../../backend/flags.ts"
import { excludeFlag } from "../exclude-flag.ts"

export const fixFlags = {
  ...operatorFlags,
  paths: Argument.String("path").pipe(
    Argument.withDescription("Lockfiles, or folders that hold them (default: this folder)"),
    Argument.variadic(),
  ),
  dryRun: switchFlag("dry-run", "Show the changes, and make none"),
  major: switchFlag("major", "Also move to other major versions"),
  exclude: excludeFlag,
  allowStale: switchFlag("allow-stale", "Exit with 0, not 3, on stale data"),
  allowUnchecked: switchFlag("allow-unchecked", "Exit with 0, not 3, when some dependencies could not be checked"),
  json: jsonFlag,
}

export type FixCommandOptions = Command.Command.Config.Infer<typeof fixFlags>

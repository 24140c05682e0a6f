import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { jsonFlag, switchFlag } from "../backend/flags.ts"
import { excludeFlag } from "./exclude-flag.ts"

const whyFlags = {
  name: Argument.String("name").pipe(Argument.withDescription("A package: NAME, NAME@VERSION or a package URL")),
  path: Argument.String("path").pipe(
    Argument.withDescription("A lockfile, an SBOM, or a folder that holds them (default: this folder)"),
    Argument.withDefault("."),
  ),
  exclude: excludeFlag,
  all: switchFlag("all", "List up to 1,000 paths to each version in a file, not 10"),
  json: jsonFlag,
}

export const whyCommand = Command.make("why", whyFlags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./why.ts")),
    ({ why }) => why(options),
  ),
).pipe(Command.withDescription("Show the paths from the project to a package"))

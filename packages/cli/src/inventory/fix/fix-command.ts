import { Effect } from "effect"
import { Command } from "effect/cli"
import { fixFlags } from "./fix-flags.ts"

export const fixCommand = Command.make("fix", fixFlags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./fix.ts")),
    ({ fix }) => fix(options),
  ),
).pipe(Command.withDescription("Make the least changes that clear a project's findings"))

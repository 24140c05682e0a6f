import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { databaseFlags } from "../backend/flags.ts"

export const syncCommand = Command.make(
  "sync",
  {
    ...databaseFlags,
    sources: Argument.String("source").pipe(
      Argument.withDescription("Such as osv, npm, kev, epss or nvd (default: all)"),
      Argument.variadic(),
    ),
    from: Flag.String("from").pipe(Flag.withDescription("Load files from this folder instead"), Flag.optional),
  },
  (options) =>
    Effect.flatMap(
      Effect.promise(() => import("./sync.ts")),
      ({ sync }) => sync(options),
    ),
).pipe(Command.withDescription("Update the feeds from their upstreams, or from files"))

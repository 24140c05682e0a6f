import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { databaseFlags, switchFlag } from "../backend/flags.ts"

export const serveCommand = Command.make(
  "serve",
  {
    ...databaseFlags,
    host: Flag.String("host").pipe(Flag.withDescription("The address to listen on (default 127.0.0.1)"), Flag.optional),
    port: Flag.Int("port").pipe(Flag.withDescription("The port to listen on (default 8787)"), Flag.optional),
    sample: switchFlag("sample", "Load sample data into an empty database"),
  },
  (options) =>
    Effect.flatMap(
      Effect.promise(() => import("./serve.ts")),
      ({ serve }) => serve(options),
    ),
).pipe(Command.withDescription("Run the server, and keep the feeds synced"))

import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { databaseFlags } from "../backend/flags.ts"

const load = Effect.promise(() => import("./backups.ts"))

const options = { ...databaseFlags, file: Argument.String("FILE") }

export const backupCommand = Command.make("backup", options, (given) =>
  Effect.flatMap(load, ({ backUpTo }) => backUpTo(given)),
).pipe(Command.withDescription("Write the whole database to a file"))

export const restoreCommand = Command.make("restore", options, (given) =>
  Effect.flatMap(load, ({ restoreFrom }) => restoreFrom(given)),
).pipe(Command.withDescription("Fill a new database, embedded or PostgreSQL, from a backup"))

import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import { exitCodes } from "@glacis/domain/inventory/scan"
import { version } from "@glacis/library/version"
import { Cause, Effect, Exit, Logger, Predicate, References } from "effect"
import { CliError, Command } from "effect/cli"
import { loadCommands } from "./commands.ts"
import { exitWith, notify } from "./terminal/output.ts"
import { parserServices } from "./terminal/parser-services.ts"
import { clearProgress } from "./terminal/progress.ts"

const words = process.argv.slice(2)

const glacis = Effect.map(
  Effect.promise(() => loadCommands(words)),
  (commands) =>
    Command.make("glacis").pipe(
      Command.withDescription("Vulnerability intelligence and a package firewall"),
      Command.withSubcommands(commands),
    ),
)

const rootMessage = (error: unknown): string => {
  if (Predicate.hasProperty(error, "cause") && error.cause) return rootMessage(error.cause)
  return error instanceof Error ? error.message : String(error)
}

const describe = (error: unknown): string => {
  if (!Predicate.hasProperty(error, "detail")) return rootMessage(error)
  return Predicate.hasProperty(error, "cause") && error.cause
    ? `${error.detail}: ${rootMessage(error.cause)}`
    : String(error.detail)
}

const report = (error: unknown): Effect.Effect<void> => {
  clearProgress()
  const isHelp = CliError.isCliError(error) && error._tag === "ShowHelp"
  if (isHelp) return error.errors.length === 0 ? Effect.void : exitWith(exitCodes.couldNotRun)
  return Effect.andThen(notify(`glacis: ${describe(error)}`), exitWith(exitCodes.couldNotRun))
}

// A reader that closes the pipe early, as `head` does, is no failure.
process.stdout.on("error", () => undefined)
// Node would exit with 1, which here means "blocked".
process.on("uncaughtException", (error) => {
  console.error("glacis: unexpected failure:", error)
  process.exit(exitCodes.couldNotRun)
})

const interrupted = 130

Effect.flatMap(glacis, (command) => Command.runWith(command, { version })(words)).pipe(
  Effect.catch(report),
  Effect.catchDefect((defect) => report(`unexpected failure: ${Cause.pretty(Cause.die(defect))}`)),
  Effect.provide(parserServices),
  Effect.provideService(Logger.LogToStderr, true),
  // Spans cost time, so they are made only where something collects them.
  Effect.provideService(References.TracerEnabled, false),
  NodeRuntime.runMain({
    teardown: (exit) => process.exit(process.exitCode ?? (Exit.isSuccess(exit) ? 0 : interrupted)),
  }),
)

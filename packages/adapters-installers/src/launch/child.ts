import { spawn } from "node:child_process"
import { constants } from "node:os"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect } from "effect"
import { findProgram } from "./nested.ts"
import type { Launch } from "./redirect.ts"
import { relaySignals } from "./signals.ts"

/** Gives the exit code that a shell would. A signal goes to the child, which decides when to end. */
export const runChild = ({ command: [program = "", ...args], variables }: Launch) =>
  Effect.callback<number, CommandFailed>((resume) => {
    const env = { ...process.env, ...variables }
    const child = spawn(findProgram(process.env, program) ?? program, args, { env, stdio: "inherit" })
    relaySignals(child)
    child.once("error", ({ message }) => {
      const detail = message.endsWith("ENOENT") ? `There is no command ${program}` : `Cannot run ${program}: ${message}`
      resume(Effect.fail(new CommandFailed({ detail })))
    })
    child.once("exit", (code, signal) => resume(Effect.succeed(code ?? 128 + (signal ? constants.signals[signal] : 0))))
  })

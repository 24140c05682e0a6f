import { spawn } from "node:child_process"
import { constants } from "node:os"
import { Effect } from "effect"
import { InstallerFailed } from "../installer-failed.ts"
import { findProgram } from "./nested.ts"
import type { Launch } from "./redirect.ts"
import { relaySignals } from "./signals.ts"

/** Gives the exit code that a shell would. A signal goes to the child, which decides when to end. */
export const runChild = ({ command: [program = "", ...args], variables }: Launch) =>
  Effect.callback<number, InstallerFailed>((resume) => {
    const env = { ...process.env, ...variables }
    const child = spawn(findProgram(process.env, program) ?? program, args, { env, stdio: "inherit" })
    relaySignals(child)
    child.once("error", ({ message }) => {
      const detail = message.endsWith("ENOENT") ? `There is no command ${program}` : `Cannot run ${program}: ${message}`
      resume(Effect.fail(new InstallerFailed({ detail })))
    })
    child.once("exit", (code, signal) => resume(Effect.succeed(code ?? 128 + (signal ? constants.signals[signal] : 0))))
  })

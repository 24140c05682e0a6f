import { spawn } from "node:child_process"
import { Effect } from "effect"
import { InstallerFailed } from "../installer-failed.ts"
import { findProgram } from "../launch/nested.ts"
import type { Launch } from "../launch/redirect.ts"

const keptCharacters = 4000

/**
 * Gives the end of what the command printed, which is also in its failure. When interrupted, it ends the command and
 * all that this has started, and waits for that, so that nothing writes to a file after it has been put back.
 */
export const runQuietly = ({ command, variables }: Launch, folder: string) =>
  Effect.callback<string, InstallerFailed>((resume) => {
    const [program = "", ...args] = command
    const child = spawn(findProgram(process.env, program) ?? program, args, {
      cwd: folder,
      env: { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0", ...variables },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    })
    let output = ""
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-keptCharacters)
      })
    }
    child.once("error", ({ message }) => {
      output = message
    })
    const closed = new Promise<number | null>((resolve) => child.once("close", resolve))
    const failure = () => new InstallerFailed({ detail: `${program} failed:\n${output.trim()}` })
    void closed.then((code) => resume(code === 0 ? Effect.succeed(output) : Effect.fail(failure())))
    const kill = Effect.ignore(Effect.try(() => child.pid && process.kill(-child.pid, "SIGKILL")))
    return Effect.andThen(kill, Effect.asVoid(Effect.promise(() => closed)))
  })

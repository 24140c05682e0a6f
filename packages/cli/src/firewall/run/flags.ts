import { Argument, type Command } from "effect/cli"
import { operatorFlags, switchFlag } from "../../backend/flags.ts"

export const flags = {
  ...operatorFlags,
  failOpen: switchFlag("fail-open", "Go on with a warning where there is no verdict, or a download cannot be guarded"),
  skipLockfile: switchFlag("skip-lockfile", "Judge downloads alone, so that a refused package can be removed"),
  command: Argument.String("command").pipe(
    Argument.withDescription("After --: npm, npx, pnpm, yarn, bun, pip, uv or poetry, with its arguments"),
    Argument.variadic({ min: 1 }),
  ),
}

export type RunOptions = Command.Command.Config.Infer<typeof flags>

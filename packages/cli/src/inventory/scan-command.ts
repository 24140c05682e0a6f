import { Effect } from "effect"
import { Command } from "effect/cli"
import { scanFlags } from "./scan-flags.ts"

export const scanCommand = Command.make("scan", scanFlags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./scan.ts")),
    ({ scan }) => scan(options),
  ),
).pipe(Command.withDescription("Judge every package of a lockfile or SBOM"))

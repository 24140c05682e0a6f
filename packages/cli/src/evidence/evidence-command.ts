import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { excludeFlag } from "../firewall/finder/exclude-flag.ts"
import { strictnessFlags } from "../firewall/judge.ts"
import { queryFlags } from "../wiring/flags.ts"

const evidenceFlags = {
  ...queryFlags,
  allowStale: strictnessFlags.allowStale,
  allowUnchecked: strictnessFlags.allowUnchecked,
  exclude: excludeFlag,
  targets: Argument.String("target").pipe(
    Argument.withDescription("Package URLs, lockfiles, SBOMs, or folders that hold them (default: this folder)"),
    Argument.variadic(),
  ),
}

export type EvidenceOptions = Command.Command.Config.Infer<typeof evidenceFlags>

export const evidenceCommand = Command.make("evidence", evidenceFlags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./evidence.ts")),
    ({ evidence }) => evidence(options),
  ),
).pipe(Command.withDescription("Report CRA evidence: each component's vulnerabilities, and which are exploited"))

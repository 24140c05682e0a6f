import { Argument, type Command } from "effect/cli"
import { queryFlags } from "../backend/flags.ts"
import { strictnessFlags } from "../firewall/judge.ts"
import { excludeFlag } from "../inventory/exclude-flag.ts"

export const evidenceFlags = {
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

import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { operatorFlags } from "../../wiring/flags.ts"
import { hostNames } from "./hosts.ts"

const flags = {
  ...operatorFlags,
  host: Flag.Literals("host", hostNames).pipe(
    Flag.withDescription("The coding agent; by default it is told from the call"),
    Flag.optional,
  ),
}

export type BridgeOptions = Command.Command.Config.Infer<typeof flags>

export const agentBridgeCommand = Command.make("agent-bridge", flags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./bridge.ts")),
    ({ bridge }) => bridge(options),
  ),
).pipe(Command.withDescription("Answer a coding agent's PreToolUse hook: allow, ask or deny an install command"))

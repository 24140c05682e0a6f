import { Effect } from "effect"
import { Command } from "effect/cli"
import { flags } from "./flags.ts"

export const agentBridgeCommand = Command.make("agent-bridge", flags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./bridge.ts")),
    ({ bridge }) => bridge(options),
  ),
).pipe(Command.withDescription("Answer a coding agent's PreToolUse hook: allow, ask or deny an install command"))

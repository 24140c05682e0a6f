import type { AgentDecision } from "@glacis/domain/firewall/installs/agent-decision"
import { Predicate } from "effect"

export const hostNames = ["claude", "codex", "cursor"] as const
export type HostName = (typeof hostNames)[number]

interface Host {
  readonly canAsk: boolean
  readonly reply: (decision: AgentDecision, reason: string) => object
}

const hookOutput = (decision: AgentDecision, reason: string): object => ({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    ...(decision === undefined
      ? { additionalContext: reason }
      : { permissionDecision: decision, permissionDecisionReason: reason }),
  },
})

export const hosts: Readonly<Record<HostName, Host>> = {
  claude: { canAsk: true, reply: hookOutput },
  // Codex takes any decision but `deny` for a broken hook, and runs the command.
  codex: { canAsk: false, reply: (decision, reason) => (decision === "deny" ? hookOutput(decision, reason) : {}) },
  // Cursor accepts `ask` before a tool call, and does not enforce it.
  cursor: {
    canAsk: false,
    reply: (permission, reason) =>
      permission === undefined ? {} : { permission, user_message: reason, agent_message: reason },
  },
}

/** By the fields that only one host sends. Cursor also runs the hooks in Claude Code's settings. */
export const hostOf = (call: unknown): HostName => {
  if (["cursor_version", "workspace_roots"].some((field) => Predicate.hasProperty(call, field))) return "cursor"
  return Predicate.hasProperty(call, "turn_id") ? "codex" : "claude"
}

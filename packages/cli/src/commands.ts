/** In the order of the help page. */
const loaders = {
  scan: async () => (await import("./inventory/scan-command.ts")).scanCommand,
  fix: async () => (await import("./inventory/fix/fix-command.ts")).fixCommand,
  why: async () => (await import("./inventory/why-command.ts")).whyCommand,
  check: async () => (await import("./firewall/check-command.ts")).checkCommand,
  run: async () => (await import("./firewall/run/command.ts")).runCommand,
  evidence: async () => (await import("./evidence/evidence-command.ts")).evidenceCommand,
  cve: async () => (await import("./intel/cve-command.ts")).cveCommand,
  search: async () => (await import("./intel/search-command.ts")).searchCommand,
  intel: async () => (await import("./surfaces/unified/intel-command.ts")).intelCommand,
  advisory: async () => (await import("./intel/advisory-command.ts")).advisoryCommand,

  enroll: async () => (await import("./firewall/enroll-command.ts")).enrollCommand,
  system: async () => (await import("./firewall/system/command.ts")).systemCommand,
  allow: async () => (await import("./firewall/allowlist/entry-commands.ts")).allowCommand,
  block: async () => (await import("./firewall/allowlist/entry-commands.ts")).blockCommand,
  allowlist: async () => (await import("./firewall/allowlist/allowlist-command.ts")).allowlistCommand,
  rules: async () => (await import("./firewall/rules/rules-command.ts")).rulesCommand,
  exception: async () => (await import("./firewall/exceptions/exception-command.ts")).exceptionCommand,
  approval: async () => (await import("./firewall/approvals/approval-command.ts")).approvalCommand,

  login: async () => (await import("./identity/login-command.ts")).loginCommand,
  doctor: async () => (await import("./firewall/doctor-command.ts")).doctorCommand,
  "agent-bridge": async () => (await import("./firewall/agent-bridge/command.ts")).agentBridgeCommand,
  mcp: async () => (await import("./mcp/mcp-command.ts")).mcpCommand,

  sync: async () => (await import("./sync/sync-command.ts")).syncCommand,
  status: async () => (await import("./sync/status-command.ts")).statusCommand,
  serve: async () => (await import("./server/serve-command.ts")).serveCommand,
  admin: async () => (await import("./identity/admin-command.ts")).adminCommand,
}

const asksOnlyForVersion = (words: ReadonlyArray<string>): boolean =>
  words.length === 1 && (words[0] === "--version" || words[0] === "-v")

/** Only the command that is named, since a command in a hook or a build starts often. Help needs them all. */
export const loadCommands = (words: ReadonlyArray<string>) => {
  const all = Object.entries(loaders)
  const named = all.filter(([name]) => name === words[0])
  return Promise.all((named.length > 0 || asksOnlyForVersion(words) ? named : all).map(([, load]) => load()))
}

import { Effect } from "effect"
import { Command } from "effect/cli"
import { operatorFlags, queryFlags } from "../backend/flags.ts"

export const mcpCommand = Command.make("mcp", { ...operatorFlags, tier: queryFlags.tier }, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./serve-stdio.ts")),
    ({ serveStdio }) => serveStdio(options),
  ),
).pipe(Command.withDescription("Serve the tools to an AI client, as an MCP server on standard input and output"))

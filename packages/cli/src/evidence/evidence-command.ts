import { Effect } from "effect"
import { Command } from "effect/cli"
import { evidenceFlags } from "./evidence-flags.ts"

export const evidenceCommand = Command.make("evidence", evidenceFlags, (options) =>
  Effect.flatMap(
    Effect.promise(() => import("./evidence.ts")),
    ({ evidence }) => evidence(options),
  ),
).pipe(Command.withDescription("Report CRA evidence: each component's vulnerabilities, and which are exploited"))

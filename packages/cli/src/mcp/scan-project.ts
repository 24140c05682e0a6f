import { scanProjectTool } from "@glacis/adapters-mcp/inventory/scan-project"
import type { Answerer } from "@glacis/adapters-mcp/transport/stdio"
import { callToolAt, withLocalTool } from "@glacis/adapters-mcp/transport/with-local-tool"
import { lookAtPackages } from "@glacis/domain/firewall/look"
import { noSuchFeature } from "@glacis/domain/kernel/errors"
import type { Backend } from "@glacis/library/backend/backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { judgeInventory } from "@glacis/library/inventory/judge-inventory"
import { version } from "@glacis/library/version"
import { Effect, Schema } from "effect"

/** An MCP key may call no REST route, so the verdicts come from a tool, which also waits for the registries' facts. */
const toolBackend = (answer: Answerer<never>): Backend => ({
  server: undefined,
  call: (useCase, input) =>
    useCase.name === lookAtPackages.name
      ? callToolAt(answer, "check_packages", { ...input, look_only: true }).pipe(
          Effect.flatMap(Schema.decodeUnknownEffect(useCase.output)),
          Effect.mapError(({ message }) => new CommandFailed({ detail: message })),
        )
      : Effect.fail(noSuchFeature()),
  ifLocal: () => Effect.void,
})

/** Adds `scan_project`, which reads files here and has them judged by whoever answers the other tools. */
export const withScanProject = (answer: Answerer<never>): Answerer<never> => {
  const scan = Effect.fnUntraced(function* (path: string, productionOnly: boolean) {
    const inventory = { ...(yield* readProjects([path], { exclude: [] })), productionOnly }
    const options = { environment: process.env, purpose: "look" } as const
    return (yield* judgeInventory(toolBackend(answer), inventory, options)).report
  })
  return withLocalTool(answer, scanProjectTool(scan), version)
}

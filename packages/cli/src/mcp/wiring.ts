import { ToolEndpoint } from "@glacis/adapters-http/mcp/endpoint"
import type { McpServices } from "@glacis/adapters-mcp/protocol/dialect"
import { version } from "@glacis/library/version"
import { Effect, Layer } from "effect"

/** Loaded by the first request, which keeps the tools out of every command's start. */
const transport = Effect.promise(() => import("@glacis/adapters-mcp/transport/http"))

const toolEndpointLayer = Layer.effect(
  ToolEndpoint,
  Effect.map(Effect.context<McpServices>(), (services) =>
    ToolEndpoint.of({
      open: (post) =>
        Effect.map(transport, ({ openExchange }) => {
          const { isFree, answer } = openExchange(post)
          return { isFree, answer: (caller) => Effect.provideContext(answer({ caller, version }), services) }
        }),
    }),
  ),
)

/** Has the tool table answer at a server's tool paths. */
export const withTools = Layer.provide(toolEndpointLayer)

import type { McpServices } from "@glacis/adapters-mcp/protocol/dialect"
import { rpcError } from "@glacis/adapters-mcp/protocol/errors"
import { answerThrough } from "@glacis/adapters-mcp/transport/relay"
import { type Answerer, answerHere, serveLines } from "@glacis/adapters-mcp/transport/stdio"
import { fetchText } from "@glacis/adapters-upstream/web/outbound"
import { toolCallerKinds } from "@glacis/domain/identity/credentials/tool-callers"
import { runResearchWorkers } from "@glacis/domain/research/worker"
import { operatorCaller } from "@glacis/library/backend/operator-backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { readSettings, type Settings } from "@glacis/library/settings/settings"
import { version } from "@glacis/library/version"
import { appLayer } from "@glacis/library/wiring/app"
import { Effect, Stream } from "effect"
import { chooseCredential } from "../backend/credentials.ts"
import { type BackendOptions, chosenOperator, chosenServer, credentialsAt } from "../backend/open-backend.ts"
import { exitWith, print } from "../terminal/output.ts"
import { withScanProject } from "./scan-project.ts"

const standardInput = Stream.fromAsyncIterable<Uint8Array, CommandFailed>(
  process.stdin,
  (error) => new CommandFailed({ detail: `Cannot read standard input: ${error}` }),
)

/** Closing the input and sending a signal are both how a client ends its server. */
const serveWith = (answer: Answerer<never>) =>
  Effect.onInterrupt(serveLines(standardInput, print, withScanProject(answer)), () => exitWith(0))

const serveLocal = (settings: Settings, options: BackendOptions) =>
  Effect.gen(function* () {
    const caller = yield* operatorCaller(chosenOperator(options))
    // The command runs research jobs itself, since there may be no server to take those that the client starts.
    yield* Effect.forkScoped(runResearchWorkers)
    const services = yield* Effect.context<McpServices>()
    yield* serveWith((message) => Effect.provideContext(answerHere({ caller, version })(message), services))
  }).pipe(Effect.scoped, Effect.provide(appLayer(settings)))

/** A key for the tools or, without one, the sign-in that `glacis login` stored. */
const remoteAt = Effect.fnUntraced(function* (settings: Settings, server: string) {
  const held = chooseCredential({ accepts: toolCallerKinds }, yield* credentialsAt(settings, server))
  if (held === undefined) {
    const ways = "sign in with `glacis login`, or set GLACIS_API_KEY to an MCP key or an API key"
    return yield* new CommandFailed({ detail: `No credential that ${server} accepts for tools: ${ways}` })
  }
  const url = `${server.replace(/\/+$/, "")}/api/v1/mcp${held.kind === "session" ? "/session" : ""}`
  return { url, key: held.secret, fetch: fetchText }
})

const serveRemote = Effect.fnUntraced(function* (settings: Settings, server: string) {
  const remote = remoteAt(settings, server)
  yield* remote
  // Read again for each message, so that a new sign-in takes effect without a restart of the client.
  yield* serveWith((message) =>
    remote.pipe(
      Effect.mapError(({ detail }) => rpcError("denied", detail)),
      Effect.flatMap((current) => answerThrough(current)(message)),
    ),
  )
})

export const serveStdio = Effect.fnUntraced(function* (options: BackendOptions) {
  const settings = yield* readSettings(process.env, options)
  const server = yield* chosenServer(settings, options)
  yield* server === undefined ? serveLocal(settings, options) : serveRemote(settings, server)
})

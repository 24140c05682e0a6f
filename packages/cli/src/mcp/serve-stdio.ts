import { answerThrough } from "@glacis/adapters-mcp/transport/relay"
import { type Answerer, answerHere, serveLines } from "@glacis/adapters-mcp/transport/stdio"
import { fetchText } from "@glacis/adapters-upstream/web/outbound"
import { toolKeyKinds } from "@glacis/domain/access/tool-callers"
import { runResearchWorkers } from "@glacis/domain/research/worker"
import { Effect, Stream } from "effect"
import { exitWith, print } from "../terminal/output.ts"
import { appLayer } from "../wiring/app.ts"
import { type BackendOptions, chosenOperator, chosenServer, credentialsAt } from "../wiring/backend.ts"
import { CommandFailed } from "../wiring/command-failed.ts"
import { chooseCredential } from "../wiring/credentials.ts"
import { operatorCaller } from "../wiring/operator-backend.ts"
import { readSettings, type Settings } from "../wiring/settings.ts"
import { version } from "../wiring/version.ts"

const standardInput = Stream.fromAsyncIterable<Uint8Array, CommandFailed>(
  process.stdin,
  (error) => new CommandFailed({ detail: `Cannot read standard input: ${error}` }),
)

/** Closing the input and sending a signal are both how a client ends its server. */
const serveWith = <R>(answer: Answerer<R>) =>
  Effect.onInterrupt(serveLines(standardInput, print, answer), () => exitWith(0))

const serveLocal = (settings: Settings, options: BackendOptions) =>
  Effect.gen(function* () {
    const caller = yield* operatorCaller(chosenOperator(options))
    // No server may be running to take the research jobs that the client starts.
    yield* Effect.forkScoped(runResearchWorkers)
    yield* serveWith(answerHere({ caller, version }))
  }).pipe(Effect.scoped, Effect.provide(appLayer(settings)))

const serveRemote = Effect.fnUntraced(function* (settings: Settings, server: string) {
  const key = chooseCredential({ accepts: toolKeyKinds }, yield* credentialsAt(settings, server))?.secret
  if (key === undefined) {
    const detail = `No key that ${server} accepts for tools: set GLACIS_API_KEY to an MCP key or an API key`
    return yield* new CommandFailed({ detail })
  }
  const url = `${server.replace(/\/+$/, "")}/api/v1/mcp`
  yield* serveWith(answerThrough({ url, key, fetch: fetchText }))
})

export const serveStdio = Effect.fnUntraced(function* (options: BackendOptions) {
  const settings = yield* readSettings(process.env, options)
  const server = yield* chosenServer(settings, options)
  yield* server === undefined ? serveLocal(settings, options) : serveRemote(settings, server)
})

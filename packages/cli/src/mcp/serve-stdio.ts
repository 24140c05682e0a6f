import { answerThrough } from "@glacis/adapters-mcp/transport/relay"
import { type Answerer, answerHere, serveLines } from "@glacis/adapters-mcp/transport/stdio"
import { fetchText } from "@glacis/adapters-upstream/web/outbound"
import { toolKeyKinds } from "@glacis/domain/identity/credentials/tool-callers"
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
    // The command runs research jobs itself, since there may be no server to take those that the client starts.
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

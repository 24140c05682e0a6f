import { createServer } from "node:http"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import type { PackageIndexes } from "@glacis/domain/firewall/proxy/package-index"
import { type Context, Effect } from "effect"
import { HttpServer, HttpServerRequest } from "effect/http"
import { answerRegistry, type Registry } from "./registry.ts"
import { refusal } from "./replies.ts"

/** A web page can point a name of its own at 127.0.0.1, and must not read private packages that way. */
const isFromThisMachine = ({ host = "", origin }: HttpServerRequest.HttpServerRequest["headers"]): boolean =>
  /^(127\.0\.0\.1|localhost):\d+$/.test(host) && origin === undefined

/** The upstreams behind one path. The default ones have an empty prefix, and any other `/via/` and a name. */
interface Mount {
  readonly prefix: string
  readonly services: Context.Context<PackageIndexes>
}

const answer = (registry: Registry, mounts: ReadonlyArray<Mount>, request: HttpServerRequest.HttpServerRequest) => {
  if (!isFromThisMachine(request.headers))
    return Effect.succeed(refusal(403, "forbidden", "This proxy serves this machine's package managers alone"))
  const [prefix = ""] = /^\/via\/\w+/.exec(request.url) ?? []
  const mount = mounts.find((each) => each.prefix === prefix)
  if (mount === undefined)
    return Effect.succeed(refusal(403, "forbidden", "Glacis does not know this registry. Start `glacis system` again"))
  const below = request.modify({ url: request.url.slice(prefix.length) })
  return Effect.provideContext(
    answerRegistry(registry, `http://${request.headers.host}${prefix}`, below),
    mount.services,
  )
}

/** A registry for this machine's programs, which present no key. It listens until its scope closes. Gives its origin. */
export const listenOnLoopback = Effect.fnUntraced(function* (
  registry: Registry,
  mounts: ReadonlyArray<Mount>,
  port: number,
) {
  const server = yield* NodeHttpServer.make(() => createServer({ keepAliveTimeout: 65_000 }), {
    host: "127.0.0.1",
    port,
    disablePreemptiveShutdown: true,
  })
  yield* server.serve(HttpServerRequest.HttpServerRequest.use((request) => answer(registry, mounts, request)))
  return HttpServer.formatAddress(server.address)
})

import type { Server } from "node:http"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import { PublicUrl } from "@glacis/domain/kernel/public-url"
import { Effect, Layer, type Redacted } from "effect"
import { HttpRouter, HttpServer } from "effect/http"
import { patternOf } from "../api/route.ts"
import { routes } from "../api/routes.ts"
import { consoleHandler } from "../console/handler.ts"
import { slackHandler, slackPath } from "../firewall/approvals/slack-handler.ts"
import { registryPath, type SharedRegistrySettings, sharedRegistry } from "../firewall/proxy/shared-registry.ts"
import { graphqlHandler } from "../graphql/handler.ts"
import { graphqlRoute } from "../graphql/route.ts"
import { TrustedProxyHops } from "../identity/client-address.ts"
import { toolHandler, toolPaths } from "../mcp/handler.ts"
import { snapshotHandler } from "../surfaces/export/handler.ts"
import { snapshotRoute } from "../surfaces/export/routes.ts"
import { type Plane, routerOf } from "../surfaces/internal/listeners.ts"
import { plainPurlHandler, plainPurlPath } from "../surfaces/packages/plain-purls.ts"
import { apiDocsLayer } from "./api-docs.ts"
import { createListener, hangUpOnceClosed } from "./connections.ts"
import { addErrorCodeField } from "./error-code-field.ts"
import { fallbackMethods } from "./fallback.ts"
import { handlerOf } from "./handler.ts"
import { metricsHandler } from "./metrics.ts"
import { logRequests } from "./request-log.ts"
import { jsonResponse } from "./responses.ts"

export interface ServerSettings extends SharedRegistrySettings {
  readonly host: string
  readonly port: number
  /** The base of links, from the port in use: with port 0 that is known only once it listens. */
  readonly publicUrlAt?: (port: number) => string
  /** Both, unless one is named. */
  readonly plane?: Plane
  readonly version: string
  readonly production: boolean
  readonly metricsToken: Redacted.Redacted | undefined
  /** The built console. By default it is beside the bundle that holds this code. */
  readonly consoleFolder?: URL
}

/** A loopback listener behind a proxy is as public as the proxy. */
const isPrivate = ({ production, host, trustedProxyHops }: Omit<ServerSettings, "metricsToken">): boolean =>
  !production && trustedProxyHops === 0 && /^(localhost|127(\.\d+){3}|::1)$/i.test(host)

const routesLayer = ({
  metricsToken,
  consoleFolder = new URL("./console/", import.meta.url),
  ...settings
}: ServerSettings) =>
  HttpRouter.use(
    Effect.fnUntraced(function* (router) {
      yield* router.addGlobalMiddleware(logRequests)
      yield* router.addGlobalMiddleware(addErrorCodeField)
      for (const route of routes) yield* router.add(route.method, patternOf(route), handlerOf(route))
      yield* router.add("GET", plainPurlPath, plainPurlHandler)
      yield* router.add(graphqlRoute.method, graphqlRoute.path, graphqlHandler)
      yield* router.add(snapshotRoute.method, snapshotRoute.path, snapshotHandler)
      if (metricsToken !== undefined || isPrivate(settings)) {
        yield* router.add("GET", "/metrics", metricsHandler(metricsToken))
      }
      yield* router.add("*", registryPath, sharedRegistry(settings))
      for (const path of toolPaths) yield* router.add("*", path, toolHandler(path))
      yield* router.add("POST", slackPath, slackHandler)
      yield* router.add("GET", "/healthz", jsonResponse(200, { status: "ok" }))
      for (const method of fallbackMethods) yield* router.add(method, "*", consoleHandler(consoleFolder))
    }),
  )

const publicUrlLayer = ({ publicUrlAt }: ServerSettings) =>
  Layer.effect(
    PublicUrl,
    HttpServer.HttpServer.use(({ address }) =>
      publicUrlAt !== undefined && "port" in address ? Effect.succeed(publicUrlAt(address.port)) : PublicUrl,
    ),
  )

const drainingLayer = (listener: Server) =>
  HttpRouter.use((router) => router.addGlobalMiddleware(hangUpOnceClosed(listener)))

const servedOn = (listener: Server, settings: ServerSettings) =>
  HttpRouter.serve(
    Layer.mergeAll(
      routesLayer(settings),
      apiDocsLayer(settings.version, settings.production),
      drainingLayer(listener),
    ).pipe(Layer.provide(routerOf(settings.plane))),
    {
      disableLogger: true,
      disableListenLog: true,
      routerConfig: { maxParamLength: 2048, caseSensitive: true },
    },
  ).pipe(
    Layer.provide(Layer.succeed(TrustedProxyHops, settings.trustedProxyHops)),
    Layer.provideMerge(publicUrlLayer(settings)),
    Layer.provideMerge(NodeHttpServer.layerServer(() => listener, { host: settings.host, port: settings.port })),
  )

/** Listens until its scope closes, then gives open requests 20 seconds to finish. */
export const serverLayer = (settings: ServerSettings) => Layer.suspend(() => servedOn(createListener(), settings))

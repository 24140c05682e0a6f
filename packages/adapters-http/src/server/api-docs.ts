import { enter } from "@glacis/domain/kernel/access/gate"
import { internalPolicy } from "@glacis/domain/kernel/internal/policy"
import { memoised } from "@glacis/domain/kernel/memoised"
import { Effect, Layer } from "effect"
import { HttpRouter, HttpServerRequest, HttpServerResponse } from "effect/http"
import { HttpApiSwagger, OpenApi } from "effect/http-api"
import { internalApi, publicApi } from "../api/openapi.ts"
import { identifyInternal } from "../surfaces/internal/identify.ts"
import { errorResponse, jsonResponse } from "./responses.ts"

/** The page carries its own script and style, and the browser is told to fetch nothing from another host. */
const selfContained = HttpRouter.middleware(
  Effect.map(
    HttpServerResponse.setHeader(
      "content-security-policy",
      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    ),
  ),
).layer

const policy = internalPolicy()

const checkAccess = HttpServerRequest.HttpServerRequest.use((request) =>
  enter(policy, { identify: identifyInternal(request, policy) }),
)

type GateServices = Exclude<Effect.Services<typeof checkAccess>, HttpRouter.Provided>

const forInternalKeys = HttpRouter.middleware(
  Effect.map(
    Effect.context<GateServices>(),
    (services) => (page) =>
      Effect.matchEffect(Effect.provideContext(checkAccess, services), {
        onFailure: (refusal) => Effect.succeed(errorResponse(refusal)),
        onSuccess: () => Effect.map(page, HttpServerResponse.setHeader("cache-control", "no-store")),
      }),
  ),
).layer

const docsOf = (api: ReturnType<typeof publicApi>, base: `/${string}`) => {
  const schemaResponse = memoised(1, (described: typeof api) => jsonResponse(200, OpenApi.fromApi(described)))
  return {
    schema: HttpRouter.add(
      "GET",
      `${base}/openapi.json`,
      Effect.sync(() => schemaResponse(api)),
    ),
    page: Layer.provide(HttpApiSwagger.layer(api, { path: `${base}/docs` }), selfContained),
  }
}

export const apiDocsLayer = (version: string, production: boolean) => {
  const { schema, page } = docsOf(publicApi(version), "/api/v1")
  if (production) return schema
  const internal = docsOf(internalApi(version), "/internal/v1")
  return Layer.mergeAll(schema, page, Layer.provide(Layer.merge(internal.schema, internal.page), forInternalKeys))
}

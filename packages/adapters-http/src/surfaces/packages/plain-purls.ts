import { Effect } from "effect"
import { HttpRouter, type HttpServerRequest } from "effect/http"
import { handlerOf } from "../../server/handler.ts"
import { timelineRoute, verdictRoute } from "./routes.ts"

export const plainPurlPath = "/api/v1/malware/*"

const [verdict, timeline] = [handlerOf(verdictRoute), handlerOf(timelineRoute)]

/** People paste a purl as it is, slashes and all, which no path parameter of the router can hold. */
export const plainPurlHandler = Effect.fnUntraced(function* (request: HttpServerRequest.HttpServerRequest) {
  const context = yield* HttpRouter.RouteContext
  const rest = context.params["*"] ?? ""
  const purl = rest.replace(/\/timeline$/, "")
  const handler = purl === rest ? verdict : timeline
  return yield* Effect.provideService(handler(request), HttpRouter.RouteContext, { ...context, params: { purl } })
})

import { decodeInput } from "@glacis/domain/kernel/access/input"
import { type InvalidInput, invalidField, TooLarge } from "@glacis/domain/kernel/errors"
import { jsonExcess, requestJsonLimits } from "@glacis/domain/kernel/json-limits"
import { ByteSize, Effect, Predicate, Schema } from "effect"
import { HttpIncomingMessage, HttpRouter, HttpServerRequest } from "effect/http"
import { hasBody, pathParameters, type Route } from "../api/route.ts"
import { switchSpeller, withoutBlanks } from "./query-spelling.ts"

export const readTextBody = Effect.fnUntraced(function* (
  request: HttpServerRequest.HttpServerRequest,
  limit: number,
): Effect.fn.Return<string, TooLarge> {
  const tooLarge = (): TooLarge =>
    new TooLarge({ detail: `The body is larger than this route's limit of ${limit} bytes` })
  if (Number(request.headers["content-length"]) > limit) return yield* tooLarge()
  return yield* request.text.pipe(
    Effect.provideService(HttpIncomingMessage.MaxBodySize, ByteSize.bytes(limit)),
    // The other cause is a client that has hung up, and hears no answer.
    Effect.mapError(tooLarge),
  )
})

export const readJsonBody = Effect.fnUntraced(function* (
  request: HttpServerRequest.HttpServerRequest,
  limit: number,
): Effect.fn.Return<unknown, TooLarge | InvalidInput> {
  const text = yield* readTextBody(request, limit)
  const excess = jsonExcess(text, requestJsonLimits)
  if (excess !== undefined) return yield* invalidField("body", `The JSON ${excess}`)
  return yield* Effect.try({
    try: (): unknown => JSON.parse(text || "{}"),
    catch: () => invalidField("body", "Expected JSON"),
  })
})

type RequestServices =
  HttpServerRequest.HttpServerRequest | HttpServerRequest.ParsedSearchParams | HttpRouter.RouteContext

/** Makes the step that gathers and decodes a route's input. */
export const inputReader = (
  route: Route<unknown>,
): Effect.Effect<unknown, InvalidInput | TooLarge, RequestServices> => {
  const { input } = route.useCase
  const openEnd = route.endsOpen && pathParameters(route.path).at(-1)
  const params = Effect.map(HttpRouter.params, (given) => (openEnd ? { ...given, [openEnd]: given["*"] } : given))
  if (hasBody(route)) {
    return Effect.gen(function* () {
      const body = yield* readJsonBody(yield* HttpServerRequest.HttpServerRequest, route.bodyLimit)
      if (!Predicate.isObject(body)) return yield* invalidField("body", "Expected a JSON object")
      return yield* decodeInput(input, { ...body, ...(yield* params) })
    })
  }
  const fromText = Schema.toCodecArrayFromSingle(Schema.toCodecStringTree(input))
  const spellSwitches = switchSpeller(input)
  return Effect.gen(function* () {
    const query = spellSwitches(yield* HttpServerRequest.ParsedSearchParams)
    return yield* decodeInput(fromText, {
      // Blank parameters are dropped for GET only: dropping a blank filter from a DELETE would delete more.
      ...(route.method === "GET" ? withoutBlanks(query) : query),
      ...(yield* params),
    })
  })
}

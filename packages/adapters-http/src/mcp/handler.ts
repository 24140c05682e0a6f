import { authenticate } from "@glacis/domain/identity/credentials/authenticate"
import { chargeToolRate, keyRequired, toolCallerRefusal } from "@glacis/domain/identity/credentials/tool-callers"
import { type Caller, signInRequired } from "@glacis/domain/kernel/access/caller"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { flagRefusal } from "@glacis/domain/kernel/access/policy"
import { type DomainError, Forbidden, LimitReached } from "@glacis/domain/kernel/errors"
import { internalPolicy } from "@glacis/domain/kernel/internal/policy"
import { Effect, Exit } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { kibibytes } from "../api/route.ts"
import { addressOf, headerCredential, identify } from "../identity/identify.ts"
import { timing } from "../server/metrics.ts"
import { readTextBody } from "../server/read-input.ts"
import { errorResponse, httpErrorResponse, jsonResponse, rateHeaders } from "../server/responses.ts"
import { identifyInternal } from "../surfaces/internal/identify.ts"
import { ToolEndpoint } from "./endpoint.ts"

type Request = HttpServerRequest.HttpServerRequest

const privilegedPath = "/internal/v1/mcp"

const sessionPath = "/api/v1/mcp/session"

export const toolPaths = [
  "/api/v1/mcp",
  "/api/v1/mcp/claude",
  "/api/v1/mcp/chatgpt",
  sessionPath,
  privilegedPath,
] as const

/** Desktop clients may send an origin of their own scheme, which no web page can have. */
const isFromOtherSite = ({ headers: { origin = "", host } }: Request): boolean =>
  origin === "null" || (/^https?:/i.test(origin) && URL.parse(origin)?.host !== host)

const publicCaller = Effect.fnUntraced(function* (request: Request) {
  if (isFromOtherSite(request)) return yield* new Forbidden({ detail: "Cross-site request refused" })
  return yield* Effect.catchTag(identify(request, { accepts: [] }), "Unauthenticated", keyRequired)
})

/** The token comes in a header alone. With the cookie, a page could call tools as whoever has the console open. */
const sessionCaller = Effect.fnUntraced(function* (request: Request) {
  const flagStore = yield* FlagStore
  const switchedOff = flagRefusal(
    { accepts: [], flags: ["enable_extended_fields"] },
    (yield* flagStore.current).enabled,
  )
  if (switchedOff !== undefined) return yield* switchedOff
  const caller = yield* authenticate(headerCredential(request), yield* addressOf(request))
  return caller.kind === "session" ? caller : yield* signInRequired()
})

/** On the internal plane, the key's domain allowlist decides which origins are accepted. */
const privilegedCaller = Effect.fnUntraced(function* (request: Request) {
  const flagStore = yield* FlagStore
  const policy = internalPolicy()
  const switchedOff = flagRefusal(policy, (yield* flagStore.current).enabled)
  return switchedOff === undefined ? yield* identifyInternal(request, policy) : yield* switchedOff
})

const openExchange = Effect.fnUntraced(function* (request: Request) {
  const toolEndpoint = yield* ToolEndpoint
  const text = yield* readTextBody(request, kibibytes(1024))
  return yield* toolEndpoint.open({ headers: request.headers, text })
})

const answerCaller = Effect.fnUntraced(function* (request: Request, caller: Caller, refusal?: DomainError) {
  const opened =
    refusal === undefined && request.method === "POST" ? yield* Effect.exit(openExchange(request)) : undefined
  const isFree = opened === undefined || (Exit.isSuccess(opened) && opened.value.isFree)
  // Only a key's refusal carries rate headers.
  const rate = refusal && caller.key === undefined ? undefined : yield* chargeToolRate(caller, isFree ? 0 : 1)
  const headers = rateHeaders(rate)
  const refuse = (error: DomainError) => errorResponse(error, headers)

  if (refusal !== undefined) return refuse(refusal)
  // MCP clients ask for a stream with GET, and take this answer to mean that there is none.
  if (opened === undefined) return httpErrorResponse("method_not_allowed", "Use POST", { ...headers, allow: "POST" })
  if (!isFree && rate?.granted === false) {
    return refuse(new LimitReached({ detail: "Rate limit exceeded", retryAfterSeconds: rate.retryAfterSeconds }))
  }
  return yield* Effect.match(
    Effect.flatMap(opened, ({ answer }) => answer(caller)),
    {
      onFailure: refuse,
      onSuccess: ({ status, body }) =>
        body === undefined ? HttpServerResponse.empty({ status, headers }) : jsonResponse(status, body, headers),
    },
  )
})

/** Credential, category, rate, then the message: a refusal at these steps is one of HTTP, not of JSON-RPC. */
export const toolHandler = (path: (typeof toolPaths)[number]) => {
  const timed = timing({ method: "POST", path })
  return (request: Request) =>
    Effect.gen(function* () {
      if (path === sessionPath) return yield* answerCaller(request, yield* sessionCaller(request))
      const caller = path === privilegedPath ? yield* privilegedCaller(request) : yield* publicCaller(request)
      return yield* answerCaller(request, caller, toolCallerRefusal(caller))
    }).pipe(
      Effect.catch((error) => Effect.succeed(errorResponse(error))),
      timed,
    )
}

import { decodeReply, type InputSchema, type OutputSchema, type UseCase } from "@glacis/domain/kernel/access/use-case"
import type { DomainError } from "@glacis/domain/kernel/errors"
import { Data, Duration, Effect, Predicate, Result } from "effect"
import { verdictRoutes } from "../firewall/verdict-routes.ts"
import { readProblem, refusalOf } from "./read-refusal.ts"
import { hasBody, pathParameters, type Route } from "./route.ts"

/** The server refused, or gave no answer that can be trusted. */
export class ApiFailed extends Data.TaggedError("ApiFailed")<{
  readonly detail: string
  readonly status?: number | undefined
  /** Set when Glacis itself refused the call. */
  readonly refusal?: DomainError | undefined
  /**
   * The server is unreachable, broken, or not Glacis, so the call itself was not judged. A rate limit does not count as
   * down.
   */
  readonly down: boolean
  /** The server did not run the call, and asks for it again after this long. */
  readonly retryAfterSeconds?: number | undefined
  /** The call was lost on its way, so it may or may not have run. */
  readonly lost?: boolean
}> {}

interface Outgoing {
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string
}

export interface ClientSettings {
  readonly baseUrl: string
  readonly credential?: string | undefined
  /** Must follow no redirect, which could carry the credential elsewhere. */
  readonly fetch: (
    url: string,
    init: Outgoing & { readonly signal: AbortSignal },
  ) => Promise<Pick<Response, "status" | "text"> & { readonly headers: Pick<Headers, "get"> }>
  /** Running the call twice does no harm, so it is sent again when its answer is lost. A GET always is. */
  readonly repeatable?: boolean
  /** A server that asks for a longer wait is not asked again. By default a minute. */
  readonly longestWaitSeconds?: number
  readonly onRetry?: (detail: string, seconds: number) => Effect.Effect<void>
}

const toRequest = (route: Route<unknown>, input: object, { baseUrl, credential }: ClientSettings) => {
  const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined))
  const path = route.path.replace(/(?<=\/):(\w+)/g, (_, name: string) => encodeURIComponent(String(fields.get(name))))
  for (const name of pathParameters(route.path)) fields.delete(name)
  const pairs = [...fields].flatMap(([name, value]) =>
    [value].flat().map((item): [string, string] => [name, String(item)]),
  )
  const query = hasBody(route) || pairs.length === 0 ? "" : `?${new URLSearchParams(pairs)}`
  const init: Outgoing = {
    method: route.method,
    headers: { "content-type": "application/json", ...(credential && { authorization: `Bearer ${credential}` }) },
    ...(hasBody(route) && { body: JSON.stringify(Object.fromEntries(fields)) }),
  }
  return { url: baseUrl.replace(/\/+$/, "") + path + query, init }
}

const rootCause = (error: unknown): string =>
  Predicate.hasProperty(error, "cause") && error.cause
    ? rootCause(error.cause)
    : error instanceof Error
      ? error.message
      : String(error)

/** Retry-After is a number of seconds or an HTTP date. */
const secondsOf = (retryAfter: string | null): number | undefined => {
  if (!retryAfter) return undefined
  const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds))
}

const describeBody = (text: string): string => {
  if (text.trim() === "") return "an empty body"
  return text.trimStart().startsWith("<") ? "an HTML page" : "a body of another shape"
}

const sendOnce = Effect.fnUntraced(function* (settings: ClientSettings, url: string, init: Outgoing) {
  const { response, text } = yield* Effect.tryPromise({
    try: async (signal) => {
      const answer = await settings.fetch(url, { ...init, signal })
      return { response: answer, text: await answer.text() }
    },
    catch: (error) => {
      const cause = rootCause(error)
      const lost = /ECONNRESET|EPIPE|other side closed|socket hang up|^aborted$/.test(cause)
      return new ApiFailed({ detail: `Cannot reach ${settings.baseUrl}: ${cause}`, down: true, lost })
    },
  })
  const { status, headers } = response
  if (status < 300) return text
  const problem = readProblem(text)
  return yield* new ApiFailed({
    status,
    detail: problem?.detail ?? `${settings.baseUrl} answered ${status} with ${describeBody(text)}`,
    refusal: problem && refusalOf(status, headers, problem),
    down: status >= 500,
    retryAfterSeconds: status === 429 || status === 503 ? secondsOf(headers.get("retry-after")) : undefined,
    lost: problem === undefined && [429, 502, 503, 504].includes(status),
  })
})

const maxRetries = 3

const send = Effect.fnUntraced(function* (settings: ClientSettings, url: string, init: Outgoing) {
  for (let retries = 0; ; retries++) {
    const outcome = yield* Effect.result(sendOnce(settings, url, init))
    if (Result.isSuccess(outcome)) return outcome.success
    const { detail, status, down, retryAfterSeconds, lost } = outcome.failure
    const seconds = retryAfterSeconds ?? (lost && (settings.repeatable || init.method === "GET") ? retries : undefined)
    if (seconds === undefined || retries === maxRetries) return yield* outcome.failure
    if (seconds > (settings.longestWaitSeconds ?? 60)) {
      return yield* new ApiFailed({ detail: `${detail}. Try again in ${seconds} s`, status, down, retryAfterSeconds })
    }
    yield* settings.onRetry?.(detail, seconds) ?? Effect.void
    yield* Effect.sleep(Duration.seconds(seconds))
  }
})

const routeTo = Effect.fnUntraced(function* (name: string) {
  const among = (routes: ReadonlyArray<Route<unknown>>) => routes.find(({ useCase }) => useCase.name === name)
  return among(Object.values(verdictRoutes)) ?? among((yield* Effect.promise(() => import("./routes.ts"))).routes)
})

/** Calls a use case at its route. A reply that does not fit the use case's schema is a failure, never a default. */
export const callApi = Effect.fnUntraced(function* <Input extends InputSchema, Output extends OutputSchema>(
  settings: ClientSettings,
  useCase: UseCase<Input, Output, unknown>,
  input: Input["Encoded"] & object,
): Effect.fn.Return<Output["Type"], ApiFailed> {
  const route = yield* routeTo(useCase.name)
  if (route === undefined) return yield* Effect.die(`${useCase.name} has no route`)
  const { url, init } = toRequest(route, input, settings)
  const text = yield* send(settings, url, init)
  const detail = `${settings.baseUrl} did not answer as a Glacis server does: it sent ${describeBody(text)}`
  return yield* Effect.try((): unknown => JSON.parse(text)).pipe(
    Effect.flatMap((reply) => decodeReply(useCase, reply)),
    Effect.mapError(() => new ApiFailed({ detail, down: true })),
  )
})

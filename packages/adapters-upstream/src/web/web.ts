import { Context, Data, Effect, Equal, Layer, type Scope } from "effect"
import { type OutboundResponse, sendRequest } from "./outbound.ts"
import { OutboundError } from "./outbound-error.ts"

export class WebFailed extends Data.TaggedError("WebFailed")<{
  readonly detail: string
  /** Nothing answered at all: waiting will hardly help. */
  readonly unreachable: boolean
}> {}

export interface WebSettings {
  readonly offline: boolean
  /** The URLs that the operator gave in settings. Offline, only their origins are contacted. */
  readonly namedUrls: ReadonlyArray<string>
  readonly userAgent: string
}

export type WebResponse = OutboundResponse

export interface WebRequest {
  readonly method: "GET" | "POST" | "DELETE"
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string
}

/** Every outbound call goes through this, so that all honour the proxy settings and offline mode. */
export class Web extends Context.Service<
  Web,
  {
    readonly mayContact: (url: string) => boolean
    /** One request, which follows no redirect. */
    readonly send: (url: string, request: WebRequest) => Effect.Effect<WebResponse, WebFailed, Scope.Scope>
    /** Follows redirects. The headers go to the first origin only, since they may hold a key. */
    readonly get: (
      url: string,
      headers?: Readonly<Record<string, string>>,
    ) => Effect.Effect<WebResponse, WebFailed, Scope.Scope>
  }
>()("glacis/upstream/Web") {}

const maxRedirects = 5

/** Without its credentials and query, which may be secret. */
export const describeUrl = (url: string): string => {
  const { origin, pathname } = new URL(url)
  return origin + pathname
}

export const webFailure = (url: string, error: unknown): WebFailed =>
  new WebFailed({
    detail: `${describeUrl(url)}: ${error instanceof Error ? error.message : error}`,
    unreachable: error instanceof OutboundError && error.fault !== "transfer",
  })

export const basicAuth = ({ username, password }: URL): Readonly<Record<string, string>> =>
  username === ""
    ? {}
    : { authorization: `Basic ${btoa(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`)}` }

export const webLayer = ({ offline, namedUrls, userAgent }: WebSettings): Layer.Layer<Web> =>
  Layer.sync(Web, () => {
    const named = new Set(namedUrls.map((url) => new URL(url).origin))
    const mayContact = (url: string): boolean => !offline || named.has(new URL(url).origin)

    const send = Effect.fnUntraced(function* (target: string, { method, headers, body }: WebRequest) {
      const url = new URL(target)
      if (!mayContact(url.href)) {
        return yield* new WebFailed({ detail: `${url.origin} is not contacted while offline`, unreachable: true })
      }
      const request = { method, headers: { "user-agent": userAgent, ...basicAuth(url), ...headers }, body }
      const response = yield* Effect.tryPromise({
        try: (signal) => sendRequest(url, { ...request, signal }),
        catch: (error) => webFailure(url.href, error),
      })
      // Effect would otherwise hash a relayed body field by field, through its socket to every other connection.
      Equal.byReferenceUnsafe(response.body)
      // An answer that has arrived whole is drained, which frees its connection for the next request.
      yield* Effect.addFinalizer(() =>
        Effect.sync(() => (response.body.complete ? response.body.resume() : response.body.destroy())),
      )
      return response
    })

    const get = Effect.fnUntraced(function* (first: string, headers: Readonly<Record<string, string>> = {}) {
      let url = new URL(first)
      for (let hop = 0; hop <= maxRedirects; hop++) {
        const response = yield* send(url.href, {
          method: "GET",
          headers: url.origin === new URL(first).origin ? headers : {},
        })
        const { location } = response.headers
        const redirected = [301, 302, 303, 307, 308].includes(response.statusCode)
        if (!redirected || typeof location !== "string" || !URL.canParse(location, url.href)) return response
        url = new URL(location, url)
      }
      return yield* new WebFailed({ detail: `${describeUrl(first)} redirects too often`, unreachable: true })
    })

    return { mayContact, send, get }
  })

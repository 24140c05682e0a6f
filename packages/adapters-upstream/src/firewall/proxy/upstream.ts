import type { Download } from "@glacis/domain/firewall/proxy/package-index"
import { BadUpstream, NotFound } from "@glacis/domain/kernel/errors"
import { Effect, Redacted } from "effect"
import { basicAuth, describeUrl, type Web, type WebResponse } from "../../web/web.ts"

export interface Upstream {
  /** What package names are appended to, without a final slash. It may hold `user:password@`. */
  readonly url: string
  readonly token?: Redacted.Redacted | undefined
  /** Anyone can publish there, so it must not hear the name of a private package. */
  readonly isPublic: boolean
  /** It stands beside the default registry, as a scope's own or an extra index, so its names go to no other. */
  readonly isExtra?: boolean
}

/** How a registry is known, wherever and with whatever credentials its address is written. */
export const registryUrl = (url: string): string => describeUrl(url).replace(/\/+$/, "")

const refusalOf = (url: URL, status: number, headers: WebResponse["headers"], signedIn: boolean): BadUpstream => {
  const detail = `${describeUrl(url.href)} answered ${status}`
  if (status === 429) return new BadUpstream({ detail, status, pauseSeconds: Number(headers["retry-after"]) || 1 })
  if (status !== 401 && status !== 403) return new BadUpstream({ detail, status })
  const cause = signedIn ? "to the credentials that Glacis has for it" : "and Glacis has no credentials for it"
  return new BadUpstream({ detail: `${detail} ${cause}`, status })
}

const maxRedirects = 5

/** Asks one upstream, and the file hosts that it names. Only the upstream gets its credentials. */
export const upstreamClient = (web: Web["Service"], upstream: Upstream) => {
  const home = new URL(upstream.url)
  const credentials: Readonly<Record<string, string>> = upstream.token
    ? { authorization: `Bearer ${Redacted.value(upstream.token)}` }
    : basicAuth(home)

  /** The upstream may redirect anywhere, as to a storage bucket; a file host only within itself. */
  const get = Effect.fnUntraced(function* (first: string, headers: Readonly<Record<string, string>>) {
    let url = new URL(first)
    for (let hop = 0; hop <= maxRedirects; hop++) {
      const atHome = url.origin === home.origin
      const response = yield* Effect.mapError(
        web.send(url.href, { method: "GET", headers: atHome ? { ...credentials, ...headers } : headers }),
        ({ detail, unreachable }) => new BadUpstream({ detail, unreachable }),
      )
      const { statusCode, headers: answer } = response
      if ([200, 206, 304].includes(statusCode)) return { response, url: url.href }
      if (statusCode === 404 || statusCode === 410)
        return yield* new NotFound({ detail: `${describeUrl(url.href)} answered ${statusCode}` })
      const redirected = statusCode > 300 && statusCode < 400 && typeof answer.location === "string"
      const next = redirected ? URL.parse(String(answer.location), url.href) : null
      if (next === null || !(atHome || next.origin === url.origin))
        return yield* refusalOf(url, statusCode, answer, atHome && credentials.authorization !== undefined)
      url = next
    }
    return yield* new BadUpstream({ detail: `${describeUrl(first)} redirects too often` })
  })

  return { root: registryUrl(upstream.url), get }
}

export type UpstreamClient = ReturnType<typeof upstreamClient>

export const headerOf = ({ headers }: WebResponse, name: string): string | undefined => headers[name]?.toString()

const describingHeaders = ["content-type", "content-length", "content-encoding", "etag", "last-modified"]

export const toDownload = (response: WebResponse): Download => {
  const headers: Record<string, string> = {}
  for (const name of describingHeaders) {
    const value = headerOf(response, name)
    if (value !== undefined) headers[name] = value
  }
  return { status: response.statusCode, headers, body: response.body }
}

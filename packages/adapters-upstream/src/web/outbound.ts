import type { LookupAddress } from "node:dns"
import http from "node:http"
import https from "node:https"
import type { LookupFunction } from "node:net"
import { text } from "node:stream/consumers"
import { destinationOf, isAddress } from "./address-guard.ts"
import { explain, OutboundError, refusedByProxy } from "./outbound-error.ts"
import { type OutboundProxy, proxyFor } from "./proxy-variables.ts"

export interface OutboundRequest {
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string | undefined
  readonly signal: AbortSignal
  /** Connect to these alone: a second lookup of the name, here or at a proxy, could give another answer. */
  readonly addresses?: ReadonlyArray<LookupAddress> | undefined
  /** How long the target may send nothing, before its answer or within it. */
  readonly silenceMillis?: number
}

export interface OutboundResponse {
  readonly statusCode: number
  readonly headers: http.IncomingHttpHeaders
  readonly body: http.IncomingMessage
}

const connectMillis = 10_000

const pinnedTo =
  (addresses: ReadonlyArray<LookupAddress>): LookupFunction =>
  (_host, { all }, answer) =>
    all ? answer(null, [...addresses]) : answer(null, addresses[0]?.address ?? "", addresses[0]?.family)

const routeTo = async (
  url: URL,
  proxy: OutboundProxy | undefined,
  addresses: OutboundRequest["addresses"],
): Promise<https.RequestOptions> => {
  if (proxy === undefined) return addresses === undefined ? {} : { agent: false, lookup: pinnedTo(addresses) }
  // Loaded on first use: most commands meet no proxy.
  const { newAgent, sharedAgent } = await import("./proxy-agents.ts")
  if (addresses === undefined) return { agent: sharedAgent(proxy.url, url) }
  // Only through a tunnel can the proxy be given the vetted address while the target still gets its host name.
  const { host } = destinationOf(url)
  const hostname = (addresses.find(({ family }) => family === 4) ?? addresses[0])?.address
  return { agent: newAgent(proxy.url, true, false), hostname, ...(!isAddress(host) && { servername: host }) }
}

/** A forwarding proxy answers in the target's place, and says so in one of these ways. */
const isFromProxy = ({ statusCode, headers }: http.IncomingMessage): boolean =>
  statusCode === 407 || "x-squid-error" in headers || /\berror=/.test(String(headers["proxy-status"]))

/**
 * The one way out of Glacis over HTTP: a single request, through the proxy that the environment names. It follows no
 * redirect, and sends no credentials but those in `headers`. Rejects with an `OutboundError`.
 */
export const sendRequest = async (url: URL, outgoing: OutboundRequest): Promise<OutboundResponse> => {
  const { method, headers, body, signal, addresses, silenceMillis = 60_000 } = outgoing
  const proxy = proxyFor(url, process.env)
  const request = (url.protocol === "https:" ? https : http).request(url, {
    ...(await routeTo(url, proxy, addresses)),
    method,
    headers: { host: url.host, ...headers },
    auth: null,
    signal,
  })
  return new Promise((resolve, reject) => {
    let awaited = proxy
    let response: http.IncomingMessage | undefined
    const fail = (error: Error): void => {
      clearTimeout(connecting)
      reject(explain(error, awaited))
      ;(response ?? request).destroy(error)
    }
    const connecting = setTimeout(
      () => fail(Object.assign(new Error(`no connection in ${connectMillis / 1000} s`), { code: "ETIMEDOUT" })),
      connectMillis,
    )
    const onConnected = (): void => {
      clearTimeout(connecting)
      awaited = undefined
      request.setTimeout(silenceMillis).socket?.on("timeout", onSilence)
    }
    const onSilence = (): void => {
      // A reader that is slow to take the answer has stopped the flow itself.
      if (request.socket?.isPaused()) request.socket.setTimeout(silenceMillis)
      else fail(new OutboundError("transfer", `silent for ${silenceMillis / 1000} s`))
    }
    request.on("socket", (socket) => {
      request.once("close", () => socket.off("timeout", onSilence))
      if (socket.connecting) socket.once("connect", onConnected)
      else onConnected()
    })
    request.on("proxyConnect", ({ statusCode = 200 }: { readonly statusCode?: number }) => {
      if (proxy !== undefined && statusCode !== 200) fail(refusedByProxy(proxy, statusCode))
    })
    request.on("error", (error) => {
      clearTimeout(connecting)
      reject(explain(error, awaited))
    })
    request.on("response", (answer) => {
      // Whoever reads the body gets its errors. One that nobody reads must not end the process.
      response = answer.on("error", () => undefined)
      const { statusCode = 0 } = answer
      const isForwarded = proxy !== undefined && url.protocol === "http:"
      if (isForwarded && isFromProxy(answer)) fail(refusedByProxy(proxy, statusCode))
      else resolve({ statusCode, headers: answer.headers, body: answer })
    })
    request.end(body)
  })
}

/** `sendRequest` in the shape of `fetch`, for an API whose credential no redirect may carry elsewhere. */
export const fetchText = async (url: string, request: OutboundRequest) => {
  const { statusCode: status, headers, body } = await sendRequest(new URL(url), request)
  if (status >= 300 && status < 400) {
    body.destroy()
    throw new Error("unexpected redirect")
  }
  return { status, headers: { get: (name: string) => headers[name]?.toString() ?? null }, text: () => text(body) }
}

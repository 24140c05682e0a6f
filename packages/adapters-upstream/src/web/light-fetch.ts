import http from "node:http"
import https from "node:https"
import { text } from "node:stream/consumers"

interface LightRequest {
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string
  readonly signal: AbortSignal
}

interface LightReply {
  readonly status: number
  readonly headers: { readonly get: (name: string) => string | null }
  readonly text: () => Promise<string>
}

type Fetch = (url: string, request: LightRequest) => Promise<LightReply>

const directFetch =
  (silenceMillis: number): Fetch =>
  async (url, { body, ...options }) => {
    const request = (/^https:/i.test(url) ? https : http).request(url, { ...options, timeout: silenceMillis })
    let reply: http.IncomingMessage | undefined
    request.on("timeout", () => (reply ?? request).destroy(new Error(`silent for ${silenceMillis / 1000} s`)))
    reply = await new Promise<http.IncomingMessage>((resolve, reject) =>
      request.on("response", resolve).on("error", reject).end(body),
    )
    const [{ statusCode: status = 0, headers }, stream] = [reply, reply]
    if (status >= 300 && status < 400) {
      request.destroy()
      throw new Error("unexpected redirect")
    }
    return { status, headers: { get: (name) => headers[name]?.toString() ?? null }, text: () => text(stream) }
  }

/** Follows no redirect. undici takes a sixth of a scan's time to start, so it is loaded only to go through a proxy. */
export const lightFetch = (silenceMillis: number): Fetch => {
  const { HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy } = process.env
  if (!(HTTPS_PROXY || https_proxy || HTTP_PROXY || http_proxy)) return directFetch(silenceMillis)
  const loading = import("./proxy-agent.ts").then(({ proxiedFetch }) => proxiedFetch(silenceMillis))
  return async (url, request) => (await loading)(url, { ...request, redirect: "error" })
}

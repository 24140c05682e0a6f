import type { Agent } from "node:http"
import { HttpProxyAgent } from "http-proxy-agent"
import { HttpsProxyAgent } from "https-proxy-agent"
import { SocksProxyAgent } from "socks-proxy-agent"

/** Also how long an idle connection is kept. */
const timeout = 10_000

/** A proxy is given a plain request to forward, unless it is to `tunnel` to the host and port. */
export const newAgent = (proxy: URL, tunnel: boolean, keepAlive: boolean): Agent => {
  const options = { keepAlive, timeout }
  if (proxy.protocol.startsWith("socks")) return new SocksProxyAgent(proxy, options)
  return tunnel ? new HttpsProxyAgent(proxy, options) : new HttpProxyAgent(proxy, options)
}

const kept = new Map<string, Agent>()

/** Keeps connections open between requests. Those to `http:` and to `https:` targets must not mix. */
export const sharedAgent = (proxy: URL, { protocol }: URL): Agent => {
  const key = `${protocol} ${proxy.href}`
  const agent = kept.get(key) ?? newAgent(proxy, protocol === "https:", true)
  kept.set(key, agent)
  return agent
}

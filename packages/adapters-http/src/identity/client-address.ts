import { Context } from "effect"
import ipaddr from "ipaddr.js"

/** How many proxies of the operator's own stand before the server, each appending to `X-Forwarded-For`. */
export const TrustedProxyHops = Context.Reference<number>("glacis/http/TrustedProxyHops", { defaultValue: () => 0 })

const withoutPort = (entry: string): string => entry.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2")

/** One spelling for each address, so that a client cannot reach a second quota by writing its own differently. */
const canonical = (address: string): string | undefined =>
  ipaddr.isValid(address) ? ipaddr.process(address).toNormalizedString() : undefined

/** Counts hops from the right, because the client can write anything further left in the header. */
export const clientAddress = (socket: string, forwardedFor: string | undefined, hops: number): string => {
  const forwarded = hops === 0 ? undefined : forwardedFor?.split(",").at(-hops)
  if (forwarded === undefined && !socket.includes(":")) return socket
  return (forwarded && canonical(withoutPort(forwarded.trim()))) || (canonical(socket) ?? socket)
}

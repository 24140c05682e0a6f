import { Predicate } from "effect"
import type { OutboundProxy } from "./proxy-variables.ts"

/** A request got no answer from its target. The message names the cause, and the setting that mends it. */
export class OutboundError extends Error {
  /** `host`: nothing answers at the address. `transfer`: the connection was made, and then broke or fell silent. */
  readonly fault: "proxy" | "certificate" | "host" | "transfer"

  constructor(fault: OutboundError["fault"], message: string) {
    super(message)
    this.fault = fault
  }
}

/** Names the proxy by its variable and not its address, since anyone who opens the status sees a feed's last error. */
const nameOf = ({ variable }: OutboundProxy): string => `the proxy (${variable})`

export const refusedByProxy = (proxy: OutboundProxy, status: number): OutboundError => {
  const remedy =
    status === 407
      ? `Give it a user and password, as ${proxy.variable}=http://user:password@${proxy.url.host}`
      : "Have it admit this host, or list the host in NO_PROXY"
  return new OutboundError("proxy", `${nameOf(proxy)} answered ${status}. ${remedy}`)
}

const unknownIssuer = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/
const noRoute = /^(ENOTFOUND|EAI_AGAIN|E\w+UNREACH|ETIMEDOUT)$/

/** `awaited` is the proxy while it has not yet connected to the target, so that a failure is blamed on the proxy. */
export const explain = (error: Error, awaited: OutboundProxy | undefined): OutboundError => {
  if (error instanceof OutboundError) return error
  const code = Predicate.hasProperty(error, "code") ? String(error.code) : ""
  const cause = error.message.trim() || code
  if (unknownIssuer.test(code)) {
    const remedy = "Name the file of your company's CA in NODE_EXTRA_CA_CERTS"
    return new OutboundError("certificate", `its certificate is not trusted (${cause}). ${remedy}`)
  }
  if (code.includes("CERT_")) return new OutboundError("certificate", `its certificate is not valid (${cause})`)
  if (awaited !== undefined) return new OutboundError("proxy", `${nameOf(awaited)} cannot be used: ${cause}`)
  if (code === "ECONNREFUSED") return new OutboundError("host", cause)
  if (!noRoute.test(code)) return new OutboundError("transfer", cause)
  return new OutboundError("host", `${cause}. If the way there leads through a proxy, name it in HTTPS_PROXY`)
}

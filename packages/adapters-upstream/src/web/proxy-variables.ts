import { destinationOf, isAddress, isListed, parseAllowance } from "./address-guard.ts"

type Environment = Readonly<Record<string, string | undefined>>

export interface OutboundProxy {
  readonly url: URL
  /** The variable that names it, as the user spelt it. */
  readonly variable: string
}

const firstSet = (environment: Environment, ...names: ReadonlyArray<string>): string | undefined =>
  names.flatMap((name) => [name, name.toUpperCase()]).find((name) => environment[name]?.trim())

const isExempt = (list: string, target: URL): boolean => {
  const entries: ReadonlyArray<string> = list.match(/[^\s,]+/g) ?? []
  if (entries.includes("*")) return true
  const exempt = entries.flatMap((entry) => parseAllowance(entry.replace(/^\*?\./, "")) ?? [])
  const { host, port } = destinationOf(target)
  const domains = isAddress(host) ? [host] : host.split(".").map((_, index, labels) => labels.slice(index).join("."))
  return domains.some((domain) => isListed(exempt, { host: domain, port }))
}

/** The proxy that curl would take to the target. Throws if its variable holds no address. */
export const proxyFor = (target: URL, environment: Environment): OutboundProxy | undefined => {
  const variable = firstSet(environment, `${target.protocol.slice(0, -1)}_proxy`, "all_proxy")
  if (variable === undefined) return undefined
  if (isExempt(environment[firstSet(environment, "no_proxy") ?? "no_proxy"] ?? "", target)) return undefined
  const text = environment[variable]?.trim() ?? ""
  const url = URL.parse(text.includes("://") ? text : `http://${text}`)
  // The value is not repeated, since it may hold a password.
  if (url === null || !/^(https?|socks(4a?|5h?)):$/.test(url.protocol)) {
    throw new Error(`${variable} is not a proxy's address, such as http://proxy.example:3128`)
  }
  return { url, variable }
}

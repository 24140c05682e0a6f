import ipaddr from "ipaddr.js"

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number]

/** One entry of GLACIS_OUTBOUND_ALLOW or NO_PROXY: a host name or a range of addresses, on one port or on all. */
export interface Allowance {
  readonly host: string | Range
  readonly port: number | undefined
}

export interface Destination {
  /** A name in lower case, or an address without brackets. */
  readonly host: string
  readonly port: number
}

export const destinationOf = ({ hostname, port, protocol }: URL): Destination => ({
  host: hostname.replace(/^\[|\]$|\.$/g, ""),
  port: Number(port || (protocol === "https:" ? 443 : 80)),
})

export const isAddress = (host: string): boolean => ipaddr.isValid(host)

const onlyAddress = (text: string): Range => {
  const address = ipaddr.process(text)
  return [address, address.kind() === "ipv4" ? 32 : 128]
}

export const parseAllowance = (text: string): Allowance | undefined => {
  if (ipaddr.isValidCIDR(text)) return { host: ipaddr.parseCIDR(text), port: undefined }
  if (ipaddr.IPv6.isValid(text)) return { host: onlyAddress(text), port: undefined }
  const isUrl = /^https?:\/\//i.test(text)
  const url = isUrl ? text : `http://${text}`
  if (!URL.canParse(url) || (!isUrl && /[/*@]/.test(text))) return undefined
  const { host, port } = destinationOf(new URL(url))
  return { host: isAddress(host) ? onlyAddress(host) : host, port: isUrl || /:\d+$/.test(text) ? port : undefined }
}

/** Takes names, addresses, `host:port`, origins and CIDR ranges. One bad entry spoils the list. */
export const parseAllowances = (list: string): ReadonlyArray<Allowance> | undefined => {
  const parsed = (list.match(/[^\s,;]+/g) ?? []).map(parseAllowance)
  return parsed.every((allowance) => allowance !== undefined) ? parsed : undefined
}

const covers = (listed: Allowance["host"], host: string): boolean => {
  if (typeof listed === "string" || !isAddress(host)) return listed === host
  const address = ipaddr.process(host)
  return address.kind() === listed[0].kind() && address.match(listed)
}

export const isListed = (allowances: ReadonlyArray<Allowance>, { host, port }: Destination): boolean =>
  allowances.some((allowance) => (allowance.port ?? port) === port && covers(allowance.host, host))

const globalUnicast = ipaddr.parseCIDR("2000::/3")

/** Anything not plainly on the internet counts as private, such as an IPv6 form that wraps an IPv4 address. */
export const isPublicAddress = (text: string): boolean => {
  if (!isAddress(text)) return false
  const address = ipaddr.process(text)
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(globalUnicast))
}

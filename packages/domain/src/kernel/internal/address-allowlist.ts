import ipaddr from "ipaddr.js"

/** Where a call may come from. An empty list restricts nothing. */
export interface Allowlists {
  /** Addresses, CIDR ranges, and IPv4 ranges written as `10.1.*.*`. */
  readonly ips: ReadonlyArray<string>
  /** Host names, in which `*` stands for any characters. */
  readonly domains: ReadonlyArray<string>
}

export const unrestricted: Allowlists = { ips: [], domains: [] }

type Range = readonly [base: ipaddr.IPv4 | ipaddr.IPv6, bits: number]

const mappedPrefixBits = 96

const wildcardAsCidr = (entry: string): string => {
  const stars = /^(?:\d+\.){1,3}\*(?:\.\*){0,2}$/.test(entry) ? entry.split("*").length - 1 : 0
  return stars === 0 ? entry : `${entry.replaceAll("*", "0")}/${32 - 8 * stars}`
}

/** Refuses the old IPv4 spellings: `010.0.0.1` and `10.1` do not mean what they seem to. */
const rangeOf = (entry: string): Range | undefined => {
  const [, address = "", length] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(wildcardAsCidr(entry)) ?? []
  if (!ipaddr.IPv4.isValidFourPartDecimal(address) && !ipaddr.IPv6.isValid(address)) return undefined
  const base = ipaddr.parse(address)
  const width = base.kind() === "ipv4" ? 32 : 128
  const bits = Number(length ?? width)
  if (bits > width) return undefined
  const isMapped = base instanceof ipaddr.IPv6 && base.isIPv4MappedAddress() && bits >= mappedPrefixBits
  return isMapped ? [base.toIPv4Address(), bits - mappedPrefixBits] : [base, bits]
}

export const isIpEntry = (entry: string): boolean => rangeOf(entry) !== undefined

/** Rejects a mistyped IP address. If that were stored as a domain, the key would be open to every address. */
export const isDomainEntry = (entry: string): boolean =>
  /^(?=.{1,253}$)(?:[\w*-]+\.)*[\w*-]*[a-z][\w*-]*$/.test(entry) &&
  !/^(?:[\d*]+\.){3}|^\d+\.\d+\./.test(entry) &&
  entry.split("*").length <= 3

/** Splits each entry further, because people paste whole lists into one field. */
export const splitEntries = (typed: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...new Set(typed.flatMap((text) => text.toLowerCase().match(/[^\s,;]+/g) ?? [])),
]

/** An address that cannot be read is on no list. */
export const allowsAddress = (ips: Allowlists["ips"], address: string): boolean => {
  if (ips.length === 0) return true
  if (!ipaddr.isValid(address)) return false
  const client = ipaddr.process(address)
  return ips.some((entry) => {
    const range = rangeOf(entry)
    return range !== undefined && range[0].kind() === client.kind() && client.match(...range)
  })
}

const longestHost = 253

const fitsPattern = (pattern: string, host: string): boolean =>
  host.length <= longestHost &&
  new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}\\.?$`, "i").test(host)

export const allowsHosts = (domains: Allowlists["domains"], hosts: ReadonlyArray<string>): boolean =>
  domains.length === 0 || domains.some((pattern) => hosts.some((host) => fitsPattern(pattern, host)))

/** As people write it: `::1`, not its eight groups. */
export const shortAddress = (address: string): string =>
  ipaddr.isValid(address) ? ipaddr.process(address).toString() : address

import type { Located, Pin, View } from "@glacis/domain/firewall/proxy/package-index"
import type { Listing } from "@glacis/domain/packages/registry"

/** A package's metadata as the upstream sent it. */
export interface Page {
  readonly name: string
  /** What its relative links start from. */
  readonly url: string
  /** A huge one comes in pieces, and is never in memory whole. */
  readonly content: string | AsyncIterable<Buffer>
}

/** All that the proxy and the registry facts need of a page. */
export interface Digest {
  readonly files: ReadonlyArray<Located>
  readonly listing: Listing
  readonly needs?: ReadonlyArray<string>
  readonly pins?: ReadonlyMap<string, ReadonlyArray<Pin>>
}

export class DocumentTooLarge extends Error {}

/** How one kind of registry is read and written. Both throw on what is not its metadata. */
export interface Dialect {
  /** Null for a package of which nothing is left. */
  readonly digest: (page: Page) => Promise<Digest | null>
  /** Gives no text when the view asks for what the page does not hold. */
  readonly render: (page: Page, view: View) => AsyncIterable<string>
}

/** Undefined for a link that leads to no web server. */
export const resolveLink = (link: unknown, base: string): URL | undefined => {
  const url = typeof link === "string" ? URL.parse(link, base) : null
  return url !== null && /^https?:$/.test(url.protocol) ? url : undefined
}

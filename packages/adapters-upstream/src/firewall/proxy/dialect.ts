import type { ListingView, Located, Pin } from "@glacis/domain/firewall/proxy/package-index"
import type { Listing } from "@glacis/domain/packages/registry/registry"
import type { Page, Row } from "./rows.ts"

/** All that the proxy and the registry facts need of a page. */
export interface Digest {
  readonly files: ReadonlyArray<Located>
  readonly listing: Listing
  readonly needs?: ReadonlyArray<string>
  readonly pins?: ReadonlyMap<string, ReadonlyArray<Pin>>
}

export class DocumentTooLarge extends Error {}

/** How one kind of registry is read and written. */
export interface Dialect {
  /**
   * The one parse of a page, which yields the rows that its listings are made of. Ends in null for a package of which
   * nothing is left, and throws on what is not this registry's metadata.
   */
  readonly read: (page: Page) => AsyncGenerator<ReadonlyArray<Row>, Digest | null>
  /** Gives no text when the view asks for what the rows do not hold. */
  readonly render: (name: string, rows: AsyncIterable<ReadonlyArray<Row>>, view: ListingView) => AsyncIterable<string>
}

/** Undefined for a link that leads to no web server. */
export const resolveLink = (link: unknown, base: string): URL | undefined => {
  const url = typeof link === "string" ? URL.parse(link, base) : null
  return url !== null && /^https?:$/.test(url.protocol) ? url : undefined
}

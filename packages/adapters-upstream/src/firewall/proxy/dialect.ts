import type { Located, View } from "@glacis/domain/firewall/proxy/package-index"

/** A package's metadata as the upstream sent it. */
export interface Page {
  readonly name: string
  /** What its relative links start from. */
  readonly url: string
  readonly text: string
}

export interface Digest {
  readonly files: ReadonlyArray<Located>
  readonly tags: Readonly<Record<string, string>>
  readonly needs?: ReadonlyArray<string>
}

/** How one kind of registry is read and written. Both throw on what is not its metadata. */
export interface Dialect {
  /** Null for a package of which nothing is left. */
  readonly digest: (page: Page) => Digest | null
  readonly render: (page: Page, view: View) => string | undefined
}

/** Undefined for a link that leads to no web server. */
export const resolveLink = (link: unknown, base: string): URL | undefined => {
  const url = typeof link === "string" ? URL.parse(link, base) : null
  return url !== null && /^https?:$/.test(url.protocol) ? url : undefined
}

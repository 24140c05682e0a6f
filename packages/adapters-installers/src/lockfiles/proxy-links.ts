import { Effect } from "effect"

/** Yarn 4 writes an address with its slashes escaped. */
const link =
  /(https?:\/\/[^\s"'#]{1,300}?)\/registry\/(?:npm|pypi)\b[^\s"'#,}\]]*|(https?%3A%2F%2F[^\s"'#&]{1,300}?)%2Fregistry%2Fnpm%2F[^\s"'#&]*/g

export interface ProxyLink {
  /** As it stands in the file. */
  readonly text: string
  readonly origin: string
  /** Names the registry, unless that is the default one. */
  readonly prefix: string
  readonly path: string
  readonly escaped: boolean
}

export const proxyLinksIn = (content: string): ReadonlyArray<ProxyLink> =>
  Array.from(content.includes("registry") ? content.matchAll(link) : [], ([text, plain, escaped = ""]) => {
    const spelt = (part: string): string => (plain ? part : (new URLSearchParams(`a=${part}`).get("a") ?? ""))
    const start = spelt(plain ?? escaped)
    const origin = start.replace(/\/via\/\w+$/, "")
    return { text, origin, prefix: start.slice(origin.length), path: spelt(text).slice(start.length), escaped: !plain }
  })

/** The upstream's own address for a link. Undefined where none is known. */
export type FindUpstream = (link: ProxyLink) => Effect.Effect<string | undefined>

/** Puts the upstream's own addresses in the place of these links, and changes nothing else. */
export const withoutProxyLinks = Effect.fnUntraced(function* (
  findUpstream: FindUpstream,
  content: string,
  links: ReadonlyArray<ProxyLink>,
) {
  const pairs = yield* Effect.forEach(
    links,
    (each) =>
      Effect.map(
        findUpstream(each),
        (url) => [each.text, url && each.escaped ? encodeURIComponent(url) : url] as const,
      ),
    { concurrency: 16 },
  )
  const replacements = new Map(pairs)
  return content.replace(link, (text) => replacements.get(text) ?? text)
})

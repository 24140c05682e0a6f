import { PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { NotFound } from "@glacis/domain/kernel/errors"
import { Clock, Effect } from "effect"
import type { Catalogue } from "../../packages/catalogue.ts"
import { isName } from "../../packages/homes.ts"
import { registryProtocols } from "../../packages/protocols.ts"
import { readerAhead } from "./read-ahead.ts"
import { toDownload, type UpstreamClient } from "./upstream.ts"

const download = (client: UpstreamClient, url: string, etag?: string) =>
  Effect.map(client.get(url, etag === undefined ? {} : { "if-none-match": etag }), ({ response }) =>
    toDownload(response),
  )

/** The catalogue, as the proxy uses it. */
export const packageIndexes = Effect.fnUntraced(function* (catalogue: Catalogue) {
  const { homes, cache, clientOf, sourceOf, withDates, lastModified } = catalogue
  const ahead = yield* readerAhead
  const clientFor = (key: ProxiedPackage) => clientOf(homes.upstreamOf(key))

  const open: PackageIndexes["Service"]["open"] = Effect.fnUntraced(function* (key, file) {
    const missing = (why: string) => new NotFound({ detail: `${key.name} ${why}` })
    const upstream = homes.upstreamOf(key)
    if (!isName(key)) return yield* missing("is no package name")
    if (upstream.isPublic && homes.isPrivate(key))
      return yield* missing("is a private name, which Glacis does not fetch from a public registry")
    const index = yield* cache.open(sourceOf(upstream, key), file)
    if (index.files.length === 0 && !registryProtocols[key.ecosystem].servesEmptyListings)
      return yield* missing("has no release at the upstream")
    return yield* withDates(upstream, key, index)
  })

  return PackageIndexes.of({
    open,
    readAhead: Effect.fnUntraced(function* (key, prepare) {
      if (!cache.isWorthReadingAhead(sourceOf(homes.upstreamOf(key), key), yield* Clock.currentTimeMillis)) return
      yield* ahead(`${key.ecosystem} ${key.name}`, Effect.flatMap(open(key), prepare))
    }),
    ownRegistryOf: (key) => (homes.upstreamOf(key).isExtra ? clientFor(key).root : undefined),
    lastModified: (key, { url }) => Effect.orElseSucceed(lastModified(clientFor(key), url), () => undefined),
    versionOf: (key, file) =>
      isName(key) && /^[\w.!+~'()*-]{1,256}$/.test(file)
        ? registryProtocols[key.ecosystem].versionOfFile(key.name, file)
        : undefined,
    download: (key, url, etag) => download(clientFor(key), url, etag),
    relay: (path, name = "") => {
      const upstream = homes.upstreamOf({ ecosystem: "npm", name })
      if (upstream.isPublic && homes.isPrivate({ ecosystem: "npm", name }))
        return Effect.fail(new NotFound({ detail: `${name} is a private name` }))
      return download(clientOf(upstream), clientOf(upstream).root + path)
    },
  })
})

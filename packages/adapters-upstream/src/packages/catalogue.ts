import type { PackageIndex, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { Effect } from "effect"
import { memoize } from "effect/Function"
import { dateFiller, lastModifiedAsker } from "../firewall/proxy/dates.ts"
import { type IndexSource, indexCache } from "../firewall/proxy/index-cache.ts"
import { type Upstream, upstreamClient } from "../firewall/proxy/upstream.ts"
import { Web } from "../web/web.ts"
import { type HomeSettings, homesOf, type Upstreams } from "./homes.ts"

export interface CatalogueSettings extends HomeSettings {
  /** Second registries, which are asked only for the dates that the default upstream's listings lack. */
  readonly dateSources: Partial<Upstreams>
}

const simpleTypes = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"

/** The registries' listings. Facts and the proxy both read them here, so each is fetched and parsed once. */
export const openCatalogue = Effect.fnUntraced(function* (settings: CatalogueSettings, workerFile: URL) {
  const [web, cache] = [yield* Web, yield* indexCache(workerFile)]
  const homes = homesOf(settings, web.mayContact)
  const clientOf = memoize((upstream: Upstream) => upstreamClient(web, upstream))

  const sourceOf = (upstream: Upstream, key: ProxiedPackage): IndexSource => {
    const client = clientOf(upstream)
    // The full packument, since the abbreviated one has neither dates nor licences.
    return key.ecosystem === "npm"
      ? { key, client, url: `${client.root}/${key.name.replace("/", "%2f")}`, accept: "application/json" }
      : { key, client, url: `${client.root}/${key.name}/`, accept: simpleTypes }
  }

  /** Where PyPI's JSON API would be. An index at another kind of address has none. */
  const jsonApiOf = (upstream: Upstream, { ecosystem, name }: ProxiedPackage): string | undefined => {
    const { root } = clientOf(upstream)
    return ecosystem === "PyPI" && root.endsWith("/simple") ? root.replace(/simple$/, `pypi/${name}`) : undefined
  }

  const fillDates = dateFiller(cache)
  const withDates = (upstream: Upstream, key: ProxiedPackage, index: PackageIndex) => {
    const api = jsonApiOf(upstream, key)
    const second = upstream.isExtra || homes.isPrivate(key) ? undefined : settings.dateSources[key.ecosystem]
    return fillDates(index, [
      ...(second ? [sourceOf(second, key)] : []),
      ...(api ? [{ key, client: clientOf(upstream), url: `${api}/json`, accept: "application/json" }] : []),
    ])
  }

  return { homes, cache, clientOf, sourceOf, jsonApiOf, withDates, lastModified: lastModifiedAsker() }
})

export type Catalogue = Effect.Success<ReturnType<typeof openCatalogue>>

import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { PackageIndex, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { memoised } from "@glacis/domain/kernel/memoised"
import { Effect } from "effect"
import { dateFiller, lastModifiedAsker } from "../firewall/proxy/dates.ts"
import { type IndexSource, indexCache } from "../firewall/proxy/index-cache.ts"
import { type Upstream, upstreamClient } from "../firewall/proxy/upstream.ts"
import { Web } from "../web/web.ts"
import { type HomeSettings, homesOf } from "./homes.ts"
import { registryProtocols } from "./protocols.ts"

export interface CatalogueSettings extends HomeSettings {
  /** Second registries, which are asked only for the dates that the default upstream's listings lack. */
  readonly dateSources: Readonly<Record<ProxiedEcosystem, Upstream | undefined>>
}

/** The registries' listings. Facts and the proxy both read them here, so each is fetched and parsed once. */
export const openCatalogue = Effect.fnUntraced(function* (settings: CatalogueSettings) {
  const [web, cache] = [yield* Web, yield* indexCache]
  const homes = homesOf(settings, web.mayContact)
  const clientOf = memoised(1000, (upstream: Upstream) => upstreamClient(web, upstream))

  const sourceOf = (upstream: Upstream, key: ProxiedPackage): IndexSource => {
    const client = clientOf(upstream)
    const { listingUrl, accept } = registryProtocols[key.ecosystem]
    return { key, client, url: listingUrl(client.root, key.name), accept }
  }

  const jsonApiOf = (upstream: Upstream, { ecosystem, name }: ProxiedPackage): string | undefined =>
    registryProtocols[ecosystem].jsonApiOf(clientOf(upstream).root, name)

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

import { readProject } from "@glacis/adapters-installers/project/project"
import type { Access } from "@glacis/adapters-installers/settings/sources"
import { toolOf } from "@glacis/adapters-installers/tools"
import { registryUrl } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { fetchText } from "@glacis/adapters-upstream/inventory/fix/fetch-text"
import { indexCatalogue } from "@glacis/adapters-upstream/inventory/fix/index-catalogue"
import { registryProtocols } from "@glacis/adapters-upstream/packages/protocols"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import { NotInCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import { type Ecosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"
import { Effect } from "effect"
import { CommandFailed } from "../../command-failed.ts"
import { indexesOf } from "../../firewall/local-proxy.ts"
import { planLaunch } from "../../firewall/run/plan-launch.ts"
import type { Settings } from "../../settings/settings.ts"
import { version } from "../../version.ts"
import type { Opening } from "./target.ts"

/** The proxy before the registries that a command would ask, if it were typed in this folder. */
export const proxyFor = (settings: Settings, command: ReadonlyArray<string>, folder: string) =>
  Effect.suspend(() =>
    planLaunch(settings, toolOf(command), readProject(toolOf(command), command, folder), command),
  ).pipe(Effect.mapError(({ detail }) => new CommandFailed({ detail })))

/** `mainIndex` is one that a list of requirements puts in place of the default. */
export const proxiedCatalogue = Effect.fnUntraced(function* (
  ecosystem: ProxiedEcosystem,
  { settings, ownRegistries }: Opening,
  { command, folder, mainIndex }: { command: ReadonlyArray<string>; folder: string; mainIndex?: string | undefined },
) {
  const { proxy, defaultMount, unguardable } = yield* proxyFor(settings, command, folder)
  const main = proxy.further.find(({ written }) => written === mainIndex)
  const last = main ? proxy.mountOf(main) : defaultMount
  const rootOf = (url: string): string => registryUrl(registryProtocols[ecosystem].rootOf(url))
  const indexesFor = (name: string) => {
    const [key, own] = [{ ecosystem, name }, ownRegistries.get(name)]
    const all = proxy.indexesBefore(last)(key)
    if (own === undefined) return Effect.succeed(all)
    const addressOf = (indexes: (typeof all)[number]): string =>
      indexes.ownRegistryOf(key) ?? (indexes === indexesOf(last) ? last.upstreams : proxy.upstreams)[ecosystem].url
    const homes = all.filter((indexes) => rootOf(addressOf(indexes)) === rootOf(own))
    const detail = `${name} comes from ${own}, which no setting of ${command[0]} names`
    return homes.length > 0 ? Effect.succeed(homes) : Effect.fail(new NotInCatalogue({ detail }))
  }
  const catalogue = indexCatalogue(ecosystem, indexesFor, (name, own) => own && ownRegistries.set(name, own))
  return { catalogue, unguardable }
})

/** For registries without a proxy. Offline, one that the user's own settings name is asked, and the public one is not. */
export const registryFetcher = (
  { offline, registries }: Settings,
  ecosystem: Ecosystem,
  publicUrl: string,
  homeOf: (name: string) => Access | string,
) => {
  const isPrivate = (name: string): boolean =>
    registries.privatePackages.some((glob) =>
      matchesGlob(normaliseName(ecosystem, glob), normaliseName(ecosystem, name)),
    )
  return (name: string, path: string): Effect.Effect<string, NotInCatalogue> => {
    const home = homeOf(name)
    if (typeof home === "string") return Effect.fail(new NotInCatalogue({ detail: home }))
    const isPublic = new URL(home.url).origin === publicUrl
    if (isPublic && isPrivate(name))
      return Effect.fail(
        new NotInCatalogue({ detail: `${name} is a private name, and its registry is the public one` }),
      )
    const web = webLayer({ offline, namedUrls: isPublic ? [] : [home.url], userAgent: `glacis/${version}` })
    return Effect.provide(fetchText({ url: home.url, isPublic }, path), web)
  }
}

import { prefixOf } from "@glacis/adapters-installers/launch/proxy-addresses"
import { byScope } from "@glacis/adapters-installers/npm/npm-source"
import {
  isRemote,
  type NamedRegistry,
  plainAddress,
  type Surroundings,
} from "@glacis/adapters-installers/settings/sources"
import { toolSources } from "@glacis/adapters-installers/settings/tool-sources"
import type { Upstream } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import type { Upstreams } from "@glacis/adapters-upstream/packages/homes"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import type { IndexesFor } from "@glacis/domain/firewall/installs/homes"
import { installerHabits } from "@glacis/domain/firewall/installs/installer-habits"
import { byEcosystem, ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import { PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { NotFound } from "@glacis/domain/kernel/errors"
import type { Registries } from "@glacis/domain/packages/registry/registry"
import { Context, Effect, Layer } from "effect"
import { type Settings, urlSetting } from "../settings/settings.ts"
import { version } from "../version.ts"
import { registriesOf, toUpstream, upstreamsOf } from "../wiring/registries.ts"

/** The registries that stand behind one path of the proxy. */
export interface Mount {
  /** Follows the proxy's origin. Empty for the default registries. */
  readonly prefix: string
  readonly upstreams: Upstreams
  readonly services: Context.Context<PackageIndexes | Registries>
}

export const indexesOf = ({ services }: Mount): PackageIndexes["Service"] => Context.get(services, PackageIndexes)

/** Whoever judges reads the user's own npm settings, and must be told of a default that a project or another tool names. */
const judgeReadsOnlyUsersDefault: Readonly<Record<ProxiedEcosystem, boolean>> = { npm: true, PyPI: false }

/** uv asks an explicit index only about the packages that are pinned to it. */
const limitedTo = (names: ReadonlyArray<string>, indexes: PackageIndexes["Service"]): PackageIndexes["Service"] => ({
  ...indexes,
  open: (key, file) =>
    names.includes(key.name)
      ? indexes.open(key, file)
      : Effect.fail(new NotFound({ detail: `${key.name} is not pinned to this index` })),
})

/**
 * A proxy on the user's machine stands in front of the registries that their tool would have used, with their
 * credentials. Any other choice could hand a private name to whoever registered it in public. Only the default
 * registry can be replaced, by a variable. `named` are those that a command or its files name, and outrank the rest.
 */
export const localProxy = Effect.fnUntraced(function* (
  settings: Settings,
  surroundings: Surroundings,
  ecosystems: ReadonlyArray<ProxiedEcosystem>,
  named: ReadonlyArray<NamedRegistry> = [],
) {
  const { environment, offline, registries } = settings
  const sources = toolSources(surroundings)
  const chooseDefault = Effect.fnUntraced(function* (ecosystem: ProxiedEcosystem) {
    const { main } = sources[ecosystem]
    const isReplaced = environment[`${proxiedEcosystems[ecosystem].variablePrefix}_UPSTREAM`]?.trim()
    const label = `The ${ecosystem} registry in your configuration`
    const own =
      isReplaced || !ecosystems.includes(ecosystem) ? undefined : yield* urlSetting({ [label]: main?.url }, label)
    const usual = upstreamsOf(settings)[ecosystem]
    if (own === undefined) return usual
    const upstream = toUpstream(own.replace(/\/+$/, ""), main?.token)
    const isExtra =
      judgeReadsOnlyUsersDefault[ecosystem] && !upstream.isPublic && plainAddress(own) !== plainAddress(usual.url)
    return { ...upstream, isExtra }
  })
  const upstreams: Upstreams = yield* Effect.all(byEcosystem(chooseDefault))
  const further = [...named, ...ecosystems.flatMap((ecosystem) => sources[ecosystem].further)].filter(({ url }) =>
    isRemote(url),
  )
  const upstreamOf = ({ ecosystem, url, token }: NamedRegistry): Upstream => {
    const [own, usual] = [toUpstream(url.replace(/\/+$/, ""), token), upstreams[ecosystem]]
    if (plainAddress(own.url) !== plainAddress(usual.url)) return { ...own, isExtra: !own.isPublic }
    return token === undefined && own.url === plainAddress(own.url) ? usual : own
  }
  const scopes = new Map([...byScope(further)].map(([scope, registry]) => [scope, upstreamOf(registry)]))
  // Offline, the user's own registries count as named. A public one never does.
  const ownUrls = further.map(upstreamOf).flatMap(({ url, isPublic }) => (isPublic ? [] : [url]))
  const web = yield* Layer.build(
    webLayer({ offline, namedUrls: [...registries.named, ...ownUrls], userAgent: `glacis/${version}` }),
  )
  const mount = Effect.fnUntraced(function* (prefix: string, own: Upstreams, only?: ReadonlyArray<string>) {
    const layer = registriesOf(settings, { upstreams: own, scopes })
    const whole = yield* Effect.provideContext(Layer.build(layer), web)
    const services = only
      ? Context.add(whole, PackageIndexes, limitedTo(only, Context.get(whole, PackageIndexes)))
      : whole
    return { prefix, upstreams: own, services } satisfies Mount
  })

  const main = yield* mount("", upstreams)
  const mounts = new Map<string, Mount>([["", main]])
  for (const registry of further.filter(({ scope }) => scope === undefined).toReversed()) {
    const own = { ...upstreams, [registry.ecosystem]: upstreamOf(registry) }
    mounts.set(prefixOf(registry), yield* mount(prefixOf(registry), own, registry.only))
  }
  // The main mount knows every scope's registry, and asks it about nothing else.
  for (const prefix of further.map(prefixOf)) mounts.set(prefix, mounts.get(prefix) ?? { ...main, prefix })
  const mountOf = (registry: NamedRegistry): Mount => mounts.get(prefixOf(registry)) ?? main
  // In the order in which uv asks them, so that a private name reaches no index that it would not have.
  const mountsFor = ({ ecosystem, name }: ProxiedPackage, last: Mount): ReadonlyArray<Mount> => {
    if (!installerHabits[ecosystem].hasExtraIndexes) return [last]
    const extras = further.filter((each) => each.ecosystem === ecosystem && (each.only?.includes(name) ?? true))
    const pinnedTo = extras.filter(({ only }) => only !== undefined)
    return pinnedTo.length > 0 ? pinnedTo.map(mountOf) : [...extras.map(mountOf), last]
  }
  return {
    main,
    mounts: [...mounts.values()],
    mountOf,
    /** The registries that a tool asks for a package, with `last` as its default one. */
    indexesBefore:
      (last: Mount): IndexesFor =>
      (key) =>
        mountsFor(key, last).map(indexesOf),
    upstreams,
    isDefault: ({ ecosystem, url }: NamedRegistry): boolean =>
      plainAddress(url) === plainAddress(upstreams[ecosystem].url),
    sources,
    further,
    scopes,
    unguardable: ecosystems.flatMap((ecosystem) => sources[ecosystem].unguardable),
  }
})

/** Stands before every registry in the settings of the user and of these projects, whichever tool asks. */
export const proxyForAnyTool = (settings: Settings, projectFolders: ReadonlyArray<string>) =>
  localProxy(settings, { environment: settings.environment, tool: "other", projectFolders }, ProxiedEcosystem.literals)

import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { memoised } from "@glacis/domain/kernel/memoised"
import { Ecosystem, normaliseName, type PackageKey } from "@glacis/domain/packages/ecosystem"
import type { HomeRegistry, RegistryKey } from "@glacis/domain/packages/registry/registry"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"
import { defaultUrl as npmDefault } from "registry-url"
import { registryUrl, type Upstream } from "../firewall/proxy/upstream.ts"
import { registryProtocols } from "./protocols.ts"

export type Upstreams = Readonly<Record<ProxiedEcosystem, Upstream>>

export interface HomeSettings {
  readonly upstreams: Upstreams
  /** The npm scopes that have a registry of their own, by `@scope`. */
  readonly scopes: ReadonlyMap<string, Upstream>
  /** A registry that a caller names, with its credentials, if the operator's own settings know it. */
  readonly knownRegistry: (url: string) => Upstream | undefined
  /** Globs. */
  readonly privatePackages: ReadonlyArray<string>
}

const publicOrigins = new Set([
  new URL(npmDefault).origin,
  "https://registry.npmjs.com",
  "https://registry.yarnpkg.com",
  "https://pypi.org",
])

export const isPublicRegistry = (url: string): boolean =>
  publicOrigins.has(new URL(url).origin.replace("http:", "https:"))

export const isName = ({ ecosystem, name }: ProxiedPackage): boolean => registryProtocols[ecosystem].names.test(name)

/** A home, and how to ask it if Glacis may. */
export interface Route {
  readonly home: HomeRegistry
  readonly upstream?: Upstream
}

const mostRoutes = 1000

/** Says which one registry may hear each name. */
export const homesOf = (settings: HomeSettings, mayContact: (url: string) => boolean) => {
  const { upstreams, scopes, knownRegistry, privatePackages } = settings
  const patterns = new Map(
    Ecosystem.literals.map((ecosystem) => [ecosystem, privatePackages.map((glob) => normaliseName(ecosystem, glob))]),
  )
  const isPrivate = ({ ecosystem, name }: PackageKey): boolean =>
    patterns.get(ecosystem)?.some((glob) => matchesGlob(glob, name)) ?? false

  const upstreamOf = ({ ecosystem, name }: ProxiedPackage): Upstream =>
    (name.startsWith("@") ? scopes.get(name.slice(0, name.indexOf("/"))) : undefined) ?? upstreams[ecosystem]

  const isOffline = !Object.values(upstreams).some(({ url }) => mayContact(url))
  const routeTo = (upstream: Upstream, chosenBy: HomeRegistry["chosenBy"]): Route => {
    const url = registryUrl(upstream.url)
    const isOpen = mayContact(upstream.url) || (chosenBy !== "default" && !isOffline)
    // Another Glacis omits releases that are too young from its npm listings, so absence there proves nothing.
    const hasLastWord = chosenBy !== "caller" && !url.endsWith("/registry/npm")
    return { home: { url, chosenBy, access: isOpen ? "open" : "offline", hasLastWord }, upstream }
  }
  const isDefault = (url: string): boolean => Object.values(upstreams).some((each) => registryUrl(each.url) === url)
  const usualRoute = memoised(mostRoutes, (upstream: Upstream) =>
    routeTo(upstream, isDefault(registryUrl(upstream.url)) ? "default" : "operator"),
  )

  const namedRoute = memoised(mostRoutes, (url: string): Route => {
    const byDefault = Object.values(upstreams).find((each) => registryUrl(each.url) === url)
    const upstream = byDefault ?? knownRegistry(url)
    if (upstream !== undefined) return routeTo({ ...upstream, isExtra: true }, byDefault ? "default" : "caller")
    return { home: { url, chosenBy: "caller", access: isOffline ? "offline" : "unknown", hasLastWord: false } }
  })

  const routeOf = (key: RegistryKey & ProxiedPackage): Route => {
    const usual = usualRoute(upstreamOf(key))
    if (key.registry === undefined) return usual
    const named = registryUrl(key.registry)
    if (isPublicRegistry(named)) return usualRoute(upstreams[key.ecosystem])
    return named === usual.home.url && usual.upstream?.isExtra ? usual : namedRoute(named)
  }

  return { isPrivate, upstreamOf, routeOf }
}

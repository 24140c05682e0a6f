import { workerPoolsLayer } from "@glacis/adapters-formats/worker-pools"
import { npmCredentials, npmScopes, npmSettings } from "@glacis/adapters-installers/npm/npm-config"
import { registryUrl, type Upstream } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry, type Upstreams } from "@glacis/adapters-upstream/packages/homes"
import { registryProtocols } from "@glacis/adapters-upstream/packages/protocols"
import { type RegistrySettings, registriesLayer } from "@glacis/adapters-upstream/packages/registries"
import { byEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import { Layer, Redacted } from "effect"
import type { Settings } from "../settings/settings.ts"

export const toUpstream = (url: string, token: string | undefined): Upstream => ({
  url,
  token: token?.trim() ? Redacted.make(token.trim()) : undefined,
  isPublic: isPublicRegistry(url),
})

/** A command uses the credentials of its user's npm settings. A server would lend them to every tenant. */
const signedIn = ({ environment, workload }: Settings, address: string): Upstream | undefined => {
  const url = new URL(address)
  if (workload === "serve" || url.username !== "") return undefined
  const { token, user, password } = npmCredentials(npmSettings(environment, []), url)
  if (user !== "") [url.username, url.password] = [encodeURIComponent(user), encodeURIComponent(password)]
  return token === undefined && user === "" ? undefined : toUpstream(url.href.replace(/\/+$/, ""), token)
}

export const upstreamsOf = (settings: Settings): Upstreams => {
  const { registries, environment } = settings
  const named = byEcosystem((ecosystem) =>
    toUpstream(
      registryProtocols[ecosystem].rootOf(registries.upstreams[ecosystem]),
      environment[`${proxiedEcosystems[ecosystem].variablePrefix}_UPSTREAM_TOKEN`],
    ),
  )
  return named.npm.token ? named : { ...named, npm: signedIn(settings, named.npm.url) ?? named.npm }
}

const isOwnRegistry = (url: string): boolean => /^https?:/i.test(url) && URL.canParse(url) && !isPublicRegistry(url)

/** A scope that is sent to the public registry has none of its own. */
export const scopesOf = (settings: Settings): ReadonlyMap<string, Upstream> => {
  const scopes = [...npmScopes(npmSettings(settings.environment, []))].filter(([, url]) => isOwnRegistry(url))
  return new Map(
    scopes.map(([scope, url]) => {
      const isDefault = registryUrl(url) === registryUrl(settings.registries.upstreams.npm)
      const upstream = isDefault ? upstreamsOf(settings).npm : (signedIn(settings, url) ?? toUpstream(url, undefined))
      return [scope, { ...upstream, isExtra: true }]
    }),
  )
}

/** Projects that use JSR name it as the registry of `@jsr`. It is open to all, and no project's own witness. */
const jsr = "https://npm.jsr.io"

const knownRegistryOf = (settings: Settings) => (url: string) =>
  [...scopesOf(settings).values()].find((upstream) => registryUrl(upstream.url) === url) ??
  (url === jsr ? toUpstream(jsr, undefined) : signedIn(settings, url))

/** The build puts all workers in one folder, the one that `beside` is in. */
export const registriesOf = (
  settings: Settings,
  overrides: Partial<Pick<RegistrySettings, "upstreams" | "scopes">> = {},
  beside = new URL(import.meta.url),
) => {
  const { dateSources, privatePackages, deadlineMillis } = settings.registries
  const registries: RegistrySettings = {
    upstreams: upstreamsOf(settings),
    scopes: scopesOf(settings),
    knownRegistry: knownRegistryOf(settings),
    dateSources: byEcosystem((ecosystem) => {
      const address = dateSources[ecosystem]
      return address ? toUpstream(registryProtocols[ecosystem].rootOf(address), undefined) : undefined
    }),
    privatePackages,
    deadlineMillis,
    ...overrides,
  }
  return Layer.provide(registriesLayer(registries), workerPoolsLayer(beside))
}

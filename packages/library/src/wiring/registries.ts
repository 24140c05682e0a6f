import { npmCredentials, npmScopes, npmSettings } from "@glacis/adapters-installers/npm/npm-config"
import { registryUrl, type Upstream } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry, type Upstreams } from "@glacis/adapters-upstream/packages/homes"
import { type RegistrySettings, registriesLayer } from "@glacis/adapters-upstream/packages/registries"
import { Redacted } from "effect"
import type { Settings } from "../settings/settings.ts"

export const toUpstream = (url: string, token: string | undefined): Upstream => ({
  url,
  token: token?.trim() ? Redacted.make(token.trim()) : undefined,
  isPublic: isPublicRegistry(url),
})

const simpleIndexOf = (url: string): string => url.replace(/\/+$/, "").replace(/(?<!\/\+?simple)$/, "/simple")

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
  const npm = toUpstream(registries.upstreams.npm, environment.GLACIS_NPM_UPSTREAM_TOKEN)
  return {
    npm: npm.token ? npm : (signedIn(settings, npm.url) ?? npm),
    PyPI: toUpstream(simpleIndexOf(registries.upstreams.PyPI), environment.GLACIS_PYPI_UPSTREAM_TOKEN),
  }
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
    dateSources: {
      ...(dateSources.npm && { npm: toUpstream(dateSources.npm, undefined) }),
      ...(dateSources.PyPI && { PyPI: toUpstream(simpleIndexOf(dateSources.PyPI), undefined) }),
    },
    privatePackages,
    deadlineMillis,
    ...overrides,
  }
  return registriesLayer(registries, new URL("./index-worker.js", beside))
}

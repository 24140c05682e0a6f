import { registryUrl, type Upstream } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry, type Upstreams } from "@glacis/adapters-upstream/packages/homes"
import { type RegistrySettings, registriesLayer } from "@glacis/adapters-upstream/packages/registries"
import { Redacted } from "effect"
import { npmSettings } from "./npm-config.ts"
import type { Settings } from "./settings.ts"

export const toUpstream = (url: string, token: string | undefined): Upstream => ({
  url,
  token: token?.trim() ? Redacted.make(token.trim()) : undefined,
  isPublic: isPublicRegistry(url),
})

const simpleIndexOf = (url: string): string => url.replace(/\/+$/, "").replace(/(?<!\/\+?simple)$/, "/simple")

export const upstreamsOf = ({ registries: { upstreams }, environment }: Settings): Upstreams => ({
  npm: toUpstream(upstreams.npm, environment.GLACIS_NPM_UPSTREAM_TOKEN),
  PyPI: toUpstream(simpleIndexOf(upstreams.PyPI), environment.GLACIS_PYPI_UPSTREAM_TOKEN),
})

/** A scope that is sent to the public registry, or to the default one, has none of its own. */
export const scopesOf = (settings: Settings): ReadonlyMap<string, Upstream> => {
  const npm = npmSettings(settings.environment, [])
  const usual = [npm.get("registry") ?? "", settings.registries.upstreams.npm]
    .filter((url) => URL.canParse(url))
    .map(registryUrl)
  return new Map(
    [...npm].flatMap(([key, url]) => {
      const scope = /^(@.+):registry$/.exec(key)?.[1]
      const isOwn = URL.canParse(url) && !isPublicRegistry(url) && !usual.includes(registryUrl(url))
      return scope && isOwn ? [[scope, { ...toUpstream(url, undefined), isExtra: true }] as const] : []
    }),
  )
}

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
    knownRegistry: () => undefined,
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

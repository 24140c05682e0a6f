import { relative } from "node:path"
import { npmPath, pypiPath } from "@glacis/adapters-http/firewall/proxy/paths"
import type { Environment } from "@glacis/domain/kernel/environment"
import { addressAt, type LocalProxy, localProxy } from "@glacis/library/firewall/local-proxy"
import type { Settings } from "@glacis/library/settings/settings"
import { type NamedRegistry, plainAddress } from "../settings/sources.ts"
import { homeOf, readUserFile } from "../settings/user-files.ts"
import { type Swap, type ToolFile, toolFiles } from "./tool-files.ts"

/** Stands before every registry in the user's own settings, for any tool. */
export const deviceProxy = (settings: Settings) =>
  localProxy(settings, { environment: settings.environment, tool: "other", projectFolders: [] }, ["npm", "PyPI"])

/** A variable outranks every file, so no change to a file can point the tool away from it. */
const outranking = /^(npm_config_registry|pnpm_config_registry|PIP_INDEX_URL|UV_INDEX_URL)$/i

/** Which files of the user's are to change, and which settings would still lead past the proxy then. */
export const planSettings = (environment: Environment, origin: string, proxy: LocalProxy) => {
  const { upstreams } = proxy.main
  const usual = toolFiles(environment, { npm: origin + npmPath, pypi: origin + pypiPath }, upstreams.npm)
  // The usual changes cover the default registry, wherever those files name it.
  const isOnlyDefault = (registry: NamedRegistry): boolean =>
    registry.ecosystem === "npm" &&
    registry.scope === undefined &&
    (proxy.isDefault(registry) || plainAddress(registry.url) === plainAddress(proxy.sources.npm.main?.url ?? "")) &&
    usual.some(({ path }) => path === registry.place)
  const further = proxy.further.filter((registry) => !isOnlyDefault(registry))
  const canChange = ({ place, written }: NamedRegistry): boolean =>
    place.startsWith("/") &&
    (usual.some(({ path }) => path === place) || !relative(homeOf(environment), place).startsWith("..")) &&
    readUserFile(environment, place).includes(written)
  const swapped = further.filter(canChange)
  const others = new Set(swapped.map(({ place }) => place).filter((place) => !usual.some(({ path }) => path === place)))
  const variables = Object.keys(environment).filter(
    (name) => outranking.test(name) && environment[name] && !environment[name].startsWith(origin),
  )
  return {
    files: [...usual, ...[...others].map((path): ToolFile => ({ path, changes: [] }))],
    swapsIn: (path: string): ReadonlyArray<Swap> =>
      swapped.filter(({ place }) => place === path).map((registry) => [registry.written, addressAt(origin, registry)]),
    unguardable: [
      ...new Set([
        ...variables.map((name) => `${name} names a registry`),
        ...further
          .filter((registry) => !canChange(registry))
          .map(({ place, scope }) => `${place} names a registry${scope === undefined ? "" : ` for ${scope}`}`),
        ...proxy.unguardable,
      ]),
    ],
  }
}

import { relative } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { addressesAt } from "../launch/proxy-addresses.ts"
import { type NamedRegistry, plainAddress, type Source } from "../settings/sources.ts"
import type { ToolSources } from "../settings/tool-sources.ts"
import { homeOf, readUserFile } from "../settings/user-files.ts"
import { type DefaultUpstream, type Swap, type ToolFile, toolFiles } from "./tool-files.ts"

/** The registries in the user's own settings, as a proxy stands before them. */
export interface UserRegistries extends Pick<Source, "further" | "unguardable"> {
  readonly sources: ToolSources
  readonly upstreams: { readonly npm: DefaultUpstream }
  readonly isDefault: (registry: NamedRegistry) => boolean
}

/** A variable outranks every file, so no change to a file can point the tool away from it. */
const outranking = /^(npm_config_registry|pnpm_config_registry|PIP_INDEX_URL|UV_INDEX_URL)$/i

/** Which files of the user's are to change, and which settings would still lead past the proxy then. */
export const planSettings = (environment: Environment, origin: string, proxy: UserRegistries) => {
  const { defaults, addressOf } = addressesAt(origin)
  const usual = toolFiles(environment, defaults, proxy.upstreams.npm)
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
      swapped.filter(({ place }) => place === path).map((registry) => [registry.written, addressOf(registry)]),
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

export type SettingsPlan = ReturnType<typeof planSettings>

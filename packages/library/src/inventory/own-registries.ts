import { dirname, resolve } from "node:path"
import { toSourceUrl, unreadableSetting } from "@glacis/adapters-formats/inventory/sources"
import { projectsRegistry, scopeRegistries } from "@glacis/adapters-installers/npm/npm-source"
import { projectFoldersOf } from "@glacis/adapters-installers/project/project-folders"
import { registryUrl } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry } from "@glacis/adapters-upstream/packages/homes"
import type { Inventory, SourcedRelease, Unchecked } from "@glacis/domain/inventory/inventory"
import { splitByRegistry, withOwnSources } from "@glacis/domain/inventory/own-sources"
import type { Environment } from "@glacis/domain/kernel/environment"
import { memoised } from "@glacis/domain/kernel/memoised"
import { webAddress } from "@glacis/domain/packages/download-address"
import { Effect } from "effect"

interface Download {
  readonly name: string
  readonly file: string
  readonly address?: string | undefined
}

const wellKnownNames = Effect.promise(
  async () => (await import("@glacis/adapters-upstream/packages/popular-names")).isWellKnown,
)

const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text)

const toOwnRegistry = (url: string | undefined): string | undefined => {
  if (!url) return undefined
  if (!isWebAddress(url)) return unreadableSetting
  return isPublicRegistry(url) ? undefined : registryUrl(url)
}

/** Gives each package whose scope or project has a registry of its own that registry, so that no other hears its name. */
export const withOwnRegistries = (
  inventory: Inventory & { readonly downloads?: ReadonlyArray<Download> },
  environment: Environment,
): Effect.Effect<Inventory> => {
  const around = (folder: string) => ({ environment, tool: "other", projectFolders: projectFoldersOf(folder) }) as const
  const scopesIn = memoised(1000, (folder: string) => scopeRegistries(around(folder)))
  const defaultIn = memoised(1000, (folder: string) => {
    const url = projectsRegistry(around(folder))?.url
    return (url && toSourceUrl(url)) ?? ""
  })
  const folderOf = memoised(1000, (file: string) => dirname(resolve(file)))
  const currentFolder = resolve()
  /** An SBOM may lie outside its project, so the current folder's settings count too. */
  const scopeUrlOf = (name: string, file: string): string | undefined => {
    const scope = /^@[^/]+/.exec(name)?.[0]
    return scope && (scopesIn(folderOf(file)).get(scope) ?? scopesIn(currentFolder).get(scope))?.url
  }
  const isPublicOrigin = memoised(1000, isPublicRegistry)
  const lockedToPublic = (inventory.downloads ?? []).filter(({ address = "" }) => {
    const origin = /^https?:\/\//i.test(address) ? webAddress(address)?.origin : undefined
    return origin !== undefined && isPublicOrigin(origin)
  })
  const publicNames = new Set(lockedToPublic.map(({ name, file }) => `${name} ${file}`))
  const defaultOf = (name: string, file: string): string | undefined =>
    (!publicNames.has(`${name} ${file}`) && defaultIn(folderOf(file))) || undefined
  // Whoever names an upstream may mean it to stand for the project's default registry, which is then only a source.
  const registryOf = (name: string, file = "-"): string | undefined =>
    toOwnRegistry(scopeUrlOf(name, file) ?? (environment.GLACIS_NPM_UPSTREAM ? undefined : defaultOf(name, file)))

  const isNpm = ({ ecosystem }: { readonly ecosystem: string }): boolean => ecosystem.toLowerCase() === "npm"
  const packages = inventory.packages.flatMap((request) => {
    if (!isNpm(request) || request.registry) return [request]
    if (request.files.length === 0) return [{ ...request, registry: registryOf(request.name) }]
    return splitByRegistry(request, (file) => registryOf(request.name, file))
  })
  const byDefault = packages.filter(isNpm).flatMap(({ name, version, files }) =>
    files.flatMap((file): ReadonlyArray<SourcedRelease> => {
      const registry = scopeUrlOf(name, file) === undefined ? defaultOf(name, file) : undefined
      return registry === undefined ? [] : [{ ecosystem: "npm", name, version, file, registry }]
    }),
  )

  // Its own registry's facts say nothing of the public file that would be installed.
  const confused = lockedToPublic.flatMap(({ name, file }): ReadonlyArray<Unchecked> => {
    const own = toOwnRegistry(scopeUrlOf(name, file))
    const reason = `is locked to the public registry, though its scope comes from ${own}: that may be a namesake`
    return own === undefined ? [] : [{ name, file, reason, local: false, gap: "unknown_address" }]
  })
  const sources = [...byDefault, ...(inventory.sources ?? [])]
  return withOwnSources(
    { ...inventory, packages, sources, unchecked: [...inventory.unchecked, ...confused] },
    wellKnownNames,
  )
}

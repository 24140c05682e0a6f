import { dirname, resolve } from "node:path"
import { registryUrl } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry } from "@glacis/adapters-upstream/packages/homes"
import type { Inventory, Unchecked } from "@glacis/domain/firewall/scan"
import { memoised } from "@glacis/domain/memoised"
import { Array as Arrays } from "effect"
import type { Environment } from "../wiring/settings.ts"
import { projectsRegistry, scopeRegistries } from "./proxy/npm-source.ts"
import { projectFoldersOf } from "./proxy/project-folders.ts"

interface Download {
  readonly name: string
  readonly file: string
  readonly address?: string | undefined
}

/** An address that cannot be read, as with a variable that is not set, still keeps the scope's names secret. */
const unreadable = "https://unreadable-setting.invalid"

const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text)

/** A public mirror holds no private name, and a Glacis server's registry stands for that server's upstream. */
const mirrorsDefault = (url: string): boolean =>
  /^https?:\/\/(registry\.npmmirror\.com|registry\.npm\.taobao\.org)(\/|$)|\/registry\/npm\/?$/i.test(url)

const toOwnRegistry = (url: string | undefined): string | undefined => {
  if (!url) return undefined
  if (!isWebAddress(url)) return unreadable
  return isPublicRegistry(url) ? undefined : registryUrl(url)
}

/** Gives each package whose scope or project has a registry of its own that registry, so that no other hears its name. */
export const withOwnRegistries = (
  inventory: Inventory & { readonly downloads?: ReadonlyArray<Download> },
  environment: Environment,
): Inventory => {
  const around = (folder: string) => ({ environment, tool: "other", projectFolders: projectFoldersOf(folder) }) as const
  const scopesIn = memoised(1000, (folder: string) => scopeRegistries(around(folder)))
  const defaultIn = memoised(1000, (folder: string) => {
    const url = environment.GLACIS_NPM_UPSTREAM ? "" : (projectsRegistry(around(folder))?.url ?? "")
    return mirrorsDefault(url) ? "" : url
  })
  /** An SBOM may lie outside its project, so the current folder's settings count too. */
  const scopeUrlOf = (name: string, file: string): string | undefined => {
    const scope = /^@[^/]+/.exec(name)?.[0]
    return scope && (scopesIn(dirname(resolve(file))).get(scope) ?? scopesIn(resolve()).get(scope))?.url
  }
  const lockedToPublic = (inventory.downloads ?? []).filter(
    ({ address = "" }) => isWebAddress(address) && isPublicRegistry(address),
  )
  const publicNames = new Set(lockedToPublic.map(({ name, file }) => `${name} ${file}`))
  const registryOf = (name: string, file = "-"): string | undefined =>
    toOwnRegistry(
      scopeUrlOf(name, file) ?? (publicNames.has(`${name} ${file}`) ? undefined : defaultIn(dirname(resolve(file)))),
    )

  // Two projects may mean two packages by one name.
  const packages = inventory.packages.flatMap((request) => {
    if (request.ecosystem.toLowerCase() !== "npm" || request.registry) return [request]
    if (request.files.length === 0) return [{ ...request, registry: registryOf(request.name) }]
    const byRegistry = Arrays.groupBy(request.files, (file) => registryOf(request.name, file) ?? "")
    return Object.entries(byRegistry).map(([registry, files]) => ({
      ...request,
      files,
      registry: registry || undefined,
    }))
  })

  // Its own registry's facts say nothing of the public file that would be installed.
  const confused = lockedToPublic.flatMap(({ name, file }): ReadonlyArray<Unchecked> => {
    const own = toOwnRegistry(scopeUrlOf(name, file))
    const reason = `is locked to the public registry, though its scope comes from ${own}: that may be a namesake`
    return own === undefined ? [] : [{ name, file, reason, local: false, gap: "unknown_address" }]
  })
  return { ...inventory, packages, unchecked: [...inventory.unchecked, ...confused] }
}

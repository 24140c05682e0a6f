import { dirname, resolve } from "node:path"
import { registryUrl } from "@glacis/adapters-upstream/firewall/proxy/upstream"
import { isPublicRegistry } from "@glacis/adapters-upstream/packages/homes"
import type { Inventory, Unchecked } from "@glacis/domain/firewall/scan"
import { memoised } from "@glacis/domain/memoised"
import { Array as Arrays } from "effect"
import type { Environment } from "../wiring/settings.ts"
import { scopeRegistries } from "./proxy/npm-source.ts"
import { projectFoldersOf } from "./proxy/project-folders.ts"

interface Download {
  readonly name: string
  readonly file: string
  readonly address?: string | undefined
}

/** An address that cannot be read, as with a variable that is not set, still keeps the scope's names secret. */
const unreadable = "https://unreadable-setting.invalid"

const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text)

/** Gives each package of a scope with a registry of its own that registry, so that no other hears its name. */
export const withOwnRegistries = (
  inventory: Inventory & { readonly downloads?: ReadonlyArray<Download> },
  environment: Environment,
): Inventory => {
  const scopesIn = memoised(1000, (folder: string) =>
    scopeRegistries({ environment, tool: "other", projectFolders: projectFoldersOf(folder) }),
  )
  /** An SBOM may lie outside its project, so the current folder's settings count too. */
  const registryOf = (name: string, file = "-"): string | undefined => {
    const scope = /^@[^/]+/.exec(name)?.[0]
    const url = scope && (scopesIn(dirname(resolve(file))).get(scope) ?? scopesIn(resolve()).get(scope))?.url
    if (!url) return undefined
    if (!isWebAddress(url)) return unreadable
    return isPublicRegistry(url) ? undefined : registryUrl(url)
  }

  // Two projects may mean two packages by one name.
  const packages = inventory.packages.flatMap((request) => {
    const isScoped = request.ecosystem.toLowerCase() === "npm" && request.name.startsWith("@")
    if (!isScoped || request.registry) return [request]
    if (request.files.length === 0) return [{ ...request, registry: registryOf(request.name) }]
    const byRegistry = Arrays.groupBy(request.files, (file) => registryOf(request.name, file) ?? "")
    return Object.entries(byRegistry).map(([registry, files]) => ({
      ...request,
      files,
      registry: registry || undefined,
    }))
  })

  // Its own registry's facts say nothing of the public file that would be installed.
  const confused = (inventory.downloads ?? []).flatMap(({ name, file, address = "" }): ReadonlyArray<Unchecked> => {
    const own = isWebAddress(address) && isPublicRegistry(address) ? registryOf(name, file) : undefined
    const reason = `is locked to the public registry, though its scope comes from ${own}: that may be a namesake`
    return own === undefined ? [] : [{ name, file, reason, local: false, gap: "unknown_address" }]
  })
  return { ...inventory, packages, unchecked: [...inventory.unchecked, ...confused] }
}

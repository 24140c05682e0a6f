import { Array as Arrays } from "effect"
import { isPublicAddress } from "../../packages/addresses.ts"
import type { TalliedInventory } from "../../packages/tally.ts"

const longestUrl = 512

/** The registry that a tarball's address starts with, without credentials. */
const registryOf = (name: string, address = ""): string | undefined => {
  const url = URL.parse(address)
  if (url === null || !/^https?:$/.test(url.protocol)) return undefined
  const end = url.pathname.replace(/%2f/gi, "/").indexOf(`/${name}/`)
  return (url.origin + url.pathname.slice(0, Math.max(0, end))).slice(0, longestUrl)
}

/**
 * An upload comes without the project's settings, but its lockfile shows them: a scope that is fetched from a registry
 * which serves none of the file's unscoped packages has one of its own. Its names must then go to no other.
 */
export const withScopeRegistries = <Read extends TalliedInventory>(inventory: Read): Read => {
  const downloads = inventory.downloads.flatMap(({ ecosystem, name, file, address }) => {
    const registry = ecosystem === "npm" ? registryOf(name, address) : undefined
    return registry === undefined ? [] : { name, file, registry }
  })
  const own = new Map<string, string>()
  for (const ofFile of Object.values(Arrays.groupBy(downloads, ({ file }) => ` ${file}`))) {
    const usual = new Set(ofFile.flatMap(({ name, registry }) => (name.startsWith("@") ? [] : registry)))
    for (const { name, file, registry } of ofFile)
      if (!usual.has(registry) && !isPublicAddress(`${registry}/`)) own.set(`${name} ${file}`, registry)
  }
  if (own.size === 0) return inventory
  const packages = inventory.packages.flatMap((request) =>
    Object.entries(Arrays.groupBy(request.files, (file) => own.get(`${request.name} ${file}`) ?? "")).map(
      ([registry, files]) => ({ ...request, files, ...(registry && { registry }) }),
    ),
  )
  return { ...inventory, packages }
}

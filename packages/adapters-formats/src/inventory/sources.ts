import { isProxied } from "@glacis/domain/firewall/proxy/ecosystems"
import type { SourcedRelease } from "@glacis/domain/inventory/inventory"
import { memoised } from "@glacis/domain/kernel/memoised"
import { webAddress } from "@glacis/domain/packages/download-address"
import { isPublicAddress } from "./addresses.ts"
import type { PackageEntry } from "./reader.ts"

const longestUrl = 512

/** Stands for a registry that is a folder or has a variable for its host. Its packages' names must stay private too. */
export const unreadableSetting = "https://unreadable-setting.invalid"

/** Public registries, which hold no private packages. A Glacis server's registry stands for that server's upstream. */
const publicHosts = /^((test\.)?pypi\.org|pypi\.python\.org|registry\.(npmjs\.com|npmmirror\.com|npm\.taobao\.org))$/
const glacisRegistry = /\/registry\/(npm|pypi(\/simple)?)$/

/** A registry's address as it may be passed on, without credentials. Undefined for a public one. */
export const toSourceUrl = (written: string): string | undefined => {
  const url = URL.parse(written)
  if (url === null || !/^https?:$/.test(url.protocol)) return unreadableSetting
  const path = url.pathname.slice(0, longestUrl).replace(/\/+$/, "")
  const isPublic = isPublicAddress(`https://${url.host}/`) || publicHosts.test(url.host) || glacisRegistry.test(path)
  if (isPublic) return undefined
  return url.origin.length + path.length > longestUrl ? unreadableSetting : url.origin + path
}

/** The registry that an npm tarball's address starts with. */
const registryOfTarball = (name: string, address = ""): string | undefined => {
  const url = webAddress(address)
  // A host under `.invalid` is a reader's stand-in for the default registry.
  if (url === undefined || /\.invalid(:\d+)?$/.test(url.origin)) return undefined
  const end = url.pathname.replace(/%2f/gi, "/").indexOf(`/${name}/`)
  return url.origin + url.pathname.slice(0, Math.max(0, end))
}

/** The entries of a file name the same few registries. */
const rememberedSourceUrl = memoised(100, (written: string) => toSourceUrl(written) ?? null)

/** Nothing for a package from a public registry. Its address counts before any setting, since that is what is fetched. */
export const sourceOf = (entry: PackageEntry, file: string): SourcedRelease | undefined => {
  const { ecosystem, name, version, downloads = [] } = entry
  if (!isProxied(ecosystem)) return undefined
  if (downloads.some(({ address = "" }) => isPublicAddress(address))) return undefined
  const written = (ecosystem === "npm" ? registryOfTarball(name, downloads[0]?.address) : undefined) ?? entry.registry
  const registry = written === undefined ? null : rememberedSourceUrl(written)
  return registry === null ? undefined : { ecosystem, name, version, file, registry }
}

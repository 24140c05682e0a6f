import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { type AddressedRelease, pathOf } from "@glacis/domain/packages/download-address"
import { Predicate, Schema } from "effect"
import { servedEntry, unknownAddress } from "../addresses.ts"
import { type Entry, local, notFromRegistry, type Reader, release } from "../reader.ts"

const Origin = maybe(Schema.Struct({ type: maybe(Schema.String), url: maybe(Schema.String) }))

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  source: Origin,
  dist: Origin,
  /** Only a registry sets it. */
  "notification-url": maybe(Schema.String),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ packages: Schema.Array(Package), "packages-dev": maybeList(Package) }),
)

/** How Private Packagist and Composer's mirrors lay out their archives. */
const mirrorLayout = /\/dists\/(?<name>[^/]+\/[^/]+)\/(?:(?<version>[^/]+)\/)?[^/]+$/

const repositoryOf = (address: string): string | undefined =>
  /^(?:https:\/\/(?:[^/@]+@)?|git@)([^/:]+)[/:](.+?)(?:\.git)?\/?$/.exec(address.toLowerCase())?.slice(1).join("/")

/** Packagist keeps no archives: it points at the one that the host of the package's repository makes. */
const isArchiveOf = (repository: string | undefined, address: string): boolean => {
  const place = `${URL.parse(address)?.hostname}${pathOf(address)}`
    .toLowerCase()
    .replace(
      /^(?:api\.(github\.com)\/repos|codeload\.(github\.com)|([^/]+)\/api\/v\d\/(?:projects|repos))\//,
      "$1$2$3/",
    )
  return repository !== undefined && place.startsWith(`${repository}/`)
}

const toEntry = ({ name, version, source, dist, "notification-url": registry }: typeof Package.Type): Entry => {
  if (dist?.type === "path") return local(name)
  const entry = release("Packagist", name, version)
  if (entry.kind !== "package") return !registry && source?.url ? notFromRegistry(name, source.url) : entry
  if (!dist?.url) return entry
  const claimed: AddressedRelease = { ecosystem: "Packagist", name, version: entry.version }
  const mirrored = mirrorLayout.exec(pathOf(dist.url))?.groups
  if (mirrored?.name) {
    const version = mirrored.version ?? (mirrored.name === name.toLowerCase() ? claimed.version : "")
    return servedEntry(claimed, { ...claimed, name: mirrored.name, version }, [{ address: dist.url }])
  }
  const isFromPackagist = registry?.startsWith("https://packagist.org/")
  return isFromPackagist && !isArchiveOf(repositoryOf(source?.url ?? ""), dist.url)
    ? unknownAddress(claimed, dist.url)
    : entry
}

export const composerLock: Reader = {
  format: "composer.lock",
  paths: /(^|\/)composer\.lock$/i,
  recognises: ({ json }) =>
    Predicate.hasProperty(json, "packages") && ("content-hash" in json || "packages-dev" in json),
  read: ({ json }) => {
    const lockfile = decodeLockfile(json)
    return [...lockfile.packages, ...(lockfile["packages-dev"] ?? [])].map(toEntry)
  },
}

import type { AddressedRelease } from "@glacis/domain/packages/download-address"
import { conventions, normaliseName } from "@glacis/domain/packages/ecosystem"
import { sameVersion } from "@glacis/domain/packages/versions/version"
import { defaultUrl as npmDefault } from "registry-url"
import { type Download, type Entry, notFromRegistry, release, type UncheckedEntry, withoutSecrets } from "./reader.ts"

// An installer fetches the address in a lockfile, whatever name and version stand beside it.

export const isSameRelease = (a: AddressedRelease, b: AddressedRelease): boolean =>
  (a.name === b.name || normaliseName(a.ecosystem, a.name) === normaliseName(a.ecosystem, b.name)) &&
  sameVersion(conventions[a.ecosystem].versions, a.version, b.version)

const label = ({ name, version }: AddressedRelease): string =>
  (version === "" ? name : `${name}@${version}`).slice(0, 300)

/** The entry for `served`, which an installer gets where the file promises `claimed`. */
export const servedEntry = (
  claimed: AddressedRelease,
  served: AddressedRelease,
  downloads: ReadonlyArray<Download>,
): Entry => {
  const isAsClaimed = isSameRelease(claimed, served)
  const { ecosystem, name, version } = isAsClaimed ? claimed : served
  const entry = release(ecosystem, name, version)
  if (entry.kind !== "package") return entry
  if (isAsClaimed) return { kind: "package", ecosystem, name, version: entry.version, downloads }
  return {
    ...entry,
    downloads,
    notes: [`the file calls it ${label(claimed)}, but its address is that of ${label(served)}`],
  }
}

export const unknownAddress = (claimed: AddressedRelease, address: string): UncheckedEntry => ({
  kind: "unchecked",
  ...claimed,
  reason: `would be fetched from ${withoutSecrets(address)}, which is no registry's download of any package`,
  gap: "unknown_address",
})

const publicRegistries = [npmDefault, "https://registry.yarnpkg.com/", "https://files.pythonhosted.org/"]

export const isPublicAddress = (address: string): boolean => {
  const lowerCase = address.toLowerCase()
  return publicRegistries.some((registry) => lowerCase.startsWith(registry))
}

/**
 * The entries for an address that a manifest asks for. An address that looks like a registry download is judged as that
 * release, but only on a public registry is it certain to be that release.
 */
export const askedByAddress = (
  name: string,
  served: AddressedRelease | undefined,
  download: Download & { readonly address: string },
): ReadonlyArray<Entry> => {
  const listed = notFromRegistry(name, download.address)
  if (served === undefined) return [listed]
  const judged = servedEntry({ ...served, name: name || served.name }, served, [download])
  return isPublicAddress(download.address) ? [judged] : [judged, listed]
}

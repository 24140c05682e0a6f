import { type AddressedRelease, pathOf, pythonReleaseAt, releaseOfFile } from "@glacis/domain/packages/download-address"
import { Array as Arrays } from "effect"
import { askedByAddress, isSameRelease, servedEntry, unknownAddress } from "../addresses.ts"
import type { Entry } from "../reader.ts"
import { release } from "../reader.ts"

/** An archive in the project's tree is a third party's release, not the project's own code, so it does not count. */
export const isLocalFolder = (address: string): boolean =>
  !/^(?!file:)[a-z+]{2,}:/i.test(address) && !/\.(whl|tar\.(gz|bz2|xz)|tgz|zip)($|[#[])/i.test(address)

/** For a dependency that a manifest asks for by git, URL or path. */
export const pythonAddressEntries = (name: string | undefined, address: string): ReadonlyArray<Entry> => {
  const path = pathOf(address)
  const named = releaseOfFile(path || address)
  return askedByAddress(name ?? named?.name ?? "a URL", pythonReleaseAt(address), { address })
}

interface LockedFile {
  readonly url?: string | null | undefined
  readonly hash?: string | null | undefined
}

/** An installer takes whichever of a release's files fits the machine, so each of them counts. */
export const entriesOfFiles = (claimed: AddressedRelease, files: ReadonlyArray<LockedFile>): ReadonlyArray<Entry> => {
  const downloads = files.flatMap(({ url, hash }) => (url ? { address: url, integrity: hash ?? undefined } : []))
  if (downloads.length === 0) return [release("PyPI", claimed.name, claimed.version)]
  const servedAt = (address: string): AddressedRelease | undefined => {
    const served = releaseOfFile(pathOf(address))
    return served && isSameRelease(served, claimed) ? claimed : served
  }
  const byRelease = Arrays.groupBy(downloads, ({ address }) => JSON.stringify(servedAt(address) ?? address))
  return Object.values(byRelease).map((group) => {
    const served = servedAt(group[0].address)
    return served ? servedEntry(claimed, served, group) : unknownAddress(claimed, group[0].address)
  })
}

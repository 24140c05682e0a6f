import { pathOf, pythonReleaseAt, releaseOfFile } from "@glacis/domain/packages/download-address"
import { askedByAddress } from "./addresses.ts"
import type { Entry } from "./reader.ts"

/** An archive in the project's tree is a third party's release, not the project's own code, so it does not count. */
export const isLocalFolder = (address: string): boolean =>
  !/^(?!file:)[a-z+]{2,}:/i.test(address) && !/\.(whl|tar\.(gz|bz2|xz)|tgz|zip)($|[#[])/i.test(address)

/** For a dependency that a manifest asks for by git, URL or path. */
export const pythonAddressEntries = (name: string | undefined, address: string): ReadonlyArray<Entry> => {
  const path = pathOf(address)
  const named = releaseOfFile(path || address)
  return askedByAddress(name ?? named?.name ?? "a URL", pythonReleaseAt(address), { address })
}

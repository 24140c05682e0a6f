import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { askedByAddress, pathOf, type Release } from "./addresses.ts"
import type { Entry } from "./reader.ts"

export const pypiName = (name: string): string => normaliseName("PyPI", name)

const wheel = /^(?<name>[^-]+)-(?<version>\d[^-]*)(-[^-]+){3,4}\.whl$/
const sourceArchive = /^(?<name>.+?)-(?<version>\d[^-]*(-[a-z]*\d*)?)\.(tar\.(gz|bz2|xz)|tgz|zip)$/

const longestFileName = 255

/** The release that a wheel or a source archive is named for. */
export const releaseOfFile = (path: string): Release | undefined => {
  const file = path.slice(path.lastIndexOf("/") + 1)
  if (file.length > longestFileName) return undefined
  const { name, version } = (wheel.exec(file) ?? sourceArchive.exec(file))?.groups ?? {}
  return name && version ? { ecosystem: "PyPI", name: pypiName(name), version } : undefined
}

/** An archive in the project's tree is somebody's release, and not the project's own code. */
export const isLocalFolder = (address: string): boolean =>
  !/^(?!file:)[a-z+]{2,}:/i.test(address) && !/\.(whl|tar\.(gz|bz2|xz)|tgz|zip)($|[#[])/i.test(address)

/** Any wheel has its release in its name, so only the folders tell an index from a project's own download page. */
const indexFolder = /\/(packages|simple|pypi|\+f)\//

/** For a dependency that a manifest asks for by git, URL or path. */
export const pythonAddressEntries = (name: string | undefined, address: string): ReadonlyArray<Entry> => {
  const path = pathOf(address)
  const named = releaseOfFile(path || address)
  return askedByAddress(name ?? named?.name ?? "a URL", indexFolder.test(path) ? named : undefined, { address })
}

import { Result } from "effect"
import { type Ecosystem, normaliseName } from "./ecosystem.ts"
import { namesOneRelease } from "./exact-version.ts"

export interface AddressedRelease {
  readonly ecosystem: Ecosystem
  readonly name: string
  readonly version: string
}

const longestPath = 1024

/** An address with nothing that the URL parser or a server would rewrite: no escape, query, port or step. */
const plainAddress = /^(https?:\/\/(?!.*xn--)(?:[a-z][a-z\d-]*\.)*[a-z][a-z\d-]*)((?:\/[\w@+~-][\w@+~.-]*)+)$/

/** The origin and path of a web address, as `URL` gives them. A lockfile has thousands, nearly all of them plain. */
export const webAddress = (address: string): Pick<URL, "origin" | "pathname"> | undefined => {
  const plain = address.length <= longestPath ? plainAddress.exec(address) : null
  if (plain !== null) return { origin: plain[1] ?? "", pathname: plain[2] ?? "" }
  const url = URL.parse(address)
  return url !== null && /^https?:$/.test(url.protocol) ? url : undefined
}

/** The path that a server would see. Empty for what is no web address, or hides a step upwards behind escapes. */
export const pathOf = (address: string): string => {
  const written = webAddress(address)?.pathname ?? ""
  const path = written.includes("%")
    ? Result.getOrElse(
        Result.try(() => decodeURIComponent(written)),
        () => "",
      )
    : written
  return /(^|\/)\.\.(\/|$)|[\\?#]/.test(path) ? "" : path
}

const packageName = "(?<name>(?:@[^/]+/)?(?<base>[^/@]+))"
const version = String.raw`(?<version>v?\d+\.\d+\.\d+[^/]*)`

/** How registries lay out their tarballs. */
const layouts = [
  // npm, and nearly every mirror. Some repeat the scope or the version before the file, and cnpm says `download`.
  String.raw`/${packageName}/(?:-|download)/(?:@[^/]+/|\d[^/]*/)?\k<base>-${version}\.tgz$`,
  // The npmmirror CDN
  String.raw`/${packageName}/${version}/\k<base>-\k<version>\.tgz$`,
  // GitHub Packages
  String.raw`^/download/${packageName}/${version}/[\da-f]+$`,
  // JSR
  String.raw`^/~/\d+/${packageName}/${version}\.tgz$`,
].map((layout) => new RegExp(layout))

/** The release that an address is a registry's download of. */
export const npmReleaseAt = (address: string): AddressedRelease | undefined => {
  const path = pathOf(address)
  if (path.length > longestPath) return undefined
  for (const layout of layouts) {
    const { name, version } = layout.exec(path)?.groups ?? {}
    if (name && version) return { ecosystem: "npm", name, version }
  }
  return undefined
}

export const pypiName = (name: string): string => normaliseName("PyPI", name)

const wheel = /^(?<name>[^-]+)-(?<version>\d[^-]*)(-[^-]+){3,4}\.whl$/
const sourceArchive = /^(?<name>.+?)-(?<version>\d[^-]*(-[a-z]*\d*)?)\.(tar\.(gz|bz2|xz)|tgz|zip)$/

const longestFileName = 255

/** The release that a wheel or a source archive is named for. */
export const releaseOfFile = (path: string): AddressedRelease | undefined => {
  const file = path.slice(path.lastIndexOf("/") + 1)
  if (file.length > longestFileName) return undefined
  const { name, version } = (wheel.exec(file) ?? sourceArchive.exec(file))?.groups ?? {}
  return name && version ? { ecosystem: "PyPI", name: pypiName(name), version } : undefined
}

/**
 * Every wheel is named for its release, so only these folders tell a package index from a project's own download page.
 */
const indexFolder = /\/(packages|simple|pypi|\+f)\//

/** The release that an address is an index's download of. */
export const pythonReleaseAt = (address: string): AddressedRelease | undefined => {
  const path = pathOf(address)
  return indexFolder.test(path) ? releaseOfFile(path) : undefined
}

/** The release behind a specifier that gives the address of a registry's download, with or without a name before it. */
export const addressedRelease = (specifier: string): AddressedRelease | undefined => {
  const [address] = /https?:\/\/[^\s;]+/.exec(specifier) ?? []
  if (address === undefined) return undefined
  const fromIndex = pythonReleaseAt(address)
  return npmReleaseAt(address) ?? (fromIndex && namesOneRelease("PyPI", fromIndex.version) ? fromIndex : undefined)
}

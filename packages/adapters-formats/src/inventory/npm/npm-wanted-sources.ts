import { posix } from "node:path"
import type { Content } from "../reader.ts"
import { addressesIn, projectOf } from "./npm-manifest.ts"

const longestAddress = 2048

const repository = String.raw`([\w.-]+/[\w.-]+)`

/** The short forms of a repository, and the archives that clients fetch in its place. */
const hostedForms: ReadonlyArray<readonly [RegExp, string]> = [
  [new RegExp(`^(?:github:)?${repository}$`), "github.com/$1"],
  [/^gitlab:(.+)$/, "gitlab.com/$1"],
  [/^bitbucket:(.+)$/, "bitbucket.org/$1"],
  [/^gist:(?:[\w-]+\/)?(\w+)$/, "gist.github.com/$1"],
  [new RegExp(String.raw`^https://codeload\.github\.com/${repository}/tar\.gz/\w+$`), "github.com/$1"],
  [new RegExp(String.raw`^https://(bitbucket\.org/${repository})/get/\w+\.tar\.gz$`), "$1"],
  [/^https:\/\/(gitlab\.com\/[\w./-]+)\/-\/archive\/\w+\/[\w.-]+$/, "$1"],
  [/^https:\/\/gitlab\.com\/api\/v4\/projects\/([\w./-]+)\/repository\/archive\.tar\.gz\?\w+=\w+$/, "gitlab.com/$1"],
]

/** One spelling for a repository, URL or archive, which a manifest and a lockfile write differently. */
const sourceOf = (address: string): string => {
  if (address.length > longestAddress) return address
  const written = address.replace(/#.*|::locator=.*/s, "").replace(/^(@[\w.-]+\/)?[\w.-]+@(?=[a-z+]+:)/, "")
  // A manifest's path starts at its own folder, and a lockfile's at the root.
  if (/^(file:|[./~]|[^:]*\.(tgz|tar|tar\.gz)$)/.test(written))
    return `file:${posix.basename(written.replace(/^file:/, ""))}`
  const plain = written.replace(/%2f/gi, "/")
  const hosted = hostedForms.find(([form]) => form.test(plain))
  const source = hosted
    ? plain.replace(...hosted)
    : written.replace(/^([a-z+]+:\/\/)?([^/\\?@]*@)?/, "").replace(/^([^/:]+):(?!\d+\/)\/?/, "$1/")
  return source.replace(/(\.git)?\/?$/, "").toLowerCase()
}

export type IsWanted = (address: string) => boolean

/**
 * Whether the project itself asks for an address. Whoever forges an entry can also forge its parent, and the lockfile's
 * copies of the manifests, so `copied` counts only when no package.json is at hand.
 */
export const wantedSources = (content: Content, copied: () => ReadonlyArray<string>): IsWanted => {
  let sources: ReadonlySet<string> | undefined
  const read = (): ReadonlyArray<string> => {
    const project = projectOf(content)
    return project ? [...project.roots, ...project.members].flatMap(addressesIn) : copied()
  }
  return (address) => {
    sources ??= new Set(read().map(sourceOf))
    return sources.has(sourceOf(address))
  }
}

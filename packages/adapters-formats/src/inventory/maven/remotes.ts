import type { DeclaredRepository } from "./repository.ts"
import type { MavenSettings, Mirror } from "./settings.ts"

/** A repository that may be asked, after mirrors have taken the place of what they mirror. */
export interface Remote extends Omit<DeclaredRepository, "id"> {
  readonly headers: Readonly<Record<string, string>>
  /** Maven Central, which is never told a name that may be private. */
  readonly isPublic: boolean
  /** Why it is not asked after all. */
  readonly refusal?: string
}

export interface RemoteSettings {
  readonly settings: MavenSettings
  /** Takes the place of Maven Central, and of its mirror. */
  readonly upstream: { readonly url: string; readonly token: string | undefined } | undefined
}

const centralUrl = "https://repo.maven.apache.org/maven2"
const central: DeclaredRepository = { id: "central", url: centralUrl, hasReleases: true, hasSnapshots: false }

const isCentral = (url: string): boolean => /^https?:\/\/(repo\d?|central)\.maven\.(apache\.)?org[:/]/i.test(`${url}/`)

const trimmed = (url: string): string => url.replace(/(?<!\/)\/+$/, "")

const isExternal = (url: string): boolean => !/^file:|^\w+:\/\/(localhost|127\.0\.0\.1)[:/]/i.test(`${url}/`)

const mirrors = ({ mirrorOf }: Mirror, { id, url }: DeclaredRepository): boolean => {
  let matches = false
  for (const pattern of mirrorOf.split(",").map((each) => each.trim())) {
    if (pattern === `!${id}` || pattern === id) return pattern === id
    matches ||=
      pattern === "*" ||
      (isExternal(url) && (pattern === "external:*" || (pattern === "external:http:*" && /^http:/i.test(url))))
  }
  return matches
}

/**
 * The repositories to ask for a project, in Maven's order. A POM can give any address the id of one of the user's
 * servers, so credentials go only to an address that settings.xml itself gives that id.
 */
export const remotesFor = (
  declared: ReadonlyArray<DeclaredRepository>,
  { settings, upstream }: RemoteSettings,
): ReadonlyArray<Remote> => {
  const known = [...settings.mirrors, ...settings.profiles.flatMap(({ repositories }) => repositories)]
  const knownAs = (url: string) => known.filter((each) => trimmed(each.url) === url)
  const headersFor = (url: string) =>
    knownAs(url)
      .map(({ id }) => settings.credentials.get(id))
      .find(Boolean) ?? {}

  const toRemote = (repository: DeclaredRepository): ReadonlyArray<Remote> => {
    if (upstream !== undefined && (repository === central || isCentral(repository.url))) {
      const url = trimmed(upstream.url)
      const headers = upstream.token ? { authorization: `Bearer ${upstream.token}` } : headersFor(url)
      return [{ url, headers, isPublic: isCentral(url), hasReleases: true, hasSnapshots: !isCentral(url) }]
    }
    const mirror =
      settings.mirrors.find(({ mirrorOf }) => mirrorOf === repository.id) ??
      settings.mirrors.find((each) => mirrors(each, repository))
    // Maven asks no blocked repository either, so the build gets nothing from it.
    if (mirror?.isBlocked) return []
    const url = trimmed((mirror ?? repository).url)
    const isAllowed = (knownAs(url).length > 0 ? /^https?:/i : /^https:/i).test(url) && URL.canParse(url)
    const remote = { ...repository, url, headers: headersFor(url), isPublic: isCentral(url) }
    if (isAllowed && !url.includes("${")) return [remote]
    return /^file:/i.test(url) ? [] : [{ ...remote, refusal: `the repository ${repository.id} has no https address` }]
  }

  const replacesCentral = upstream === undefined && declared.some(({ id }) => id === central.id)
  const remotes = new Map<string, Remote>()
  for (const remote of [...declared, ...(replacesCentral ? [] : [central])].flatMap(toRemote)) {
    const same = remotes.get(remote.url)
    remotes.set(remote.url, {
      ...remote,
      hasReleases: remote.hasReleases || same?.hasReleases === true,
      hasSnapshots: remote.hasSnapshots || same?.hasSnapshots === true,
    })
  }
  return [...remotes.values()]
}

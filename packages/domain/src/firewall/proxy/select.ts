import { conventions } from "../../packages/ecosystem.ts"
import { readVersion } from "../../packages/versions/version.ts"
import { type ProxiedEcosystem, proxiedEcosystems } from "./ecosystems.ts"
import type { FileVerdict, ReleaseFile } from "./verdicts.ts"

type Tags = Readonly<Record<string, string>>

/** What a client is shown of a package. */
export interface Selection {
  /** By file name. */
  readonly withheld: ReadonlyMap<string, FileVerdict>
  readonly tags: Tags
}

export const isStable = (ecosystem: ProxiedEcosystem, version: string): boolean =>
  !proxiedEcosystems[ecosystem].prerelease.test(version)

/** Stable releases come first, and versions that cannot be read last. */
export const bestFirst = <Item extends { readonly version: string }>(
  ecosystem: ProxiedEcosystem,
  items: ReadonlyArray<Item>,
): ReadonlyArray<Item> => {
  const scheme = conventions[ecosystem].versions
  return items
    .map((item) => {
      const version = readVersion(scheme, item.version)
      return { item, version, rank: version === undefined ? 0 : isStable(ecosystem, item.version) ? 2 : 1 }
    })
    .sort(
      (a, b) => b.rank - a.rank || (a.version && b.version ? scheme.compare(b.version.parsed, a.version.parsed) : 0),
    )
    .map(({ item }) => item)
}

/** The highest stable version that is not above the former one, a deprecated one last; if all are above it, the nearest. */
const nextLatest = (
  ecosystem: ProxiedEcosystem,
  former: string,
  allowed: ReadonlyArray<ReleaseFile>,
): string | undefined => {
  const scheme = conventions[ecosystem].versions
  const stable = allowed.filter(({ version }) => scheme.isWellFormed(version) && isStable(ecosystem, version))
  const files = bestFirst(ecosystem, stable)
  const ceiling = scheme.parse(former)
  const below = files.filter(({ version }) => scheme.compare(scheme.parse(version), ceiling) <= 0)
  const inUse = ({ deprecated }: ReleaseFile): boolean => !deprecated
  return (below.find(inUse) ?? below[0] ?? files.findLast(inUse) ?? files.at(-1))?.version
}

/** Clients fail on a tag that names a missing version, so `latest` moves and any other such tag goes. */
export const select = (
  ecosystem: ProxiedEcosystem,
  files: ReadonlyArray<ReleaseFile>,
  tags: Tags,
  refusals: ReadonlyArray<FileVerdict>,
): Selection => {
  const withheld = new Map(refusals.map((verdict) => [verdict.file, verdict]))
  const hidden = new Set(refusals.map(({ version }) => version))
  const moved = Object.entries(tags).flatMap(([tag, version]) => {
    if (!hidden.has(version)) return [[tag, version] as const]
    const allowed = tag === "latest" ? files.filter(({ file }) => !withheld.has(file)) : []
    const next = nextLatest(ecosystem, version, allowed)
    return next === undefined ? [] : [[tag, next] as const]
  })
  return { withheld, tags: Object.fromEntries(moved) }
}

import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { type AddressedRelease, pathOf } from "@glacis/domain/packages/download-address"
import { Predicate, Schema } from "effect"
import { servedEntry, unknownAddress } from "../addresses.ts"
import { type CompanionDocument, companionDocument } from "../companion-document.ts"
import { IdIndex } from "../id-index.ts"
import { listAt, tableAt, textAt, textsAt } from "../manifests/document.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt, type Position } from "../positions/position.ts"
import { type Entry, type Link, local, notFromRegistry, placed, type Reader, release } from "../reader.ts"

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

const linksIn = (owner: unknown, key: string, index: IdIndex, positions?: Position): ReadonlyArray<Link> =>
  tableAt(owner, key).flatMap(([name, range]) => {
    const [dev, line] = [key === "require-dev", lineAt(positions, key, name)]
    return index.idsOf(name.toLowerCase()).map((id) => ({ id, name, range: textAt(range), dev, line }))
  })

const toProject = ({ path, value, positions }: CompanionDocument, index: IdIndex): Entry => ({
  kind: "project",
  ecosystem: "Packagist",
  name: textAt(value, "name") ?? "",
  version: textAt(value, "version"),
  manifest: path,
  node: { dependencies: ["require", "require-dev"].flatMap((key) => linksIn(value, key, index, positions)) },
})

/** A requirement is met by the package of that name, else by those that replace or provide it. */
const indexOf = (locked: ReadonlyArray<{ readonly id: string; readonly written: unknown }>): IdIndex => {
  const own = new Map(locked.map(({ id, written }) => [textAt(written, "name")?.toLowerCase() ?? "", id]))
  const others = locked.flatMap(({ id, written }) =>
    [...tableAt(written, "replace"), ...tableAt(written, "provide")].map(([name]) => [name.toLowerCase(), id] as const),
  )
  // A name without a vendor is PHP or one of its extensions, which needs no package even where one stands in for it.
  return new IdIndex([...own, ...others.filter(([name]) => name.includes("/") && !own.has(name))])
}

export const composerLock: Reader = {
  format: "composer.lock",
  paths: /(^|\/)composer\.lock$/i,
  recognises: ({ json }) =>
    Predicate.hasProperty(json, "packages") && ("content-hash" in json || "packages-dev" in json),
  companions: () => ["composer.json"],
  read: (content) => {
    const lockfile = decodeLockfile(content.json)
    const locked = (["packages", "packages-dev"] as const).flatMap((list) =>
      (lockfile[list] ?? []).map((decoded, rank) => ({
        list,
        rank,
        id: `${list} ${rank}`,
        entry: toEntry(decoded),
        written: listAt(content.json, list)[rank],
      })),
    )
    const [index, positions] = [indexOf(locked), jsonPositions(content.text)]
    const entries = locked.flatMap(({ list, rank, id, entry, written }) => {
      const sha1 = textAt(written, "dist", "shasum")
      const node = {
        id,
        line: lineAt(positions, list, rank, "name"),
        dev: list === "packages-dev",
        dependencies: linksIn(written, "require", index),
        digests: sha1 ? [`sha1:${sha1}`] : undefined,
        licenses: textsAt(written, "license"),
      }
      return placed(node, entry)
    })
    const manifest = companionDocument(content, "composer.json", JSON.parse, jsonPositions)
    return manifest.value === undefined ? entries : [toProject(manifest, index), ...entries]
  },
}

import type { ListingView } from "@glacis/domain/firewall/proxy/package-index"
import { runsOnInstall } from "../../packages/npm.registry.ts"
import { type Fields, fieldsOf } from "../../packages/registry-fields.ts"
import type { Dialect } from "./dialect.ts"
import { membersOf, objectOf, type Row } from "./rows.ts"

/** All that an install reads, besides `dist` and whether there is an install script. */
const abbreviatedFields = new Set(
  `name version deprecated dependencies optionalDependencies devDependencies bundleDependencies bundledDependencies
  peerDependencies peerDependenciesMeta acceptDependencies bin directories engines cpu os libc funding
  _hasShrinkwrap`.split(/\s+/),
)

/** Leaves out the tarball's address, which differs by client. */
export const releaseRow = (version: string, file: string, manifest: Fields): Row => {
  const inBoth: Record<string, unknown> = {}
  const inFull: Record<string, unknown> = { ...manifest, dist: undefined }
  for (const field of abbreviatedFields) {
    if (!(field in manifest)) continue
    inBoth[field] = manifest[field]
    inFull[field] = undefined
  }
  const inAbbreviated = runsOnInstall(manifest) ? { hasInstallScript: true } : {}
  const dist = { ...fieldsOf(manifest.dist), tarball: undefined }
  return ["release", version, file, ...[dist, inBoth, inFull, inAbbreviated].map(membersOf)]
}

/** All of a packument but its versions, and but the fields that a view sets. These rows follow those of the releases. */
export const frameRows = (packument: Fields, isUnlisted: (version: string) => boolean): ReadonlyArray<Row> => {
  const { time, "dist-tags": _tags, policyRestrictions: _restrictions, ...rest } = packument
  const times = Object.entries(fieldsOf(time)).filter(([key]) => !isUnlisted(key))
  return [
    ["frame", membersOf(rest), membersOf({ modified: fieldsOf(time).modified })],
    ...times.map(([key, at]) => ["time", JSON.stringify(key), JSON.stringify(at)]),
  ]
}

type Rows = AsyncIterable<ReadonlyArray<Row>>

const manifestOf = ([, , file, dist, inBoth, inFull, inAbbreviated]: Row, { format, files }: ListingView): string => {
  const tarball = membersOf({ tarball: files + file })
  return objectOf(inBoth, `"dist":${objectOf(dist, tarball)}`, format === "abbreviated" ? inAbbreviated : inFull)
}

async function* renderManifest(rows: Rows, view: ListingView): AsyncIterable<string> {
  const { spec = "", tags, withheld } = view
  const refused = new Map(withheld)
  const isWanted = ([kind, version, file = ""]: Row): boolean =>
    kind === "release" && (version === spec || version === tags[spec]) && !refused.has(file)
  for await (const some of rows) {
    const row = some.find(isWanted)
    if (row !== undefined) return yield manifestOf(row, view)
  }
}

const fieldsOfView = (name: string, { format, tags, remark, restricted }: ListingView): Fields => ({
  ...(format === "abbreviated" && { name: remark ? `${name} (${remark})` : name }),
  "dist-tags": tags,
  policyRestrictions: restricted && {
    message: restricted.message,
    versions: Object.fromEntries(restricted.versions.map((version) => [version, { name, version }])),
  },
})

async function* renderListing(name: string, rows: Rows, view: ListingView): AsyncIterable<string> {
  const isAbbreviated = view.format === "abbreviated"
  const [refusedFiles, refusedKeys] = [new Map(view.withheld), new Set<string>()]
  const times: Array<string> = []
  let [frame, separator] = ["", ""]
  yield '{"versions":{'
  for await (const some of rows) {
    let text = ""
    for (const row of some) {
      const [kind, first = "", second = ""] = row
      if (kind === "frame") frame = isAbbreviated ? second : first
      if (kind === "time" && !isAbbreviated && !refusedKeys.has(first)) times.push(`${first}:${second}`)
      if (kind !== "release") continue
      if (refusedFiles.has(second)) refusedKeys.add(`"${first}"`)
      else {
        text += `${separator}"${first}":${manifestOf(row, view)}`
        separator = ","
      }
    }
    yield text
  }
  const time = times.length > 0 ? `"time":{${times.join(",")}}` : undefined
  yield `},${objectOf(frame, membersOf(fieldsOfView(name, view)), time).slice(1)}`
}

export const renderPackument: Dialect["render"] = async function* (name, rows, view) {
  if (view.format === "tags") yield JSON.stringify(view.tags)
  else yield* view.format === "manifest" ? renderManifest(rows, view) : renderListing(name, rows, view)
}

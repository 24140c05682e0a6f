import { posix } from "node:path"
import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Result, Schema } from "effect"
import { tableAt, textAt, textsAt } from "../manifests/document.ts"
import { parsePubspec, pubRangeOf, pubspecTables } from "../manifests/pubspec.ts"
import { isInWorkspace } from "../manifests/workspace-patterns.ts"
import { outlinePositions } from "../positions/outline-positions.ts"
import { lineAt } from "../positions/position.ts"
import { type Entry, local, type Neighbours, notFromRegistry, placed, type Reader, release } from "../reader.ts"

const Package = Schema.Struct({
  dependency: maybe(Schema.String),
  description: Schema.Unknown,
  source: Schema.String,
  version: Schema.String,
})

const Lockfile = Schema.Struct({ packages: maybeMap(Package), sdks: maybe(Schema.Unknown), sdk: maybe(Schema.Unknown) })

const toEntry = (name: string, { source, description, version }: typeof Package.Type): Entry => {
  if (source === "sdk") return { kind: "local", name, reason: "is part of the SDK" }
  if (source === "path") return local(name)
  if (source !== "hosted") return notFromRegistry(name, textAt(description, "url") ?? source)
  return release("Pub", textAt(description, "name") ?? name, version)
}

/** The project beside the lockfile, and the members of its workspace. */
const projectsOf = ({ companion, filesBelow }: Neighbours): ReadonlyArray<Entry> => {
  const pubspecAt = (path: string): unknown =>
    Result.getOrUndefined(Result.try(() => parsePubspec(companion(path) ?? "")))
  const patterns = textsAt(pubspecAt("pubspec.yaml"), "workspace")
  const members = (patterns.length === 0 ? [] : filesBelow()).filter(
    (path) => path.endsWith("/pubspec.yaml") && isInWorkspace(patterns, posix.dirname(path)),
  )
  return ["pubspec.yaml", ...members].flatMap((manifest): ReadonlyArray<Entry> => {
    const [pubspec, positions] = [pubspecAt(manifest), outlinePositions(companion(manifest) ?? "")]
    if (pubspec === undefined) return []
    const dependencies = pubspecTables.flatMap((table) =>
      tableAt(pubspec, table).map(([name, written]) => ({
        id: name,
        name,
        range: pubRangeOf(written),
        // The file has no edges, so a package for development may be one that production needs too.
        dev: table === "dependencies" ? false : null,
        line: lineAt(positions, table, name),
      })),
    )
    const [name = "", version] = [textAt(pubspec, "name"), textAt(pubspec, "version")]
    return [{ kind: "project", ecosystem: "Pub", name, version, manifest, node: { dependencies } }]
  })
}

export const pubspecLock: Reader = {
  format: "pubspec.lock",
  paths: /(^|\/)pubspec\.lock$/i,
  entryMark: /^ {4}source: /,
  recognises: ({ text }) => /^packages:/m.test(text) && /^ {4}source: "?(hosted|sdk|git|path)\b/m.test(text),
  companions: () => ["pubspec.yaml"],
  read: (content) => {
    const { packages, sdks, sdk } = Schema.decodeUnknownSync(Lockfile)(parsePubspec(content.text))
    if ((sdks ?? sdk) === undefined) throw new Error("it lacks its last section, `sdks`")
    const positions = outlinePositions(content.text)
    return [
      ...projectsOf(content),
      ...entriesOf(packages).flatMap(([name, locked]) => {
        const hash = textAt(locked.description, "sha256")
        const node = {
          id: name,
          line: lineAt(positions, "packages", name),
          direct: locked.dependency === "direct overridden" ? undefined : locked.dependency?.startsWith("direct"),
          dev: locked.dependency === "direct main" ? false : undefined,
          digests: hash === undefined ? undefined : [`sha256:${hash}`],
        }
        return placed(node, toEntry(name, locked))
      }),
    ]
  },
}

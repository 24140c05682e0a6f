import { entriesOf, maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Schema } from "effect"
import { parse } from "smol-toml"
import { scopeOfGroups } from "../group-scope.ts"
import { IdIndex } from "../id-index.ts"
import { listAt, textAt, textsAt, valueAt } from "../manifests/document.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import { dangling, type Entry, fromRegistry, local, notFromRegistry, placed, type Reader, release } from "../reader.ts"
import { pythonAddressEntries } from "./python-addresses.ts"
import { pyprojectIn, pyprojectPath, pythonProject } from "./python-project.ts"

const Package = Schema.Struct({
  name: Schema.String,
  version: Schema.String,
  source: maybe(Schema.Struct({ type: maybe(Schema.String), url: maybe(Schema.String) })),
  dependencies: maybeMap(Schema.Unknown),
  category: Schema.optional(Schema.Unknown),
  groups: Schema.optional(Schema.Unknown),
  files: Schema.optional(Schema.Unknown),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ package: maybeList(Package), metadata: maybeMap(Schema.Unknown) }),
)

const toEntries = ({ name, version, source }: typeof Package.Type): ReadonlyArray<Entry> => {
  if (source?.type === "directory") return [local(name)]
  if (source?.type === "git") return [notFromRegistry(name, source.url ?? "git")]
  if (source?.type === "url" || source?.type === "file")
    return pythonAddressEntries(pypiName(name), source.url ?? "a file")
  return fromRegistry(source?.url, [release("PyPI", pypiName(name), version)])
}

/** Before version 1.5, the category "dev" stood for every group but the main one, so the manifest knows better. */
const scopeOf = ({ groups, category }: typeof Package.Type, hasManifest: boolean): boolean | undefined =>
  scopeOfGroups(textsAt(groups)) ??
  (category === "main" ? false : category === "dev" && !hasManifest ? true : undefined)

export const poetryLock: Reader = {
  format: "poetry.lock",
  paths: /(^|\/)poetry\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^(python-versions|content-hash) = /m.test(text),
  companions: () => [pyprojectPath("")],
  read: (content) => {
    const lockfile = decodeLockfile(parse(content.text))
    if (!lockfile.package && !lockfile.metadata) throw new Error("it has neither packages nor metadata")
    const packages = lockfile.package ?? []
    // A whole file, which ends in its metadata, may name dependencies of other platforms without locking them.
    const named = lockfile.metadata ? [] : packages.flatMap(({ dependencies }) => entriesOf(dependencies))
    const gaps = dangling(
      named.map(([name]) => pypiName(name)),
      packages.map(({ name }) => pypiName(name)),
    )
    const [positions, pyproject] = [tomlPositions(content.text), pyprojectIn(content)]
    const { idsOf } = new IdIndex(packages.map(({ name }, rank) => [pypiName(name), String(rank)] as const))
    const entries = packages.flatMap((locked, rank) => {
      const node = {
        id: String(rank),
        line: lineAt(positions, "package", rank, "name"),
        dev: scopeOf(locked, pyproject !== undefined),
        digests: listAt(locked.files ?? valueAt(lockfile.metadata, "files", locked.name)).flatMap(
          (file) => textAt(file, "hash") ?? [],
        ),
        dependencies: entriesOf(locked.dependencies).flatMap(([name, wanted]) =>
          idsOf(pypiName(name)).map((id) => ({ id, name, range: textAt(wanted) ?? textAt(wanted, "version") })),
        ),
      }
      return placed(node, ...toEntries(locked))
    })
    return [...(pyproject ? [pythonProject(pyproject, idsOf)] : []), ...entries, ...gaps]
  },
}

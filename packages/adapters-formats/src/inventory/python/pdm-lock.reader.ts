import { maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Schema } from "effect"
import { parse } from "smol-toml"
import { scopeOfGroups } from "../group-scope.ts"
import { IdIndex } from "../id-index.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import { type Entry, local, notFromRegistry, placed, type Reader } from "../reader.ts"
import { entriesOfFiles, isLocalFolder, pythonAddressEntries } from "./python-addresses.ts"
import { linksOfRequirements, pyprojectIn, pyprojectPath, pythonProject } from "./python-project.ts"

const Files = Schema.Array(Schema.Struct({ url: maybe(Schema.String), hash: maybe(Schema.String) }))

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  git: maybe(Schema.String),
  hg: maybe(Schema.String),
  svn: maybe(Schema.String),
  bzr: maybe(Schema.String),
  url: maybe(Schema.String),
  path: maybe(Schema.String),
  groups: maybeList(Schema.String),
  dependencies: maybeList(Schema.String),
  files: maybe(Files),
})

/** Before format 4.3, the files of all packages are under `metadata`. */
const Lockfile = Schema.Struct({
  package: maybeList(Package),
  metadata: maybe(Schema.Struct({ files: maybeMap(Files) })),
})

const toEntries = (locked: typeof Package.Type, files: typeof Files.Type): ReadonlyArray<Entry> => {
  const name = pypiName(locked.name)
  const [repository, address] = [locked.git ?? locked.hg ?? locked.svn ?? locked.bzr, locked.url ?? locked.path]
  if (repository) return [notFromRegistry(name, repository)]
  if (!address) return entriesOfFiles({ ecosystem: "PyPI", name, version: locked.version ?? "" }, files)
  return isLocalFolder(address) ? [local(name)] : pythonAddressEntries(name, address)
}

export const pdmLock: Reader = {
  format: "pdm.lock",
  paths: /(^|\/)pdm(\.[^/.]+)?\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^lock_version = /m.test(text),
  companions: () => [pyprojectPath("")],
  read: (content) => {
    const { package: listed, metadata } = Schema.decodeUnknownSync(Lockfile)(parse(content.text))
    if (!metadata) throw new Error("it has no metadata")
    const [packages, positions, pyproject] = [listed ?? [], tomlPositions(content.text), pyprojectIn(content)]
    const { idsOf } = new IdIndex(packages.map(({ name }, rank) => [pypiName(name), String(rank)] as const))
    const entries = packages.flatMap((locked, rank) => {
      const files = locked.files ?? metadata.files?.[`${locked.name} ${locked.version}`] ?? []
      const node = {
        id: String(rank),
        line: lineAt(positions, "package", rank, "name"),
        dev: scopeOfGroups(locked.groups ?? []) ?? undefined,
        digests: files.flatMap(({ hash }) => hash ?? []),
        dependencies: linksOfRequirements(locked.dependencies ?? [], idsOf),
      }
      return placed(node, ...toEntries(locked, files))
    })
    return [...(pyproject ? [pythonProject(pyproject, idsOf)] : []), ...entries]
  },
}

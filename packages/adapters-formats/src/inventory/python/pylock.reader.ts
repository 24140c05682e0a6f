import { entriesOf, maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Schema } from "effect"
import { parse } from "smol-toml"
import { scopeOfGroups } from "../group-scope.ts"
import { IdIndex } from "../id-index.ts"
import { textsAt, valueAt } from "../manifests/document.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import { type Entry, fromRegistry, local, notFromRegistry, placed, type Reader } from "../reader.ts"
import { entriesOfFiles, pythonAddressEntries } from "./python-addresses.ts"
import { linksOfRequirements, pyprojectIn, pyprojectPath, pythonProject } from "./python-project.ts"

const Source = Schema.Struct({ url: maybe(Schema.String), path: maybe(Schema.String), hashes: maybeMap(Schema.String) })

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  marker: maybe(Schema.String),
  index: maybe(Schema.String),
  vcs: maybe(Source),
  directory: maybe(Source),
  archive: maybe(Source),
  sdist: maybe(Source),
  wheels: maybeList(Source),
  dependencies: maybeList(Schema.Struct({ name: maybe(Schema.String) })),
  tool: maybe(Schema.Unknown),
})
type Package = typeof Package.Type

const Lockfile = Schema.Struct({ "lock-version": Schema.String, packages: Schema.Array(Package) })

const filesOf = ({ archive, sdist, wheels }: Package) =>
  [archive, sdist, ...(wheels ?? [])].flatMap((file) =>
    file ? { url: file.url, hash: entriesOf(file.hashes)[0]?.join(":") } : [],
  )

const toEntries = (locked: Package): ReadonlyArray<Entry> => {
  const { vcs, directory, archive, version, index } = locked
  const name = pypiName(locked.name)
  if (directory) return [local(name)]
  if (vcs) return [notFromRegistry(name, vcs.url ?? vcs.path ?? "a repository")]
  if (archive) return pythonAddressEntries(name, archive.url ?? archive.path ?? "a file")
  return fromRegistry(index, entriesOfFiles({ ecosystem: "PyPI", name, version: version ?? "" }, filesOf(locked)))
}

/** A marker tells the scope only if each of its alternatives names a dependency group. */
const scopeOf = ({ marker }: Package): boolean | undefined => {
  const groups = (marker ?? "").split(/\bor\b/).map((part) => /["']([\w.-]+)["'] in dependency_groups/.exec(part)?.[1])
  return scopeOfGroups(groups.map((group) => group ?? "")) ?? undefined
}

/** The standard leaves it to each tool whether to write what a package needs, and PDM writes it in a table of its own. */
const requirementsOf = ({ dependencies, tool }: Package): ReadonlyArray<string> | undefined =>
  dependencies?.flatMap(({ name }) => name ?? []) ??
  (valueAt(tool, "pdm") === undefined ? undefined : textsAt(tool, "pdm", "dependencies"))

export const pylock: Reader = {
  format: "pylock.toml",
  paths: /(^|\/)pylock(\.[^/.]+)?\.toml$/i,
  entryMark: /^\[\[packages\]\]/,
  recognises: ({ text }) => /^lock-version = /m.test(text) && /^created-by = /m.test(text),
  companions: () => [pyprojectPath("")],
  read: (content) => {
    const { packages, "lock-version": version } = Schema.decodeUnknownSync(Lockfile)(parse(content.text))
    if (!version.startsWith("1.")) throw new Error(`its version, ${version.slice(0, 20)}, is unknown`)
    const [positions, pyproject] = [tomlPositions(content.text), pyprojectIn(content)]
    const { idsOf } = new IdIndex(packages.map(({ name }, rank) => [pypiName(name), String(rank)] as const))
    const entries = packages.flatMap((locked, rank) => {
      const node = {
        id: String(rank),
        line: lineAt(positions, "packages", rank, "name"),
        direct: pyproject?.isWhole ? false : undefined,
        dev: scopeOf(locked),
        digests: filesOf(locked).flatMap(({ hash }) => hash ?? []),
        dependencies: linksOfRequirements(requirementsOf(locked) ?? [], idsOf),
      }
      return placed(node, ...toEntries(locked))
    })
    // Edges are optional and need not be whole, so production may need a development dependency too.
    return [...(pyproject ? [pythonProject({ ...pyproject, isWhole: false }, idsOf)] : []), ...entries]
  },
}

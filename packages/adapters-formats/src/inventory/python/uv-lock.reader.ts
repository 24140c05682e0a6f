import { maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { type AddressedRelease, pypiName } from "@glacis/domain/packages/download-address"
import { Schema } from "effect"
import { parse } from "smol-toml"
import {
  dangling,
  type Entry,
  fromRegistry,
  local,
  notFromRegistry,
  parsedOnce,
  placed,
  type Reader,
} from "../reader.ts"
import { entriesOfFiles, pythonAddressEntries } from "./python-addresses.ts"
import { pyprojectPath } from "./python-project.ts"
import { uvGraph, uvProjectFolders } from "./uv-graph.ts"

const File = Schema.Struct({ url: maybe(Schema.String), hash: maybe(Schema.String) })

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  source: maybeMap(Schema.String),
  sdist: maybe(File),
  wheels: maybeList(File),
  dependencies: maybeList(Schema.Struct({ name: Schema.String })),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ version: maybe(Schema.Int), package: maybeList(Package) }),
)

const toEntries = ({ name, version, source, sdist, wheels }: typeof Package.Type): ReadonlyArray<Entry> => {
  if (source?.editable ?? source?.virtual ?? source?.directory) return [local(name)]
  const files = [...(sdist ? [sdist] : []), ...(wheels ?? [])]
  if (source?.git) return [notFromRegistry(name, source.git)]
  const asked = source?.url ?? source?.path
  const claimed: AddressedRelease = { ecosystem: "PyPI", name: pypiName(name), version: version ?? "" }
  if (!asked) return fromRegistry(source?.registry, entriesOfFiles(claimed, files))
  const addresses = new Set([asked, ...files.flatMap(({ url }) => url ?? [])])
  return [...addresses].flatMap((address) => pythonAddressEntries(pypiName(name), address))
}

const documentOf = parsedOnce(({ text }) => parse(text))

export const uvLock: Reader = {
  format: "uv.lock",
  paths: /(^|\/)uv\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^\[\[package\]\]/m.test(text) && /^source = \{/m.test(text),
  companions: (content) => uvProjectFolders(documentOf(content)).map(pyprojectPath),
  read: (content) => {
    const lockfile = decodeLockfile(documentOf(content))
    if (!lockfile.package && !lockfile.version) throw new Error("it has neither packages nor a version")
    const packages = lockfile.package ?? []
    const named = packages.flatMap(({ dependencies }) => dependencies?.map(({ name }) => name) ?? [])
    const { projects, nodes } = uvGraph(documentOf(content), content)
    return [
      ...projects,
      ...packages.flatMap((locked, rank) => {
        const [entries, variants = []] = [toEntries(locked), nodes[rank]]
        return variants.length === 0
          ? entries
          : variants.flatMap((node, variant) => placed(node, ...(variant === 0 ? entries : entries.slice(0, 2))))
      }),
      ...dangling(
        named,
        packages.map(({ name }) => name),
      ),
    ]
  },
}

import { entriesOf, maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Schema } from "effect"
import { parse } from "smol-toml"
import { pythonAddressEntries } from "../python-addresses.ts"
import { dangling, type Entry, fromRegistry, local, notFromRegistry, type Reader, release } from "../reader.ts"

const Package = Schema.Struct({
  name: Schema.String,
  version: Schema.String,
  source: maybe(Schema.Struct({ type: maybe(Schema.String), url: maybe(Schema.String) })),
  dependencies: maybeMap(Schema.Unknown),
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

export const poetryLock: Reader = {
  format: "poetry.lock",
  paths: /(^|\/)poetry\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^(python-versions|content-hash) = /m.test(text),
  read: ({ text }) => {
    const lockfile = decodeLockfile(parse(text))
    if (!lockfile.package && !lockfile.metadata) throw new Error("it has neither packages nor metadata")
    const packages = lockfile.package ?? []
    // A whole file, which ends in its metadata, may name dependencies of other platforms without locking them.
    const named = lockfile.metadata ? [] : packages.flatMap(({ dependencies }) => entriesOf(dependencies))
    const gaps = dangling(
      named.map(([name]) => pypiName(name)),
      packages.map(({ name }) => pypiName(name)),
    )
    return [...packages.flatMap(toEntries), ...gaps]
  },
}

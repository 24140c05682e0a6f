import { maybe, maybeList, maybeMap } from "@glacis/domain/kernel/lenient"
import { type AddressedRelease, pathOf, pypiName, releaseOfFile } from "@glacis/domain/packages/download-address"
import { Array as Arrays, Schema } from "effect"
import { parse } from "smol-toml"
import { isSameRelease, servedEntry, unknownAddress } from "../addresses.ts"
import { pythonAddressEntries } from "../python-addresses.ts"
import { dangling, type Entry, fromRegistry, local, notFromRegistry, type Reader, release } from "../reader.ts"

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

/** uv installs whichever of a release's files fits the machine, so each of them counts. */
const entriesOfFiles = (claimed: AddressedRelease, files: ReadonlyArray<typeof File.Type>): ReadonlyArray<Entry> => {
  const downloads = files.flatMap(({ url, hash }) => (url ? { address: url, integrity: hash ?? undefined } : []))
  if (downloads.length === 0) return [release("PyPI", claimed.name, claimed.version)]
  const servedAt = (address: string): AddressedRelease | undefined => {
    const served = releaseOfFile(pathOf(address))
    return served && isSameRelease(served, claimed) ? claimed : served
  }
  const byRelease = Arrays.groupBy(downloads, ({ address }) => JSON.stringify(servedAt(address) ?? address))
  return Object.values(byRelease).map((group) => {
    const served = servedAt(group[0].address)
    return served ? servedEntry(claimed, served, group) : unknownAddress(claimed, group[0].address)
  })
}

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

export const uvLock: Reader = {
  format: "uv.lock",
  paths: /(^|\/)uv\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^\[\[package\]\]/m.test(text) && /^source = \{/m.test(text),
  read: ({ text }) => {
    const lockfile = decodeLockfile(parse(text))
    if (!lockfile.package && !lockfile.version) throw new Error("it has neither packages nor a version")
    const packages = lockfile.package ?? []
    const named = packages.flatMap(({ dependencies }) => dependencies?.map(({ name }) => name) ?? [])
    return [
      ...packages.flatMap(toEntries),
      ...dangling(
        named,
        packages.map(({ name }) => name),
      ),
    ]
  },
}

import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Option, Predicate, Schema } from "effect"
import { isLocalFolder, pythonAddressEntries } from "../python-addresses.ts"
import { type Entry, fromRegistry, local, notFromRegistry, notPinned, type Reader, release } from "../reader.ts"

const Text = maybe(Schema.String)
const Package = Schema.Struct({
  version: Text,
  git: Text,
  hg: Text,
  svn: Text,
  bzr: Text,
  file: Text,
  path: Text,
  index: Text,
})

const decodeObject = Schema.decodeUnknownSync(Schema.Record(Schema.String, Schema.Unknown))
const decodeGroup = Schema.decodeUnknownSync(Schema.Record(Schema.String, Package))
const decodeMeta = Schema.decodeUnknownOption(
  Schema.Struct({ sources: maybeList(Schema.Struct({ name: Text, url: Text })) }),
)

const toEntries = ([name, { version, file, path, ...from }]: readonly [
  string,
  typeof Package.Type,
]): ReadonlyArray<Entry> => {
  const repository = from.git ?? from.hg ?? from.svn ?? from.bzr
  if (repository) return [notFromRegistry(name, repository)]
  const address = file ?? path
  if (address) return isLocalFolder(address) ? [local(name)] : pythonAddressEntries(pypiName(name), address)
  const pin = /^===?([^*]+)$/.exec(version ?? "")?.[1]
  return [pin ? release("PyPI", pypiName(name), pin) : notPinned("PyPI", pypiName(name), version ?? "")]
}

export const pipfileLock: Reader = {
  format: "Pipfile.lock",
  paths: /(^|\/)Pipfile\.lock$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "_meta") && "default" in json,
  read: ({ json }) => {
    // Beside `default` and `develop`, a project may have groups of its own.
    const { _meta, ...groups } = decodeObject(json)
    if (groups.default === undefined) throw new Error("it has no default group")
    const sources = Option.getOrUndefined(decodeMeta(_meta))?.sources ?? []
    const urls = new Map(sources.map(({ name, url }) => [name, url]))
    // An entry that names no index comes from the first.
    const indexOf = ({ index }: typeof Package.Type) => (index ? urls.get(index) : sources[0]?.url)
    return Object.values(groups)
      .flatMap((group) => Object.entries(decodeGroup(group)))
      .flatMap((named) => fromRegistry(indexOf(named[1]), toEntries(named)))
  },
}

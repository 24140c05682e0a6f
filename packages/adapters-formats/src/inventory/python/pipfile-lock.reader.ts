import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { pypiName } from "@glacis/domain/packages/download-address"
import { Option, Predicate, Schema } from "effect"
import { parse } from "smol-toml"
import { type CompanionDocument, companionDocument } from "../companion-document.ts"
import { scopeOfGroups } from "../group-scope.ts"
import { tableAt, textAt, textsAt } from "../manifests/document.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import { tomlPositions } from "../positions/toml-positions.ts"
import { type Entry, fromRegistry, local, notFromRegistry, notPinned, placed, type Reader, release } from "../reader.ts"
import { isLocalFolder, pythonAddressEntries } from "./python-addresses.ts"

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
  hashes: Schema.optional(Schema.Unknown),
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

const sectionsOfGroups = new Map([
  ["default", "packages"],
  ["develop", "dev-packages"],
])

const idOf = (group: string, name: string): string => `${group} ${pypiName(name)}`

const toProject = ({ path, value, positions }: CompanionDocument, groups: ReadonlyArray<string>): Entry => {
  const dependencies = groups.flatMap((group) => {
    const section = sectionsOfGroups.get(group) ?? group
    return tableAt(value, section).map(([name, written]) => ({
      id: idOf(group, name),
      name,
      range: textAt(written) ?? textAt(written, "version"),
      dev: scopeOfGroups([group]),
      line: lineAt(positions, section, name),
    }))
  })
  return { kind: "project", ecosystem: "PyPI", name: "", manifest: path, node: { dependencies } }
}

export const pipfileLock: Reader = {
  format: "Pipfile.lock",
  paths: /(^|\/)Pipfile\.lock$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "_meta") && "default" in json,
  companions: () => ["Pipfile"],
  read: (content) => {
    // Beside `default` and `develop`, a project may have groups of its own.
    const { _meta, ...groups } = decodeObject(content.json)
    if (groups.default === undefined) throw new Error("it has no default group")
    const sources = Option.getOrUndefined(decodeMeta(_meta))?.sources ?? []
    const urls = new Map(sources.map(({ name, url }) => [name, url]))
    // An entry that names no index comes from the first.
    const indexOf = ({ index }: typeof Package.Type) => (index ? urls.get(index) : sources[0]?.url)
    const positions = jsonPositions(content.text)
    const pipfile = companionDocument(content, "Pipfile", parse, tomlPositions)
    // The file has no edges. What the Pipfile does not name, something else brings.
    const direct = pipfile.value === undefined ? undefined : false
    const entries = Object.entries(groups).flatMap(([group, table]) => {
      const dev = scopeOfGroups([group]) ?? undefined
      return Object.entries(decodeGroup(table)).flatMap(([name, locked]) =>
        placed(
          { id: idOf(group, name), line: lineAt(positions, group, name), direct, dev, digests: textsAt(locked.hashes) },
          ...fromRegistry(indexOf(locked), toEntries([name, locked])),
        ),
      )
    })
    return pipfile.value === undefined ? entries : [toProject(pipfile, Object.keys(groups)), ...entries]
  },
}

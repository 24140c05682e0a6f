import { entriesOf, maybe, maybeMap } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import { isLocalSource, isOffRegistry, npmEntry } from "./npm-specifier.ts"
import { type Entry, local, notFromRegistry, type Reader } from "./reader.ts"

const Node = Schema.Struct({
  name: maybe(Schema.String),
  version: maybe(Schema.String),
  resolved: Schema.optional(Schema.Unknown),
  link: maybe(Schema.Boolean),
  dependencies: maybeMap(Schema.Unknown),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ packages: maybeMap(Node), dependencies: maybeMap(Schema.Unknown) }),
)
const decodeNode = Schema.decodeUnknownSync(Node)

const toEntry = (name: string, { version, resolved, link }: typeof Node.Type): Entry => {
  const source = Predicate.isString(resolved) ? resolved : ""
  if (link || isLocalSource(source)) return local(name)
  return isOffRegistry(source) ? notFromRegistry(name, source) : npmEntry(name, version ?? "")
}

const installFolder = /^(?:.*\/)?node_modules\//

function* read({ json }: { readonly json: unknown }): Generator<Entry> {
  const { packages, dependencies } = decodeLockfile(json)
  for (const [path, node] of entriesOf(packages)) {
    // The other paths are the root and its workspaces, which their links already list.
    if (installFolder.test(path)) yield toEntry(node.name ?? path.replace(installFolder, ""), node)
  }
  if (entriesOf(packages).length > 0) return
  const pending = entriesOf(dependencies)
  for (const [name, raw] of pending) {
    const node = decodeNode(raw)
    yield toEntry(name, node)
    for (const nested of entriesOf(node.dependencies)) pending.push(nested)
  }
}

export const packageLock: Reader = {
  format: "package-lock.json",
  paths: /(^|\/)(package-lock|npm-shrinkwrap)\.json$/i,
  needsMarker: true,
  recognises: ({ json }) => Predicate.hasProperty(json, "lockfileVersion") && !("workspaces" in json),
  read,
}

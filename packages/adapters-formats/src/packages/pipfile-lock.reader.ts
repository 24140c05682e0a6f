import { maybe } from "@glacis/domain/lenient"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Predicate, Schema } from "effect"
import { type Entry, local, notFromRegistry, type Reader, release, unchecked } from "./reader.ts"

const Text = maybe(Schema.String)
const Package = Schema.Struct({ version: Text, git: Text, file: Text, path: Text })

const decodeObject = Schema.decodeUnknownSync(Schema.Record(Schema.String, Schema.Unknown))
const decodeGroup = Schema.decodeUnknownSync(Schema.Record(Schema.String, Package))

const toEntry = ([name, { version, git, file, path }]: readonly [string, typeof Package.Type]): Entry => {
  if (path) return local(name)
  const elsewhere = git ?? file
  if (elsewhere) return notFromRegistry(name, elsewhere)
  const pin = /^===?([^*]+)$/.exec(version ?? "")?.[1]
  return pin ? release("PyPI", normaliseName("PyPI", name), pin) : unchecked(name, "is not pinned to one version")
}

export const pipfileLock: Reader = {
  format: "Pipfile.lock",
  paths: /(^|\/)Pipfile\.lock$/i,
  recognises: ({ json }) => Predicate.hasProperty(json, "_meta") && "default" in json,
  read: ({ json }) => {
    // Beside `default` and `develop`, a project may have groups of its own.
    const { _meta, ...groups } = decodeObject(json)
    if (groups.default === undefined) throw new Error("it has no default group")
    return Object.values(groups).flatMap((group) => Object.entries(decodeGroup(group)).map(toEntry))
  },
}

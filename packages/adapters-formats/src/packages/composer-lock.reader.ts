import { maybe, maybeList } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import { type Entry, local, type Reader, release } from "./reader.ts"

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  dist: maybe(Schema.Struct({ type: maybe(Schema.String) })),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({ packages: Schema.Array(Package), "packages-dev": maybeList(Package) }),
)

const toEntry = ({ name, version, dist }: typeof Package.Type): Entry =>
  dist?.type === "path" ? local(name) : release("Packagist", name, version)

export const composerLock: Reader = {
  format: "composer.lock",
  paths: /(^|\/)composer\.lock$/i,
  recognises: ({ json }) =>
    Predicate.hasProperty(json, "packages") && ("content-hash" in json || "packages-dev" in json),
  read: ({ json }) => {
    const lockfile = decodeLockfile(json)
    return [...lockfile.packages, ...(lockfile["packages-dev"] ?? [])].map(toEntry)
  },
}

import { entriesOf, maybe, maybeMap } from "@glacis/domain/lenient"
import { Predicate, Schema } from "effect"
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml"
import { isLocalSource, isOffRegistry, npmEntry, splitSpecifier } from "./npm-specifier.ts"
import { dangling, type Entry, local, notFromRegistry, type Reader } from "./reader.ts"
import { refuseSwollen } from "./yaml-aliases.ts"

const Pins = maybeMap(Schema.Union([Schema.String, Schema.Struct({ version: Schema.String })]))
const Dependent = Schema.Struct({ dependencies: Pins, devDependencies: Pins, optionalDependencies: Pins })

const Package = Schema.Struct({
  ...Dependent.fields,
  name: maybe(Schema.String),
  version: maybe(Schema.String),
  resolution: maybe(
    Schema.Struct({
      tarball: maybe(Schema.String),
      repo: maybe(Schema.String),
      directory: maybe(Schema.String),
    }),
  ),
})

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({
    ...Dependent.fields,
    lockfileVersion: Schema.String,
    importers: maybeMap(Schema.NullOr(Dependent)),
    packages: maybeMap(Package),
  }),
)

/** Keys are `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6, and `name@1.0.0` from 9. */
const splitKey = (key: string, major: number): readonly [name: string, version: string] => {
  if (major >= 6) return splitSpecifier(key.replace(/^[^/@]*\/(?=.)|\(.*$/g, ""))
  const [, name = key, version = ""] = /^[^/]*\/((?:@[^/]+\/)?[^/]+)\/([^_(]+)/.exec(key) ?? []
  return [name, version]
}

const toEntry = (
  key: string,
  { name: ownName, version: ownVersion, resolution }: typeof Package.Type,
  major: number,
): Entry => {
  const [keyName, keyVersion] = splitKey(key, major)
  const name = ownName ?? keyName
  if (resolution?.directory || isLocalSource(key)) return local(name)
  const source = resolution?.repo ?? (isOffRegistry(resolution?.tarball ?? "") ? resolution?.tarball : undefined)
  return source ? notFromRegistry(name, source) : npmEntry(name, ownVersion ?? keyVersion)
}

const readDocument = (document: unknown): ReadonlyArray<Entry> => {
  const lockfile = decodeLockfile(document)
  const major = Number.parseInt(lockfile.lockfileVersion, 10)
  const entries = entriesOf(lockfile.packages).map(([key, details]) => toEntry(key, details, major))
  const pins = [lockfile, ...Object.values(lockfile.importers ?? {}), ...Object.values(lockfile.packages ?? {})]
    .flatMap((owner) => [owner?.dependencies, owner?.devDependencies, owner?.optionalDependencies].flatMap(entriesOf))
    .map(([name, pin]) => ({ name, version: Predicate.isString(pin) ? pin : pin.version }))
  return [
    ...entries,
    ...pins.filter(({ version }) => version.startsWith("link:")).map(({ name }) => local(name)),
    ...dangling(
      pins.filter(({ version }) => /^\d+\./.test(version)).map(({ name }) => name),
      entries.flatMap((entry) => ("name" in entry ? entry.name : [])),
    ),
  ]
}

export const pnpmLock: Reader = {
  format: "pnpm-lock.yaml",
  paths: /(^|\/)pnpm-lock\.yaml$/i,
  entryMark: /\bresolution: /,
  needsMarker: true,
  recognises: ({ text }) => /^lockfileVersion: /m.test(text),
  read: ({ text }) =>
    refuseSwollen(loadAll(text, null, { schema: FAILSAFE_SCHEMA }), text)
      .filter(Predicate.isNotNull)
      .flatMap(readDocument),
}

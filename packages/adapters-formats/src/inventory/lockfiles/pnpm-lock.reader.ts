import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Predicate, Schema } from "effect"
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml"
import { tableAt } from "../manifests/document.ts"
import { addressesIn } from "../npm-manifest.ts"
import { isAddress, isLocalSource, npmEntries, splitSpecifier } from "../npm-specifier.ts"
import { type IsWanted, wantedSources } from "../npm-wanted-sources.ts"
import { type Content, dangling, type Entry, local, type Reader } from "../reader.ts"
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
      integrity: maybe(Schema.String),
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

/** Old files give a registry's tarball as a path below that registry. */
const absolute = (tarball: string): string => (tarball.includes(":") ? tarball : `https://registry.invalid/${tarball}`)

/** Before version 9, the key of what was asked for by git, URL or path does not open with a slash. */
const isAskedByAddress = (key: string, major: number, address: string | undefined): boolean =>
  major >= 7
    ? isAddress(splitSpecifier(key.replace(/\(.*$/, ""))[1])
    : address !== undefined && !key.startsWith("/") && !/^[^/@]+\/(@[^/]+\/)?[^/@]+[@/]\d+\.\d+\.\d+/.test(key)

const toEntries = (
  key: string,
  details: typeof Package.Type,
  major: number,
  isWanted: IsWanted,
): ReadonlyArray<Entry> => {
  const { directory, repo, tarball, integrity } = details.resolution ?? {}
  const [keyName, keyVersion] = splitKey(key, major)
  const name = details.name ?? keyName
  if (directory || isLocalSource(key)) return [local(name)]
  const address = repo ?? (tarball ? absolute(tarball) : undefined)
  return npmEntries(
    {
      name,
      version: address === undefined && isAddress(keyVersion) ? keyVersion : (details.version ?? keyVersion),
      address,
      integrity: integrity ?? undefined,
      isAskedByAddress: isAskedByAddress(key, major, address),
    },
    isWanted,
  )
}

const readDocument = (document: unknown, content: Content): ReadonlyArray<Entry> => {
  const isWanted = wantedSources(content, () =>
    [document, ...tableAt(document, "importers").map(([, importer]) => importer)].flatMap(addressesIn),
  )
  const lockfile = decodeLockfile(document)
  const major = Number.parseInt(lockfile.lockfileVersion, 10)
  const packages = entriesOf(lockfile.packages)
  const pins = [lockfile, ...Object.values(lockfile.importers ?? {}), ...Object.values(lockfile.packages ?? {})]
    .flatMap((owner) => [owner?.dependencies, owner?.devDependencies, owner?.optionalDependencies].flatMap(entriesOf))
    .map(([name, pin]) => ({ name, version: Predicate.isString(pin) ? pin : pin.version }))
  return [
    ...packages.flatMap(([key, details]) => toEntries(key, details, major, isWanted)),
    ...pins.filter(({ version }) => version.startsWith("link:")).map(({ name }) => local(name)),
    ...dangling(
      pins.filter(({ version }) => /^\d+\./.test(version)).map(({ name }) => name),
      packages.map(([key, { name }]) => name ?? splitKey(key, major)[0]),
    ),
  ]
}

export const pnpmLock: Reader = {
  format: "pnpm-lock.yaml",
  paths: /(^|\/)pnpm-lock\.yaml$/i,
  entryMark: /\bresolution: /,
  needsMarker: true,
  recognises: ({ text }) => /^lockfileVersion: /m.test(text),
  read: (content) =>
    refuseSwollen(loadAll(content.text, null, { schema: FAILSAFE_SCHEMA }), content.text)
      .filter(Predicate.isNotNull)
      .flatMap((document) => readDocument(document, content)),
}

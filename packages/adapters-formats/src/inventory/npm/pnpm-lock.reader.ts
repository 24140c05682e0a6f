import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { documentDecoder } from "@glacis/domain/kernel/plain-data"
import { Predicate, Schema } from "effect"
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml"
import { readPlainYaml } from "../lockfiles/plain-yaml.ts"
import { refuseSwollen } from "../lockfiles/yaml-aliases.ts"
import { tableAt } from "../manifests/document.ts"
import { outlinePositions } from "../positions/outline-positions.ts"
import type { Position } from "../positions/position.ts"
import { type Content, dangling, type Entry, local, parsedOnce, placed, type Reader } from "../reader.ts"
import { inDocument } from "../to-graph.ts"
import { addressesIn } from "./npm-manifest.ts"
import { packageJsonPath } from "./npm-project.ts"
import { isAddress, isLocalSource, npmEntries, splitSpecifier } from "./npm-specifier.ts"
import { type IsWanted, wantedSources } from "./npm-wanted-sources.ts"
import { importersOf, pnpmGraph } from "./pnpm-graph.ts"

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

const decodeLockfile = documentDecoder(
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

const readDocument = (document: unknown, content: Content, positions: Position | undefined): ReadonlyArray<Entry> => {
  const isWanted = wantedSources(content, () =>
    [document, ...tableAt(document, "importers").map(([, importer]) => importer)].flatMap(addressesIn),
  )
  const lockfile = decodeLockfile(document)
  const major = Number.parseInt(lockfile.lockfileVersion, 10)
  const packages = entriesOf(lockfile.packages)
  const pins = [lockfile, ...Object.values(lockfile.importers ?? {}), ...Object.values(lockfile.packages ?? {})]
    .flatMap((owner) => [owner?.dependencies, owner?.devDependencies, owner?.optionalDependencies].flatMap(entriesOf))
    .map(([name, pin]) => ({ name, version: Predicate.isString(pin) ? pin : pin.version }))
  const { projects, nodesOf } = pnpmGraph(document, major, content, positions)
  return [
    ...projects,
    ...packages.flatMap(([key, details]) => {
      const entries = toEntries(key, details, major, isWanted)
      return nodesOf(key, details.resolution?.integrity).flatMap((node) => placed(node, ...entries))
    }),
    ...pins.filter(({ version }) => version.startsWith("link:")).map(({ name }) => local(name)),
    ...dangling(
      pins.filter(({ version }) => /^\d+\./.test(version)).map(({ name }) => name),
      packages.map(([key, { name }]) => name ?? splitKey(key, major)[0]),
    ),
  ]
}

const documentsOf = parsedOnce(({ text }): ReadonlyArray<unknown> => {
  const plain = readPlainYaml(text)
  if (plain !== undefined) return [plain]
  return refuseSwollen(loadAll(text, null, { schema: FAILSAFE_SCHEMA }), text).filter(Predicate.isNotNull)
})

/** A file may open with a document that locks pnpm itself. */
const positionsOfDocuments = (text: string): ReadonlyArray<Position> => {
  const starts = [0, ...[...text.matchAll(/^---$/gm)].slice(0, 16).map(({ index }) => index + "---".length)]
  return starts
    .map((start, rank) => outlinePositions(text, start, starts[rank + 1]))
    .filter((position) => position.at("lockfileVersion") !== undefined)
}

export const pnpmLock: Reader = {
  format: "pnpm-lock.yaml",
  paths: /(^|\/)pnpm-lock\.yaml$/i,
  entryMark: /\bresolution: /,
  needsMarker: true,
  recognises: ({ text }) => /^lockfileVersion: /m.test(text),
  companions: (content) =>
    documentsOf(content)
      .flatMap(importersOf)
      .map(([folder]) => packageJsonPath(folder)),
  read: (content) => {
    const positions = positionsOfDocuments(content.text)
    return documentsOf(content).flatMap((document, rank) =>
      inDocument(rank, readDocument(document, content, positions[rank])),
    )
  },
}

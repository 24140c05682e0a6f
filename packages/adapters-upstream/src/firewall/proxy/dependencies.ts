import type { Dependencies, Dependency, Resolver } from "@glacis/domain/firewall/installs/resolver"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import { type PackageIndex, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { BadUpstream } from "@glacis/domain/kernel/errors"
import { entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Effect, Schema, Stream } from "effect"

const Ranges = maybeMap(Schema.String)

const Manifest = Schema.Struct({
  dependencies: Ranges,
  optionalDependencies: Ranges,
  peerDependencies: Ranges,
  peerDependenciesMeta: maybeMap(Schema.Struct({ optional: maybe(Schema.Boolean) })),
  bundleDependencies: Schema.optional(Schema.Unknown),
  bundledDependencies: Schema.optional(Schema.Unknown),
  _hasShrinkwrap: maybe(Schema.Boolean),
})

export const npmDependency = (name: string, range: string, optional = false): Dependency => {
  const [, real = name, wanted = ""] = /^npm:(@?[^@]+)@?(.*)$/s.exec(range) ?? [undefined, name, range]
  return { ecosystem: "npm", name: real, range: wanted, optional }
}

const untold = ({ name }: ProxiedPackage, version: string) =>
  new BadUpstream({ detail: `the registry does not tell what ${name}@${version} depends on` })

export const npmManifest = Effect.fnUntraced(function* (key: ProxiedPackage, index: PackageIndex, version: string) {
  const view = { format: "manifest", spec: version, files: "", withheld: [], tags: {} } as const
  const rendered = yield* index.render(view, "identity")
  const manifest = yield* Effect.mapError(
    Schema.decodeEffect(Schema.fromJsonString(Manifest))(new TextDecoder().decode(rendered?.bytes)),
    () => untold(key, version),
  )
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies
  const bundles = Array.isArray(bundled) ? bundled.length > 0 : bundled === true
  return { ...manifest, hasOwnVersions: manifest._hasShrinkwrap === true || bundles }
})

const ofNpmRelease = Effect.fnUntraced(function* (key: ProxiedPackage, index: PackageIndex, version: string) {
  const manifest = yield* npmManifest(key, index, version)
  const optional = new Map(entriesOf(manifest.optionalDependencies))
  const peers = entriesOf(manifest.peerDependencies).filter(
    ([name]) => !manifest.peerDependenciesMeta?.[name]?.optional,
  )
  return {
    listed: [...entriesOf(manifest.dependencies), ...optional, ...peers].map(([name, range]) =>
      npmDependency(name, range, optional.has(name)),
    ),
    hasOwnVersions: manifest.hasOwnVersions,
  } satisfies Dependencies
})

const requiresDist = /^Requires-Dist:[ \t]*([\w.-]+)[ \t]*(?:\[([^\]\n]*)\])?([^;\n]*)(?:;(.*))?$/gim

/** The headers come first, and the description after them may be long. */
const mostMetadataChunks = 64

const spelt = (name: string): string => normaliseName("PyPI", name)

export const wheelMetadata = Effect.fnUntraced(function* (
  wanted: ProxiedPackage,
  index: PackageIndex,
  version: string,
) {
  const wheel = index.files.find((releaseFile) => releaseFile.version === version && releaseFile.file.endsWith(".whl"))
  const url = wheel && index.locate(wheel.file)?.url.replace(/\?|$/, ".metadata$&")
  if (url === undefined) return yield* untold(wanted, version)
  const packageIndexes = yield* PackageIndexes
  const { body } = yield* Effect.mapError(packageIndexes.download(wanted, url), () => untold(wanted, version))
  const text = yield* Stream.fromAsyncIterable(body, () => untold(wanted, version)).pipe(
    Stream.take(mostMetadataChunks),
    Stream.decodeText(),
    Stream.mkString,
  )
  const [headers = ""] = text.replaceAll("\r", "").split("\n\n")
  if (!/^Metadata-Version:/im.test(headers)) return yield* untold(wanted, version)
  const requirements = [...headers.matchAll(requiresDist)].map(([, name = "", extras, range = "", marker = ""]) => ({
    name: spelt(name),
    range: range.replace(/[\s()]/g, ""),
    extras: extras?.split(","),
    forExtras: Array.from(marker.matchAll(/extra\s*==\s*["']([^"']+)/g), ([, extra = ""]) => spelt(extra)),
    optional: /python|platform|os_name/.test(marker),
  }))
  return { requirements, python: /^Requires-Python:(.*)$/im.exec(headers)?.[1]?.replace(/\s/g, "") }
}, Effect.scoped)

const ofWheel = Effect.fnUntraced(function* (wanted: Dependency, index: PackageIndex, version: string) {
  const { requirements } = yield* wheelMetadata(wanted, index, version)
  const listed = requirements.flatMap(({ forExtras, ...requirement }): ReadonlyArray<Dependency> => {
    const isWanted = forExtras.length === 0 || wanted.extras?.some((extra) => forExtras.includes(spelt(extra)))
    return isWanted ? [{ ecosystem: "PyPI", ...requirement }] : []
  })
  return { listed, hasOwnVersions: false } satisfies Dependencies
})

type ReadDependencies = Resolver["Service"]["dependenciesOf"]

const readers: Readonly<Record<ProxiedEcosystem, ReadDependencies>> = { npm: ofNpmRelease, PyPI: ofWheel }

/** What a release depends on, by its registry's metadata. A source archive tells that only when it is built. */
export const dependenciesOf: ReadDependencies = (wanted, index, version) =>
  readers[wanted.ecosystem](wanted, index, version)

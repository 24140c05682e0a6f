import { type PackageIndex, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { NotInCatalogue, type ReleaseCatalogue, type ReleaseMetadata } from "@glacis/domain/inventory/fix/catalogue"
import type { BadUpstream } from "@glacis/domain/kernel/errors"
import { entriesOf } from "@glacis/domain/kernel/lenient"
import { findRelease } from "@glacis/domain/packages/registry/listing"
import { Effect } from "effect"
import { validRange } from "semver"
import { npmDependency, npmManifest, wheelMetadata } from "../../firewall/proxy/dependencies.ts"

type ReadMetadata = (
  key: ProxiedPackage,
  index: PackageIndex,
  version: string,
) => Effect.Effect<ReleaseMetadata, BadUpstream, PackageIndexes>

const npmMetadata: ReadMetadata = Effect.fnUntraced(function* (key, index, version) {
  const manifest = yield* npmManifest(key, index, version)
  const own = new Map([...entriesOf(manifest.dependencies), ...entriesOf(manifest.optionalDependencies)])
  const peers = entriesOf(manifest.peerDependencies).filter(([name]) => !own.has(name))
  const needs = [...own, ...peers].flatMap(([alias, specifier]) => {
    const { name, range } = npmDependency(alias, specifier)
    const asPeer = !own.has(alias) && { peer: true, optional: !!manifest.peerDependenciesMeta?.[alias]?.optional }
    // What comes from git or an address has no versions to choose among. The scan after the change reports it.
    return validRange(range) === null && range !== "latest" ? [] : [{ name, range, ...asPeer }]
  })
  return { needs, bundles: manifest.hasOwnVersions }
})

const pypiMetadata: ReadMetadata = Effect.fnUntraced(function* (key, index, version) {
  const release = findRelease("PyPI", index.listing, version)
  if (release?.hasInstallScript) return { needs: [], needsBuild: true }
  const { requirements, python } = yield* wheelMetadata(key, index, release?.version ?? version)
  const needs = requirements.map(({ name, range, forExtras, optional }) => ({
    name,
    range,
    optional: optional || forExtras.length > 0,
  }))
  return { needs, runtime: python }
})

const notListed = ({ detail }: { readonly detail: string }) => new NotInCatalogue({ detail })

/** npm and PyPI, through the indexes that the proxy stands before. The first of a name's indexes that has it counts. */
export const indexCatalogue = (
  ecosystem: ProxiedPackage["ecosystem"],
  indexesFor: (name: string) => Effect.Effect<ReadonlyArray<PackageIndexes["Service"]>, NotInCatalogue>,
  onFound: (name: string, ownRegistry: string | undefined) => void,
): ReleaseCatalogue => {
  const open = Effect.fnUntraced(function* (name: string) {
    const key = { ecosystem, name }
    let detail = `${name} is in no registry of the project`
    for (const indexes of yield* indexesFor(name)) {
      const found = yield* Effect.result(indexes.open(key))
      if (found._tag === "Success") {
        onFound(name, indexes.ownRegistryOf(key))
        return { key, indexes, index: found.success }
      }
      // An outage is no reason to tell the next registry the name.
      if (found.failure._tag !== "NotFound") return yield* notListed(found.failure)
      detail = found.failure.detail
    }
    return yield* notListed({ detail })
  })
  const isYanked = (deprecated: string | undefined): boolean => ecosystem === "PyPI" && deprecated !== undefined
  return {
    versionsOf: (name) =>
      Effect.map(open(name), ({ index }) =>
        index.listing.releases.flatMap(({ version, deprecated }) =>
          isYanked(deprecated) ? [] : [{ version, deprecated: deprecated !== undefined }],
        ),
      ),
    metadataOf: ({ name, version }) =>
      Effect.flatMap(open(name), ({ key, indexes, index }) =>
        (ecosystem === "npm" ? npmMetadata : pypiMetadata)(key, index, version).pipe(
          Effect.provideService(PackageIndexes, indexes),
          Effect.mapError(notListed),
        ),
      ),
  }
}

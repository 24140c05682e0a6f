import { Effect, Result } from "effect"
import { strictly } from "../manifests/jvm/jvm-versions.ts"
import type { Dependency as Asked, Manifest, ManifestKind } from "../manifests/manifest.ts"
import type { ManifestFile } from "../manifests/read-manifest.ts"
import { accessThrough, type MavenAccess, withoutRepository } from "./access.ts"
import type { Dependency } from "./effective-pom.ts"
import { moduleEntries } from "./module-entries.ts"
import type { PomFiles } from "./own-poms.ts"
import { pomText } from "./pom.ts"
import { hasUnknownProperty } from "./properties.ts"
import { nameOf } from "./repository.ts"
import { type ResolvedModule, resolveModules } from "./resolve-modules.ts"

const noRepository = withoutRepository({
  cause: "was not among the files, and no Maven repository is set",
  remedy: "Run `glacis scan` in the project, send its SBOM too, or give the server a GLACIS_MAVEN_UPSTREAM.",
})

const toAsked = (dependency: Dependency): Asked => ({
  name: nameOf(dependency),
  accepts: dependency.version && strictly(dependency.version.text),
  // SBOMs leave out what only tests need.
  isConditional: dependency.scope === "test" || hasUnknownProperty(nameOf(dependency)),
})

/** What an SBOM has to hold to stand for the module. */
const demandsOf = ({ effective }: ResolvedModule): Manifest => ({
  name: nameOf(effective),
  dependencies: effective.dependencies.map(toAsked),
  pins: effective.managed
    .filter(({ place }) => place !== undefined)
    .map(toAsked)
    .filter(({ isConditional }) => !isConditional),
})

/** Resolves POMs and their modules into manifests that list their own packages. */
export const readPoms = Effect.fnUntraced(function* (
  files: PomFiles,
  kind: ManifestKind,
  access: MavenAccess = accessThrough(noRepository),
): Effect.fn.Return<ReadonlyArray<ManifestFile>> {
  const modules = yield* resolveModules(files, access)
  const scanned = new Set(modules.map(({ path }) => path))
  return modules.map(({ path, bytes, module }): ManifestFile => {
    if (Result.isFailure(module)) return { path, kind, dependencies: [], hasUnnamed: true, fault: module.failure }
    const entries = moduleEntries(module.success, { path, base: files.base, isScanned: (file) => scanned.has(file) })
    return { ...demandsOf(module.success), path, kind, listing: { format: "pom.xml", text: pomText(bytes), entries } }
  })
})

import { Array as Arrays, Effect, Result } from "effect"
import { lastOfEachKey, sizeOf, withOthers, withParent, withProfile } from "./inheritance.ts"
import { type Budget, maxAncestors, maxImportDepth, type PastLimit, pastLimit, stepsPerDependency } from "./limits.ts"
import {
  type Declaration,
  managementKeyOf,
  type PartialCoordinates,
  type Place,
  type Pom,
  type Profile,
  type Section,
} from "./pom.ts"
import { activeProfiles, type Invocation } from "./profiles.ts"
import { hasUnknownProperty, propertiesOf, type VersionSource } from "./properties.ts"
import { keyOfRepositories, type PublishedPoms } from "./published-poms.ts"
import { type Coordinates, type DeclaredRepository, idOf, type Unavailable } from "./repository.ts"
import { admits, highest, isOpen, onlyVersionOf } from "./version-range.ts"

/** A declaration with its properties filled in, and with what `dependencyManagement` says of it. */
export interface Dependency extends Declaration {
  readonly versionSource: VersionSource | undefined
  /** The entry of `dependencyManagement` that gave the version, if it is in one of the project's files. */
  readonly managedAt?: Place | undefined
}

/** A parent or a BOM that is missing from an effective POM, which may then lack dependencies and versions. */
export interface MissingPom extends Unavailable {
  readonly role: "parent" | "BOM"
  readonly id: string
}

export interface EffectivePom extends Coordinates {
  readonly pom: Pom
  readonly dependencies: ReadonlyArray<Dependency>
  readonly managed: ReadonlyArray<Dependency>
  readonly modules: ReadonlyArray<string>
  readonly repositories: ReadonlyArray<DeclaredRepository>
  /** The profiles of this very file that are not active. */
  readonly inactiveProfiles: ReadonlyArray<Profile>
  readonly relocation: Coordinates | undefined
  readonly missing: ReadonlyArray<MissingPom>
}

/** The project's own POMs, which are preferred to published ones. */
export interface OwnPoms {
  readonly parentOf: (pom: Pom) => Pom | undefined
  readonly find: (coordinates: Coordinates) => Pom | undefined
  /** A POM of another project of the scan, which stands in for a parent or a BOM that no repository has. */
  readonly findElsewhere: (coordinates: Coordinates) => Pom | undefined
  /** Whether a path that a profile tests exists. It starts at the folder of the POM that is built. */
  readonly exists: (pom: Pom, path: string) => boolean
}

export const noOwnPoms: OwnPoms = {
  parentOf: () => undefined,
  find: () => undefined,
  findElsewhere: () => undefined,
  exists: () => false,
}

export interface BuildContext {
  readonly invocation: Invocation
  /** The properties of the active profiles of settings.xml. */
  readonly settings?: Section | undefined
  readonly own: OwnPoms
  readonly published: PublishedPoms
  readonly budget: Budget
}

type Repositories = ReadonlyArray<DeclaredRepository>

const mendIt = (cause: string): Unavailable => ({ cause, remedy: "Mend the POM: Maven refuses it too." })

const unknownProperty: Unavailable = {
  cause: "is named by a property that no file sets",
  remedy: "Set the property in the POM, in .mvn/maven.config or in MAVEN_ARGS.",
}

const isImport = ({ type, scope }: Declaration): boolean => type === "pom" && scope === "import"

const withManagement = (dependency: Dependency, managed: Dependency | undefined): Dependency =>
  managed === undefined
    ? dependency
    : {
        ...dependency,
        ...(dependency.version === undefined && {
          version: managed.version,
          versionSource: managed.versionSource,
          managedAt: managed.place,
        }),
        scope: dependency.scope ?? managed.scope,
        exclusions: dependency.exclusions.length > 0 ? dependency.exclusions : managed.exclusions,
      }

/** Builds effective POMs in Maven's order: profiles, inheritance, properties, imports, and then management. */
export const effectivePoms = ({ invocation, settings, own, published, budget }: BuildContext) => {
  const activeIn = (pom: Pom, heir = pom) => activeProfiles(pom.profiles, invocation, (path) => own.exists(heir, path))
  const sectionOf = (pom: Pom, heir = pom): Section =>
    activeIn(pom, heir).reduce<Section>(withProfile, {
      ...pom,
      dependencies: lastOfEachKey(pom.dependencies),
    })

  const find = Effect.fnUntraced(function* (
    { group, artifact, version }: PartialCoordinates,
    repositories: Repositories,
  ): Effect.fn.Return<Result.Result<Pom, Unavailable>, PastLimit> {
    if (!group || !artifact || !version) return Result.fail(mendIt("lacks a groupId, an artifactId or a version"))
    const wanted = { group, artifact, version: onlyVersionOf(version) ?? version }
    const ownPom = own.find(wanted)
    if (ownPom !== undefined) return Result.succeed(ownPom)
    if (hasUnknownProperty(idOf(wanted))) return Result.fail(unknownProperty)
    if (!isOpen(version)) {
      const [found, standIn] = [yield* published.pom(wanted, repositories), own.findElsewhere(wanted)]
      return Result.isFailure(found) && standIn !== undefined ? Result.succeed(standIn) : found
    }
    const listed = yield* published.versions(wanted, repositories)
    if (Result.isFailure(listed)) return Result.fail(listed.failure)
    const newest = highest(listed.success.filter((each) => admits(version, each)))
    if (newest === undefined) return Result.fail(mendIt("has no release in that range"))
    return yield* published.pom({ ...wanted, version: newest }, repositories)
  })

  const repositoriesOf = (section: Section, fill: (text: string) => string): Repositories =>
    [...Object.values(Arrays.groupBy(section.repositories, ({ id }) => `:${id}`))].map(([nearest]) => ({
      ...nearest,
      url: fill(nearest.url),
    }))

  const inherit = Effect.fnUntraced(function* (pom: Pom, given: Repositories | undefined) {
    yield* budget.spend(1)
    const lineage = new Set([pom])
    let section = settings && pom.file !== undefined ? withProfile(sectionOf(pom), settings) : sectionOf(pom)
    for (const child of lineage) {
      yield* budget.spend(sizeOf(section) + child.profiles.length)
      if (child.parent === undefined) break
      if (lineage.size > maxAncestors) return yield* pastLimit(maxAncestors, "parent")
      const { fill } = propertiesOf(pom, section.properties, invocation)
      const { group = "", artifact = "", version = "" } = child.parent
      const wanted = { group: fill(group), artifact: fill(artifact), version: fill(version) }
      const beside = own.parentOf(child)
      const parent = beside ? Result.succeed(beside) : yield* find(wanted, given ?? repositoriesOf(section, fill))
      if (Result.isFailure(parent) || lineage.has(parent.success)) {
        const why = Result.isFailure(parent) ? parent.failure : mendIt("is its own ancestor")
        return { section, missing: [{ role: "parent" as const, id: idOf(wanted), ...why }] }
      }
      lineage.add(parent.success)
      section = withParent(section, sectionOf(parent.success, pom))
    }
    return { section, missing: [] }
  })

  const boms = new Map<Pom, Map<string, EffectivePom>>()

  const importBom = Effect.fnUntraced(function* (
    wanted: Coordinates,
    repositories: Repositories,
    importers: ReadonlyArray<Pom>,
  ): Effect.fn.Return<Pick<EffectivePom, "managed" | "missing">, PastLimit> {
    const without = (why: Unavailable) => ({
      managed: [],
      missing: [{ role: "BOM" as const, id: idOf(wanted), ...why }],
    })
    const found = yield* find(wanted, repositories)
    if (Result.isFailure(found)) return without(found.failure)
    if (importers.includes(found.success)) return without(mendIt("imports itself"))
    if (importers.length > maxImportDepth) return yield* pastLimit(maxImportDepth, "nested import")
    const key = keyOfRepositories(repositories)
    const bom = boms.get(found.success)?.get(key) ?? (yield* build(found.success, repositories, importers))
    boms.set(found.success, (boms.get(found.success) ?? new Map<string, EffectivePom>()).set(key, bom))
    yield* budget.spend(bom.managed.length + bom.missing.length)
    return bom
  })

  /** `given` are the repositories of the project that needs the POM. Those that a dependency names are never asked. */
  const build = Effect.fnUntraced(function* (
    pom: Pom,
    given?: Repositories,
    importers: ReadonlyArray<Pom> = [],
  ): Effect.fn.Return<EffectivePom, PastLimit> {
    const { section, missing } = yield* inherit(pom, given)
    if (pom.file !== undefined) yield* budget.spend(section.dependencies.length * stepsPerDependency)
    const { fill, sourceOf } = propertiesOf(pom, section.properties, invocation)
    const filled = (declared: Declaration): Dependency => ({
      group: fill(declared.group),
      artifact: fill(declared.artifact),
      version: declared.version && { text: fill(declared.version.text), place: declared.version.place },
      versionSource: declared.version && sourceOf(declared.version),
      type: fill(declared.type),
      classifier: fill(declared.classifier),
      scope: declared.scope && fill(declared.scope),
      optional: declared.optional && fill(declared.optional),
      exclusions: declared.exclusions.map(({ group, artifact }) => ({ group: fill(group), artifact: fill(artifact) })),
      place: declared.place,
    })
    const repositories = given ?? repositoriesOf(section, fill)
    const declared = section.managed.map(filled)
    const wanted = declared.filter(isImport).map((bom) => ({ ...bom, version: bom.version?.text ?? "" }))
    // Fetched side by side, and then built in turn, so that a BOM that several import is built once.
    yield* Effect.forEach(wanted, (bom) => find(bom, repositories), { concurrency: 16, discard: true })
    const imports = yield* Effect.forEach(wanted, (bom) => importBom(bom, repositories, [...importers, pom]))
    const managed = withOthers(
      declared.filter((each) => !isImport(each)),
      imports.flatMap((bom) => bom.managed),
    )
    const managedByKey = new Map(managed.toReversed().map((each) => [managementKeyOf(each), each]))
    const at = ({ group, artifact, version }: PartialCoordinates): Coordinates => ({
      group: fill(group ?? pom.group ?? ""),
      artifact: fill(artifact ?? pom.artifact ?? ""),
      version: fill(version ?? pom.version ?? own.parentOf(pom)?.version ?? ""),
    })
    const active = new Set(activeIn(pom))
    const allMissing = [...missing, ...imports.flatMap((bom) => bom.missing)]
    return {
      ...at(pom),
      pom,
      dependencies: section.dependencies
        .map(filled)
        .map((each) => withManagement(each, managedByKey.get(managementKeyOf(each)))),
      managed,
      modules: section.modules.map((module) => fill(module)),
      repositories,
      inactiveProfiles: pom.profiles.filter((profile) => !active.has(profile)),
      relocation: pom.relocation && at(pom.relocation),
      missing: [...new Map(allMissing.map((each) => [each.id, each])).values()],
    }
  })

  return build
}

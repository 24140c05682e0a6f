import { posix } from "node:path"
import { Array as Arrays, Effect, Result } from "effect"
import { type MavenAccess, withoutRepository } from "./access.ts"
import { buildSetups } from "./build-setup.ts"
import { resolveTree, type TreeNode } from "./dependency-tree.ts"
import { type EffectivePom, effectivePoms, noOwnPoms, type OwnPoms } from "./effective-pom.ts"
import { Budget, type PastLimit } from "./limits.ts"
import { loadOwnPoms, type OwnPom, type PomFiles, reactorsOf } from "./own-poms.ts"
import type { Pom } from "./pom.ts"
import { publishedPoms } from "./published-poms.ts"
import { type Coordinates, idOf, nameOf } from "./repository.ts"
import type { Descriptors } from "./requests.ts"
import { isSnapshot } from "./version-range.ts"

export interface ResolvedModule {
  readonly effective: EffectivePom
  readonly tree: ReadonlyArray<TreeNode>
  /** The modules that it lists and that are not there. */
  readonly missingModules: ReadonlyArray<string>
  /** The tree that it would have with other dependencies or another `dependencyManagement`. */
  readonly treeWith: (
    changed: Pick<EffectivePom, "dependencies" | "managed">,
  ) => Effect.Effect<ReadonlyArray<TreeNode>, PastLimit>
  /** Those of any artifact, from this module's repositories. */
  readonly versionsOf: Descriptors["versions"]
}

export interface ModuleFile {
  readonly path: string
  readonly bytes: Uint8Array
  /** A failure goes on from the file's name. */
  readonly module: Result.Result<ResolvedModule, string>
}

interface Identified extends Coordinates {
  readonly own: OwnPom
  readonly pom: Pom
}

/** Resolves the given POMs and their modules. One that is broken or past a limit leaves the others alone. */
export const resolveModules = Effect.fnUntraced(function* (
  files: PomFiles,
  access: MavenAccess,
): Effect.fn.Return<ReadonlyArray<ModuleFile>> {
  const { all, scanned } = yield* loadOwnPoms(files)
  const budget = new Budget(all.length)
  const setupOf = buildSetups(files, access, budget)
  const reactors = reactorsOf(all)
  const byPath = new Map(all.map((own) => [own.path, own]))
  const onDisk: OwnPoms = {
    ...noOwnPoms,
    parentOf: ({ file = "" }) => Result.getOrUndefined(byPath.get(file)?.parent?.pom ?? Result.fail("")),
    exists: ({ file }, path) =>
      file !== undefined &&
      access.exists(posix.resolve(files.base, posix.dirname(file), path.replace(/^\$\{(project\.)?basedir\}/, "."))),
  }

  // Which POMs are the project's own must be known before any repository hears a name.
  const unasked = publishedPoms(withoutRepository({ cause: "", remedy: "" }))
  const identities: Array<Identified> = []
  for (const own of all) {
    if (Result.isFailure(own.pom)) continue
    const build = effectivePoms({ ...(yield* setupOf(own.path)), own: onDisk, published: unasked })
    const identity = yield* Effect.result(build(own.pom.success))
    if (Result.isFailure(identity)) continue
    const { group, artifact, version, pom } = identity.success
    identities.push({ group, artifact, version, pom, own })
  }
  const byName = new Map(Object.entries(Arrays.groupBy(identities, nameOf)))
  const withId = (wanted: Coordinates) =>
    (byName.get(nameOf(wanted)) ?? []).filter((each) => idOf(each) === idOf(wanted))

  /**
   * A test's fixture may bear the coordinates of a real release, so only a POM of the same build, or of its parent's,
   * stands for one. A snapshot is no release.
   */
  const isBuiltWith = (own: OwnPom) => {
    const lineage = new Set([own])
    for (const { parent } of lineage) if (parent !== undefined) lineage.add(parent)
    return (other: Identified): boolean => [...lineage].some((each) => reactors.get(each)?.has(other.own))
  }
  const findFor = (own: OwnPom) => {
    const isNear = isBuiltWith(own)
    return (wanted: Coordinates): Identified | undefined =>
      withId(wanted).find(isNear) ?? withId(wanted).find(({ version }) => isSnapshot(version))
  }

  const effective = new Map<OwnPom, EffectivePom>()
  const effectiveOf = Effect.fnUntraced(function* (own: OwnPom, pom: Pom) {
    const known = effective.get(own)
    if (known !== undefined) return known
    const find = findFor(own)
    const built = yield* effectivePoms({
      ...(yield* setupOf(own.path)),
      own: { ...onDisk, find: (wanted) => find(wanted)?.pom, findElsewhere: (wanted) => withId(wanted)[0]?.pom },
    })(pom)
    effective.set(own, built)
    return built
  })

  const resolve = Effect.fnUntraced(function* (own: OwnPom, pom: Pom): Effect.fn.Return<ResolvedModule, PastLimit> {
    const [setup, module] = [yield* setupOf(own.path), yield* effectiveOf(own, pom)]
    const [find, isNear] = [findFor(own), isBuiltWith(own)]
    const descriptors: Descriptors = {
      of: (wanted) => {
        const sibling = find(wanted)
        if (sibling === undefined) return setup.describe(wanted, module.repositories)
        // What the sibling's own POM lacks is reported for that file, unless it is not scanned.
        return Effect.map(effectiveOf(sibling.own, sibling.pom), ({ dependencies, missing }) =>
          Result.succeed({
            dependencies,
            missing: scanned.has(sibling.own) ? [] : missing,
            relocation: undefined,
            file: sibling.own.path,
          }),
        )
      },
      versions: (artifact) => {
        const built = (byName.get(nameOf(artifact)) ?? []).filter(isNear).map(({ version }) => version)
        return built.length > 0
          ? Effect.succeed(Result.succeed(built))
          : setup.published.versions(artifact, module.repositories)
      },
    }
    return {
      effective: module,
      tree: yield* resolveTree(module, descriptors, budget),
      missingModules: module.modules.filter((name) => !own.modules.has(name)),
      treeWith: (changed) => resolveTree(changed, descriptors, new Budget()),
      versionsOf: descriptors.versions,
    }
  })

  return yield* Effect.forEach(
    scanned,
    Effect.fnUntraced(function* (own) {
      const { path, bytes, pom } = own
      if (Result.isFailure(pom)) return { path, bytes, module: Result.fail(pom.failure) }
      const module = yield* Effect.result(Effect.mapError(resolve(own, pom.success), ({ detail }) => detail))
      return { path, bytes, module }
    }),
  )
})

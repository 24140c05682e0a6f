import { Effect, Result } from "effect"
import { conflictKeyOf } from "./artifact-types.ts"
import type { Dependency, EffectivePom } from "./effective-pom.ts"
import type { PastLimit } from "./limits.ts"
import { hasUnknownProperty } from "./properties.ts"
import { type Artifact, type Coordinates, nameOf, type Unavailable } from "./repository.ts"
import { admits, compareVersions, isOpen, isRange, onlyVersionOf } from "./version-range.ts"

/** What a tree needs of an artifact's effective POM. */
export interface Descriptor extends Pick<EffectivePom, "dependencies" | "relocation" | "missing"> {
  /** Set for one of the project's own modules. */
  readonly file: string | undefined
}

export interface Descriptors {
  readonly of: (coordinates: Coordinates) => Effect.Effect<Result.Result<Descriptor, Unavailable>, PastLimit>
  readonly versions: (artifact: Artifact) => Effect.Effect<Result.Result<ReadonlyArray<string>, Unavailable>, PastLimit>
}

/** The artifacts that a path leaves out, as `group:artifact` with `*` for any. */
export type Exclusions = ReadonlySet<string>

export const isExcluded = (exclusions: Exclusions, { group, artifact }: Artifact): boolean =>
  exclusions.size > 0 &&
  [`${group}:${artifact}`, `${group}:*`, `*:${artifact}`, "*:*"].some((key) => exclusions.has(key))

export const withExclusions = (exclusions: Exclusions, more: ReadonlyArray<Artifact>): Exclusions =>
  more.length === 0 ? exclusions : new Set([...exclusions, ...more.map(nameOf)])

/** A dependency after management and relocation, with the version that it would take. */
export interface Request {
  readonly dependency: Dependency
  readonly isScopeManaged: boolean
  /** What was asked for before each relocation. */
  readonly movedFrom: ReadonlyArray<Dependency>
  /** Absent if the declaration names no single release. */
  readonly version: string | undefined
  /** A failure with a version is about its POM; without one, about the repository's list of versions. */
  readonly descriptor: Result.Result<Descriptor, Unavailable> | undefined
}

export interface Asking {
  readonly isDirect: boolean
  readonly exclusions: Exclusions
  readonly rangesOn: (dependency: Dependency) => ReadonlyArray<string>
}

const maxRelocations = 8

/** Turns declarations into requests, as they are made within one module's tree. */
export const requestsIn = (module: Pick<EffectivePom, "managed">, descriptors: Descriptors) => {
  const management = new Map(module.managed.toReversed().map((each) => [conflictKeyOf(each), each]))

  const managed = (declared: Dependency, isDirect: boolean, keepsVersion: boolean) => {
    const entry = management.get(conflictKeyOf(declared))
    if (entry === undefined) return { dependency: declared, isScopeManaged: false }
    // The module's own declarations have had their version and scope from its effective POM.
    const { version, versionSource, place } = entry
    const dependency = {
      ...declared,
      ...(!isDirect && !keepsVersion && version && { version, versionSource, managedAt: place }),
      ...(!isDirect && entry.scope && { scope: entry.scope }),
      exclusions: entry.exclusions.length === 0 ? declared.exclusions : [...declared.exclusions, ...entry.exclusions],
    }
    return { dependency, isScopeManaged: !isDirect && Boolean(entry.scope) }
  }

  const hasMoved = (artifact: Artifact, version: string) =>
    Effect.map(
      descriptors.of({ ...artifact, version }),
      (found) => Result.getOrUndefined(found)?.relocation !== undefined,
    )

  const versionFor = Effect.fnUntraced(function* (dependency: Dependency, { rangesOn }: Asking) {
    const written = dependency.version?.text
    if (written === undefined || !isOpen(written)) return Result.succeed(written && (onlyVersionOf(written) ?? written))
    const listed = yield* descriptors.versions(dependency)
    if (Result.isFailure(listed)) return Result.fail(listed.failure)
    const inRange = listed.success.filter((version) => admits(written, version))
    const agreed = inRange.filter((version) => rangesOn(dependency).every((range) => admits(range, version)))
    const candidates = (agreed.length > 0 ? agreed : inRange).sort(compareVersions)
    // Maven goes up a range only as far as the first version that has moved to another name.
    let chosen = candidates.pop()
    for (const lower of isRange(written) ? candidates.reverse() : []) {
      if (chosen === undefined || !(yield* hasMoved(dependency, chosen)) || !(yield* hasMoved(dependency, lower))) break
      chosen = lower
    }
    return Result.succeed(chosen)
  })

  /** Undefined if the artifact has moved to a name that the path excludes. */
  return Effect.fnUntraced(function* (
    declared: Dependency,
    asking: Asking,
  ): Effect.fn.Return<Request | undefined, PastLimit> {
    let asked: Omit<Request, "version" | "descriptor"> = { ...managed(declared, asking.isDirect, false), movedFrom: [] }
    for (;;) {
      const { dependency, movedFrom } = asked
      const chosen = yield* versionFor(dependency, asking)
      if (Result.isFailure(chosen)) return { ...asked, version: undefined, descriptor: Result.fail(chosen.failure) }
      const version = chosen.success
      if (version === undefined) return { ...asked, version, descriptor: undefined }
      // A jar on the builder's disk has no POM.
      if (dependency.scope === "system") return { ...asked, version, descriptor: undefined }
      const descriptor = yield* descriptors.of({ ...dependency, version })
      if (Result.isFailure(descriptor) && hasUnknownProperty(version))
        return { ...asked, version: undefined, descriptor: undefined }
      const target = Result.isSuccess(descriptor) ? descriptor.success.relocation : undefined
      const keepsName = target !== undefined && nameOf(target) === nameOf(dependency)
      if (target === undefined || (keepsName && target.version === version)) return { ...asked, version, descriptor }
      if (movedFrom.length === maxRelocations) {
        const cycle = { cause: "is relocated in a circle", remedy: "Use another version: Maven refuses it too." }
        return { ...asked, version, descriptor: Result.fail(cycle) }
      }
      if (isExcluded(asking.exclusions, target)) return undefined
      const moved = { ...dependency, ...target, version: { text: target.version } }
      asked = { ...managed(moved, asking.isDirect, keepsName), movedFrom: [...movedFrom, dependency] }
    }
  })
}

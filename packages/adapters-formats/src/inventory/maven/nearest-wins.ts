import { Effect, Result } from "effect"
import { bundlesDependencies, conflictKeyOf } from "./artifact-types.ts"
import type { Dependency } from "./effective-pom.ts"
import {
  type Budget,
  maxArtifactsPerModule,
  maxTreeDepth,
  type PastLimit,
  pastLimit,
  stepsPerDependency,
} from "./limits.ts"
import { type Exclusions, isExcluded, type Request, type requestsIn, withExclusions } from "./requests.ts"
import type { ScopedEdge } from "./scopes.ts"
import { admits, compareVersions, isRange } from "./version-range.ts"

/** A request for an artifact, whether its version won or lost. */
export interface TreeEdge extends ScopedEdge {
  readonly dependency: Dependency
}

/** The ranges that bind each artifact, by its key. */
export type Ranges = ReadonlyMap<string, ReadonlyArray<string>>

/** An artifact competes with the one that any of its versions has moved to, so the two share a key. */
export class ConflictKeys {
  readonly #joined = new Map<string, string>()

  of(dependency: Dependency): string {
    let key = conflictKeyOf(dependency)
    for (let next = this.#joined.get(key); next !== undefined; next = this.#joined.get(key)) key = next
    return key
  }

  join(from: Dependency, to: Dependency): void {
    if (this.of(from) !== this.of(to)) this.#joined.set(this.of(from), this.of(to))
  }

  get joins(): number {
    return this.#joined.size
  }
}

interface Parent {
  /** Absent for the module. */
  readonly key: string | undefined
  readonly above: Parent | undefined
  readonly dependencies: ReadonlyArray<Dependency>
  readonly exclusions: Exclusions
}

interface Candidate {
  readonly request: Request
  readonly parent: Parent
}

export interface Walk {
  readonly winners: ReadonlyMap<string, Candidate>
  readonly edges: ReadonlyArray<TreeEdge>
  readonly rangesMet: Ranges
  /** The artifacts that have no winner, since every request broke a range. */
  readonly unmet: ReadonlyArray<string>
}

export interface Walking {
  readonly request: ReturnType<typeof requestsIn>
  readonly keys: ConflictKeys
  readonly budget: Budget
}

const concurrency = 16

export const rangesBroken = (ranges: Ranges, key: string, version: string | undefined): ReadonlyArray<string> =>
  version === undefined ? [] : (ranges.get(key) ?? []).filter((range) => !admits(range, version))

const isPassedOn = ({ scope, optional }: Dependency): boolean =>
  scope !== "test" && scope !== "provided" && optional?.toLowerCase() !== "true"

const liesBelow = (parent: Parent | undefined, key: string): boolean =>
  parent !== undefined && (parent.key === key || liesBelow(parent.above, key))

/** Between two requests of one POM, the higher version wins. */
const outranks = ({ parent, request: { version } }: Candidate, rival: Candidate): boolean =>
  parent === rival.parent &&
  version !== undefined &&
  rival.request.version !== undefined &&
  compareVersions(version, rival.request.version) > 0

const asParent = (key: string, { request: { descriptor, dependency }, parent }: Candidate): ReadonlyArray<Parent> => {
  if (descriptor === undefined || Result.isFailure(descriptor) || bundlesDependencies(dependency)) return []
  const exclusions = withExclusions(parent.exclusions, dependency.exclusions)
  return [{ key, above: parent, dependencies: descriptor.success.dependencies, exclusions }]
}

const candidatesOf = Effect.fnUntraced(function* (
  level: ReadonlyArray<Parent>,
  ranges: Ranges,
  { request, keys, budget }: Walking,
) {
  yield* budget.spend(level.reduce((sum, each) => sum + each.dependencies.length + each.exclusions.size, 0))
  const declared = level.flatMap((parent) =>
    parent.dependencies
      .filter((each) => parent.key === undefined || (isPassedOn(each) && !isExcluded(parent.exclusions, each)))
      .map((dependency) => ({ parent, dependency })),
  )
  if (new Set(declared.map(({ dependency }) => keys.of(dependency))).size > maxArtifactsPerModule)
    return yield* pastLimit(maxArtifactsPerModule, "artifact")
  yield* budget.spend(declared.length * stepsPerDependency)
  const requests = yield* Effect.forEach(
    declared,
    ({ parent, dependency }) =>
      request(dependency, {
        isDirect: parent.key === undefined,
        exclusions: parent.exclusions,
        rangesOn: (asked) => ranges.get(keys.of(asked)) ?? [],
      }),
    { concurrency },
  )
  return declared.flatMap(({ parent }, index): ReadonlyArray<Candidate> => {
    const made = requests[index]
    // What an artifact's own dependencies ask of it, in a cycle, has no say in its version or scope.
    return made === undefined || liesBelow(parent, keys.of(made.dependency)) ? [] : [{ request: made, parent }]
  })
})

/**
 * The nearest request for an artifact wins, and the first among equally near ones, unless one of `ranges` rules its
 * version out. What only a loser asks for is left out. It goes level by level, so that POMs are fetched side by side.
 */
export const walkNearestFirst = Effect.fnUntraced(function* (
  dependencies: ReadonlyArray<Dependency>,
  ranges: Ranges,
  walking: Walking,
): Effect.fn.Return<Walk, PastLimit> {
  const winners = new Map<string, Candidate>()
  const ruledOut = new Set<string>()
  const rangesMet = new Map<string, ReadonlyArray<string>>()
  const edges: Array<TreeEdge> = []
  let level: ReadonlyArray<Parent> = [{ key: undefined, above: undefined, dependencies, exclusions: new Set() }]
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > maxTreeDepth) return yield* pastLimit(maxTreeDepth, "level")
    const added = new Map<string, Candidate>()
    for (const candidate of yield* candidatesOf(level, ranges, walking)) {
      const { dependency, version, isScopeManaged, movedFrom } = candidate.request
      for (const earlier of movedFrom) walking.keys.join(earlier, dependency)
      const [key, written = ""] = [walking.keys.of(dependency), dependency.version?.text]
      edges.push({
        from: candidate.parent.key,
        to: key,
        scope: dependency.scope || "compile",
        isScopeManaged,
        dependency,
      })
      const met = rangesMet.get(key) ?? []
      if (isRange(written) && version !== undefined && !met.includes(written)) rangesMet.set(key, [...met, written])
      const rival = winners.get(key)
      if (rival !== undefined && !outranks(candidate, rival)) continue
      if (rangesBroken(ranges, key, version).length > 0) {
        ruledOut.add(key)
        continue
      }
      winners.set(key, candidate)
      added.delete(key)
      added.set(key, candidate)
    }
    if (winners.size > maxArtifactsPerModule) return yield* pastLimit(maxArtifactsPerModule, "artifact")
    level = [...added].flatMap(([key, winner]) => asParent(key, winner))
  }
  return { winners, edges, rangesMet, unmet: [...ruledOut].filter((key) => !winners.has(key)) }
})

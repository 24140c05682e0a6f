import { Array as Arrays, Effect, Result } from "effect"
import { bundlesDependencies, conflictKeyOf } from "./artifact-types.ts"
import type { Dependency, EffectivePom } from "./effective-pom.ts"
import { type Budget, maxArtifactsPerModule, type PastLimit, pastLimit } from "./limits.ts"
import {
  type Asking,
  type Descriptors,
  type Exclusions,
  isExcluded,
  type Request,
  requestsIn,
  withExclusions,
} from "./requests.ts"
import { type ScopedEdge, scopesOf } from "./scopes.ts"
import { admits, compareVersions, isRange } from "./version-range.ts"

/** A request for an artifact, whether its version won or lost. */
export interface TreeEdge extends ScopedEdge {
  readonly dependency: Dependency
}

/** The one version of an artifact that a module gets. */
export interface TreeNode extends Request {
  readonly key: string
  readonly scope: string
  /** The module's own request for it, even if a range further down has changed its version. */
  readonly direct: TreeEdge | undefined
  readonly children: ReadonlyArray<TreeEdge>
  /** The ranges that its version breaks, because no version meets them all. */
  readonly brokenRanges: ReadonlyArray<string>
}

type Ranges = Asking["ranges"]

interface Parent {
  readonly key: string | undefined
  readonly dependencies: ReadonlyArray<Dependency>
  readonly exclusions: Exclusions
}

/** Ranges settle in two or three passes. More means that they undo each other. */
const maxPasses = 12
const concurrency = 16

const isPassedOn = ({ scope, optional }: Dependency): boolean =>
  scope !== "test" && scope !== "provided" && optional?.toLowerCase() !== "true"

const broken = (ranges: Ranges, key: string, version: string | undefined): ReadonlyArray<string> =>
  version === undefined ? [] : (ranges.get(key) ?? []).filter((range) => !admits(range, version))

const outranksSibling = ({ version }: Request, sibling: Request): boolean =>
  version !== undefined && sibling.version !== undefined && compareVersions(version, sibling.version) > 0

/**
 * Resolves a module's dependencies as Maven 3 does. The nearest request for an artifact wins, and the first among
 * equally near ones, unless a range rules its version out. What only a loser asks for is left out.
 */
export const resolveTree = Effect.fnUntraced(function* (
  module: Pick<EffectivePom, "dependencies" | "managed">,
  descriptors: Descriptors,
  budget: Budget,
): Effect.fn.Return<ReadonlyArray<TreeNode>, PastLimit> {
  const request = requestsIn(module, descriptors)

  /** Level by level, so that a level's POMs are fetched side by side. */
  const walk = Effect.fnUntraced(function* (ranges: Ranges) {
    const winners = new Map<string, { readonly request: Request; readonly parent: Parent }>()
    const ruledOut = new Set<string>()
    const rangesMet = new Map<string, ReadonlyArray<string>>()
    const edges: Array<TreeEdge> = []
    let level: ReadonlyArray<Parent> = [{ key: undefined, dependencies: module.dependencies, exclusions: new Set() }]
    while (level.length > 0) {
      yield* budget.spend(level.reduce((sum, each) => sum + each.dependencies.length + each.exclusions.size, 0))
      const declared = level.flatMap((parent) =>
        parent.dependencies
          .filter((each) => parent.key === undefined || (isPassedOn(each) && !isExcluded(parent.exclusions, each)))
          .map((dependency) => ({ parent, dependency })),
      )
      if (new Set(declared.map(({ dependency }) => conflictKeyOf(dependency))).size > maxArtifactsPerModule)
        return yield* pastLimit(maxArtifactsPerModule, "artifact")
      const requests = yield* Effect.forEach(
        declared,
        ({ parent, dependency }) =>
          Effect.map(request(dependency, { ...parent, isDirect: parent.key === undefined, ranges }), (made) =>
            made === undefined ? [] : [{ request: made, parent }],
          ),
        { concurrency },
      )
      const added = new Set<string>()
      for (const candidate of requests.flat()) {
        const { dependency, version, isScopeManaged } = candidate.request
        const [key, written = ""] = [conflictKeyOf(dependency), dependency.version?.text]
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
        if (rival && !(rival.parent === candidate.parent && outranksSibling(candidate.request, rival.request))) continue
        if (broken(ranges, key, version).length > 0) ruledOut.add(key)
        else {
          winners.set(key, candidate)
          added.add(key)
        }
      }
      if (winners.size > maxArtifactsPerModule) return yield* pastLimit(maxArtifactsPerModule, "artifact")
      level = [...added].flatMap((key): ReadonlyArray<Parent> => {
        const winner = winners.get(key)
        const descriptor = winner?.request.descriptor
        if (!winner || !descriptor || Result.isFailure(descriptor) || bundlesDependencies(winner.request.dependency))
          return []
        const exclusions = withExclusions(winner.parent.exclusions, winner.request.dependency.exclusions)
        return [{ key, dependencies: descriptor.success.dependencies, exclusions }]
      })
    }
    return { winners, edges, rangesMet, unmet: [...ruledOut].filter((key) => !winners.has(key)) }
  })

  // A range binds requests that are nearer than itself, so the walk is repeated with the ranges of the last one.
  const unsolvable = new Set<string>()
  let ranges: Ranges = new Map()
  let tree = yield* walk(ranges)
  const isSettled = (): boolean =>
    tree.unmet.length === 0 &&
    [...tree.winners].every(
      ([key, { request }]) =>
        (unsolvable.has(key) || broken(tree.rangesMet, key, request.version).length === 0) &&
        (ranges.get(key) ?? []).every((range) => tree.rangesMet.get(key)?.includes(range)),
    )
  for (let pass = 1; !isSettled(); pass++) {
    for (const key of tree.unmet) if (String(ranges.get(key)) === String(tree.rangesMet.get(key))) unsolvable.add(key)
    ranges = new Map(pass < maxPasses ? [...tree.rangesMet].filter(([key]) => !unsolvable.has(key)) : [])
    tree = yield* walk(ranges)
    if (pass === maxPasses) break
  }

  const scopes = scopesOf(tree.edges)
  const children = Arrays.groupBy(tree.edges, ({ from = "" }) => from)
  const direct = new Map(children[""]?.map((edge) => [edge.to, edge]))
  return [...tree.winners].map(([key, { request }]) => ({
    ...request,
    key,
    scope: scopes.get(key) ?? "compile",
    direct: direct.get(key),
    children: children[key] ?? [],
    brokenRanges: broken(tree.rangesMet, key, request.version),
  }))
})

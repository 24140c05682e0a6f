import { Array as Arrays, Effect } from "effect"
import type { EffectivePom } from "./effective-pom.ts"
import type { Budget, PastLimit } from "./limits.ts"
import { ConflictKeys, type Ranges, rangesBroken, type TreeEdge, type Walk, walkNearestFirst } from "./nearest-wins.ts"
import { type Descriptors, type Request, requestsIn } from "./requests.ts"
import { scopesOf } from "./scopes.ts"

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

/** Ranges settle in two or three passes. More means that they undo each other, and the last pass then ignores them. */
const maxPasses = 12

/** Each winner meets the ranges that the walk met, and no range bound it that is no longer in the tree. */
const isSettled = ({ winners, rangesMet, unmet }: Walk, bound: Ranges, unsolvable: ReadonlySet<string>): boolean =>
  unmet.length === 0 &&
  [...winners].every(
    ([key, { request }]) =>
      (unsolvable.has(key) || rangesBroken(rangesMet, key, request.version).length === 0) &&
      (bound.get(key) ?? []).every((range) => rangesMet.get(key)?.includes(range)),
  )

/** Resolves a module's dependencies as Maven 3 does. */
export const resolveTree = Effect.fnUntraced(function* (
  module: Pick<EffectivePom, "dependencies" | "managed">,
  descriptors: Descriptors,
  budget: Budget,
): Effect.fn.Return<ReadonlyArray<TreeNode>, PastLimit> {
  const walking = { request: requestsIn(module, descriptors), keys: new ConflictKeys(), budget }
  const unsolvable = new Set<string>()
  let [bound, joins]: [Ranges, number] = [new Map(), 0]
  let walk = yield* walkNearestFirst(module.dependencies, bound, walking)
  // A range or a relocation also bears on requests that are nearer than itself, so the walk is repeated with them.
  for (let pass = 1; pass <= maxPasses; pass++) {
    if (joins === walking.keys.joins && isSettled(walk, bound, unsolvable)) break
    for (const key of walk.unmet) if (String(bound.get(key)) === String(walk.rangesMet.get(key))) unsolvable.add(key)
    bound = new Map(pass < maxPasses ? [...walk.rangesMet].filter(([key]) => !unsolvable.has(key)) : [])
    joins = walking.keys.joins
    walk = yield* walkNearestFirst(module.dependencies, bound, walking)
  }

  const scopes = scopesOf(walk.edges)
  const children = Arrays.groupBy(walk.edges, ({ from = "" }) => from)
  const direct = new Map(children[""]?.map((edge) => [edge.to, edge]))
  return [...walk.winners].map(([key, { request }]) => ({
    ...request,
    key,
    scope: scopes.get(key) ?? "compile",
    direct: direct.get(key),
    children: children[key] ?? [],
    brokenRanges: rangesBroken(walk.rangesMet, key, request.version),
  }))
})

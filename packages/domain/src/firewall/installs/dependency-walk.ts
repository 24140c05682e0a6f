import { Effect, Result } from "effect"
import type { Listing } from "../../packages/registry/registry.ts"
import { PackageIndexes } from "../proxy/package-index.ts"
import { type Dependency, Resolver } from "./resolver.ts"

export interface Step {
  readonly wanted: Dependency
  /** The release that asks for it. Undefined for one that the walk started from. */
  readonly parent: string | undefined
  readonly listing?: Listing
  readonly version?: string | undefined
  /** Why the walk does not know all that comes with it. */
  readonly doubt?: string
}

export interface Walk {
  /** Whether a dependency needs a look, as one that is not locked does. */
  readonly follows: (dependency: Dependency) => boolean
  /** The part of a listing that the installer gets to see. By default, all of it. */
  readonly shown?: (listing: Listing, wanted: Dependency) => Listing
}

const mostSteps = 10_000

type Pending = Pick<Step, "wanted" | "parent">

const visit = Effect.fnUntraced(function* ({ shown = (listing) => listing }: Walk, pending: Pending) {
  const resolver = yield* Resolver
  const packageIndexes = yield* PackageIndexes
  const { wanted } = pending
  const end = (step: Omit<Step, keyof Pending>) => ({ step: { ...pending, ...step }, next: [] })
  const index = yield* Effect.result(packageIndexes.open({ ecosystem: wanted.ecosystem, name: wanted.name }))
  if (Result.isFailure(index)) {
    const { _tag, detail } = index.failure
    if (_tag !== "NotFound") return end({ doubt: detail })
    return end(wanted.optional ? {} : { doubt: `${wanted.name} is not in the registry` })
  }
  const { listing } = index.success
  const version = resolver.pick(shown(listing, wanted), wanted)
  if (version === undefined)
    return end({
      listing,
      ...(!wanted.optional && { doubt: `the registry has no ${wanted.name} that fits ${wanted.range}` }),
    })
  const found = yield* Effect.result(resolver.dependenciesOf(wanted, index.success, version))
  if (Result.isFailure(found)) return end({ listing, version, doubt: found.failure.detail })
  const parent = `${wanted.name}@${version}`
  const doubt = found.success.hasOwnVersions && { doubt: `${parent} brings packages that the registry does not list` }
  return {
    step: { ...pending, listing, version, ...doubt },
    next: found.success.listed.map((dependency): Pending => ({ wanted: dependency, parent })),
  }
})

/** Follows ranges through the registries, level by level, as an installer does. */
export const walkDependencies = Effect.fnUntraced(function* (roots: ReadonlyArray<Dependency>, walk: Walk) {
  const [steps, seen]: [Array<Step>, Set<string>] = [[], new Set()]
  const isNew = ({ wanted: { ecosystem, name, range, extras, optional } }: Pending): boolean =>
    seen.size < seen.add(JSON.stringify([ecosystem, name, range, extras, !optional])).size
  let level = roots.map((wanted): Pending => ({ wanted, parent: undefined })).filter(isNew)
  while (level.length > 0) {
    if (seen.size > mostSteps)
      return [
        ...steps,
        ...level.map((pending): Step => ({ ...pending, doubt: `it has over ${mostSteps} dependencies` })),
      ]
    const visited = yield* Effect.forEach(level, (pending) => visit(walk, pending), { concurrency: 16 })
    steps.push(...visited.map(({ step }) => step))
    level = visited.flatMap(({ next }) => next).filter((pending) => walk.follows(pending.wanted) && isNew(pending))
  }
  return steps
})

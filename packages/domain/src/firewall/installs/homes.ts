import { Effect } from "effect"
import { normaliseName } from "../../packages/ecosystem.ts"
import type { PackageRequest } from "../../policy/facts/facts.ts"
import { isProxied } from "../proxy/ecosystems.ts"
import type { PackageIndexes, ProxiedPackage } from "../proxy/package-index.ts"

/** The registries that a tool would ask for a package, in its order. */
export type IndexesFor = (key: ProxiedPackage) => ReadonlyArray<PackageIndexes["Service"]>

/** The first registry that has the package, or else the last, which is then not asked. */
export const findHome = Effect.fnUntraced(function* (
  { ecosystem, name }: Pick<PackageRequest, "ecosystem" | "name">,
  indexesFor: IndexesFor,
) {
  if (!isProxied(ecosystem)) return undefined
  const key: ProxiedPackage = { ecosystem, name: normaliseName(ecosystem, name) }
  const candidates = indexesFor(key)
  for (const indexes of candidates) {
    if (indexes === candidates.at(-1)) return { key, indexes }
    // A registry that does not answer may have the package, so the next one must not hear its name.
    const lacksIt = yield* Effect.match(indexes.open(key), {
      onSuccess: () => false,
      onFailure: ({ _tag }) => _tag === "NotFound",
    })
    if (!lacksIt) return { key, indexes }
  }
  return undefined
})

/** Names the registry of each package that has one of its own, so that whoever judges it asks no other about it. */
export const withHomes = <Request extends PackageRequest>(
  requests: ReadonlyArray<Request>,
  indexesFor: IndexesFor,
): Effect.Effect<ReadonlyArray<Request>> =>
  Effect.forEach(
    requests,
    (request) =>
      Effect.map(findHome(request, indexesFor), (home) => {
        const registry = home?.indexes.ownRegistryOf(home.key)
        return registry === undefined ? request : { ...request, registry }
      }),
    { concurrency: 16 },
  )

import type { Mount } from "@glacis/library/firewall/local-proxy"
import { Context, Effect } from "effect"
import { normaliseName } from "../../packages/ecosystem.ts"
import type { PackageRequest } from "../../policy/facts/facts.ts"
import { PackageIndexes, type ProxiedPackage } from "../proxy/package-index.ts"

/** The registries that a tool would ask for a package, in its order. */
export type MountsFor = (key: ProxiedPackage) => ReadonlyArray<Mount>

/** The first registry that has the package, or else the last, which is then not asked. */
export const findHome = Effect.fnUntraced(function* (
  { ecosystem, name }: Pick<PackageRequest, "ecosystem" | "name">,
  mountsFor: MountsFor,
) {
  if (ecosystem !== "npm" && ecosystem !== "PyPI") return undefined
  const key: ProxiedPackage = { ecosystem, name: normaliseName(ecosystem, name) }
  const mounts = mountsFor(key)
  for (const mount of mounts) {
    // One that does not answer may well have it, so its name goes no further.
    const lacksIt = Effect.match(Context.get(mount.services, PackageIndexes).open(key), {
      onSuccess: () => false,
      onFailure: ({ _tag }) => _tag === "NotFound",
    })
    if (mount === mounts.at(-1) || !(yield* lacksIt)) return { key, mount }
  }
  return undefined
})

/** Names the registry of each package that has one of its own, so that whoever judges it asks no other about it. */
export const withHomes = <Request extends PackageRequest>(
  requests: ReadonlyArray<Request>,
  mountsFor: MountsFor,
): Effect.Effect<ReadonlyArray<Request>> =>
  Effect.forEach(
    requests,
    (request) =>
      Effect.map(findHome(request, mountsFor), (home) => {
        const registry = home && Context.get(home.mount.services, PackageIndexes).ownRegistryOf(home.key)
        return registry === undefined ? request : { ...request, registry }
      }),
    { concurrency: 16 },
  )

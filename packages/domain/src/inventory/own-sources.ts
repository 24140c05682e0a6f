import { Array as Arrays, Effect } from "effect"
import { findEcosystem, normaliseName, type PackageKey } from "../packages/ecosystem.ts"
import type { Inventory, SourcedRelease } from "./inventory.ts"

/** Whether the name is that of a popular public package. */
export type IsWellKnown = (key: PackageKey) => boolean

/**
 * A registry counts as a mirror when at least this share of the names taken from it are popular public packages. A
 * single such name proves little: a company's own registry may hold a fork, or a package called `config`.
 */
const leastWellKnownShare = 1 / 5

const keyOf = ({ ecosystem, name }: SourcedRelease): PackageKey => ({ ecosystem, name: normaliseName(ecosystem, name) })

/**
 * Scoped names are left out of the count, since a scope's registry may serve a vendor's free and paid packages alike.
 */
const servesPublicPackages = (sources: ReadonlyArray<SourcedRelease>, isWellKnown: IsWellKnown): boolean => {
  const unscoped = new Map<string, SourcedRelease>()
  for (const source of sources) if (!source.name.startsWith("@")) unscoped.set(source.name, source)
  const known = [...unscoped.values()].filter((source) => isWellKnown(keyOf(source))).length
  return known > 0 && known / unscoped.size >= leastWellKnownShare
}

/** Splits a package by the registry that each file gives it, since two projects may mean two packages by one name. */
export const splitByRegistry = (
  request: Inventory["packages"][number],
  registryIn: (file: string) => string | undefined,
): Inventory["packages"] => {
  const only = request.files[0]
  if (request.registry || only === undefined) return [request]
  if (request.files.length === 1) {
    const registry = registryIn(only)
    return [registry ? { ...request, registry } : request]
  }
  return Object.entries(Arrays.groupBy(request.files, (file) => registryIn(file) ?? "")).map(([registry, files]) => ({
    ...request,
    files,
    ...(registry && { registry }),
  }))
}

/**
 * Marks each package that comes from a project's private registry with that registry, so that its name is never sent to
 * a public one. A private registry is told from a mirror or a vendor's index by the packages taken from it, as the
 * address gives no hint. Packages from a mirror stay unmarked: they are public, and the upstream has their facts.
 */
export const withOwnSources = Effect.fnUntraced(function* <Read extends Inventory>(
  inventory: Read,
  wellKnownNames: Effect.Effect<IsWellKnown>,
): Effect.fn.Return<Read> {
  const { sources = [] } = inventory
  if (sources.length === 0) return inventory
  const isWellKnown = yield* wellKnownNames
  const own = new Map(
    Object.values(Arrays.groupBy(sources, ({ ecosystem, registry }) => `${ecosystem} ${registry}`))
      .filter((ofRegistry) => !servesPublicPackages(ofRegistry, isWellKnown))
      .flat()
      .map(({ ecosystem, name, version, file, registry }) => [`${ecosystem} ${name} ${version} ${file}`, registry]),
  )
  if (own.size === 0) return inventory
  const packages = inventory.packages.flatMap((request) => {
    const release = `${findEcosystem(request.ecosystem)} ${request.name} ${request.version}`
    return splitByRegistry(request, (file) => own.get(`${release} ${file}`))
  })
  return { ...inventory, packages }
})

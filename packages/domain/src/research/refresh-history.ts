import { Clock, Effect } from "effect"
import { toInstant } from "../kernel/text.ts"
import type { PackageKey } from "../packages/ecosystem.ts"
import { ListingStore, Registries } from "../packages/registry/registry.ts"
import { JobFailed } from "./job.ts"

export const refreshHistory = Effect.fn("refreshHistory")(function* ({ ecosystem, name }: PackageKey) {
  const [registries, store] = [yield* Registries, yield* ListingStore]
  const key = { ecosystem, name, registry: registries.homeOf({ ecosystem, name })?.url ?? "" }
  const [earlier] = yield* store.find([key])
  const listing = yield* Effect.mapError(
    registries.fetch({ ecosystem, name }, [], earlier?.listing ?? undefined),
    ({ detail }) => new JobFailed({ detail: `The registry could not be asked: ${detail}` }),
  )
  const fetchedAt = yield* Clock.currentTimeMillis
  yield* store.save(key, { listing, fetchedAt })
  if (listing === null) return yield* new JobFailed({ detail: `The registry has no package ${name}` })
  return {
    releases: listing.releases.length,
    deprecated_releases: listing.releases.filter(({ deprecated }) => deprecated !== undefined).length,
    latest_stable: listing.latestStable ?? null,
    maintainers: listing.maintainers ?? null,
    refreshed_at: toInstant(fetchedAt),
  }
})

import { isProxiedPackage } from "@glacis/domain/firewall/proxy/ecosystems"
import { PackageIndexes } from "@glacis/domain/firewall/proxy/package-index"
import type { BadUpstream } from "@glacis/domain/kernel/errors"
import { Registries, RegistryFailed } from "@glacis/domain/packages/registry/registry"
import { Context, Effect, Layer } from "effect"
import { packageIndexes } from "../firewall/proxy/package-indexes.ts"
import { type CatalogueSettings, openCatalogue } from "./catalogue.ts"
import { listingFetch } from "./fetch-listing.ts"
import { isName } from "./homes.ts"
import { persistently } from "./persistently.ts"

export interface RegistrySettings extends CatalogueSettings {
  readonly deadlineMillis: number
}

const toFailure = ({ detail, unreachable = false, status }: BadUpstream): RegistryFailed =>
  new RegistryFailed({ detail, away: unreachable || status === 429 })

export const registriesLayer = (settings: RegistrySettings) =>
  Layer.effectContext(
    Effect.gen(function* () {
      const catalogue = yield* openCatalogue(settings)
      const { isPrivate, routeOf } = catalogue.homes
      const fetchListing = listingFetch(catalogue)
      const refusal = (detail: string) => Effect.fail(new RegistryFailed({ detail, away: false }))

      const registries = Registries.of({
        deadlineMillis: settings.deadlineMillis,
        isPrivate,
        homeOf: (key) => (isProxiedPackage(key) ? routeOf(key).home : undefined),
        fetch: (key, versions, earlier) => {
          if (!isProxiedPackage(key) || !isName(key)) return refusal("no registry can have that name")
          const { upstream } = routeOf(key)
          if (upstream === undefined || isPrivate(key)) return refusal("no registry may be asked about it")
          return Effect.mapError(persistently(fetchListing(upstream, key, versions, earlier)), toFailure)
        },
        // The lists are large, and most commands judge no package.
        lookalikes: yield* Effect.cached(Effect.promise(async () => (await import("./popular-names.ts")).lookalikeOf)),
        wellKnownNames: Effect.promise(async () => (await import("./popular-names.ts")).isWellKnown),
      })
      return Context.make(Registries, registries).pipe(Context.add(PackageIndexes, yield* packageIndexes(catalogue)))
    }),
  )

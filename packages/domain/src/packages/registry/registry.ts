import { Context, Data, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import { Text } from "../../kernel/text.ts"
import type { PackageKey } from "../ecosystem.ts"

/** What a registry says of one release. A field is absent when the registry does not give it. */
export interface Release {
  readonly version: string
  /** In epoch milliseconds. */
  readonly publishedAt?: number | undefined
  /** For each of its files that has no date, the earliest time at which it is known to have been there. */
  readonly existedAt?: Readonly<Record<string, number>> | undefined
  /** Set once the host of the release's file has been asked for its `Last-Modified` date. */
  readonly hostAsked?: true
  /** As declared; empty when the release declares none. */
  readonly license?: string | undefined
  /** The registry tells the licence only when it is asked for this very version. */
  readonly licenseOnRequest?: true
  readonly hasInstallScript?: boolean | undefined
  /** Why it is deprecated or yanked. */
  readonly deprecated?: string | undefined
}

/** A package as its registry lists it. */
export interface Listing {
  readonly releases: ReadonlyArray<Release>
  /** Where it is given, a quicker way to the last of `releases` whose version is spelt just so. */
  readonly releaseSpelt?: (version: string) => Release | undefined
  /** Versions by tag, `latest` among them. */
  readonly tags: Readonly<Record<string, string>>
  readonly latestStable?: string | undefined
  readonly maintainers?: number | undefined
  readonly createdAt?: number | undefined
  readonly repository?: string | undefined
  /** The request headers that ask the registry whether any of this has changed. */
  readonly validators?: Readonly<Record<string, string>> | undefined
}

export class RegistryFailed extends Data.TaggedError("RegistryFailed")<{
  readonly detail: string
  /** The whole registry is unreachable or asks for a pause, so requests for other packages would fail too. */
  readonly away: boolean
}> {}

export const RegistryUrl = Text(512)
  .check(
    Schema.makeFilter((url) => (/^https?:\/\//i.test(url) && URL.canParse(url)) || "Expected an http or https URL"),
  )
  .annotate({ description: "The package's own registry. Its name goes to no other, and this address is never fetched" })

export interface RegistryKey extends PackageKey {
  /**
   * The non-public registry that the caller's settings name for the package. Naming one never makes Glacis fetch from
   * it.
   */
  readonly registry?: string | undefined
}

/** The only registry that may be asked about a package, so that a private name does not leak to another. */
export interface HomeRegistry {
  /** Without credentials. */
  readonly url: string
  /** `caller` when only the caller's settings send the package there. */
  readonly chosenBy: "default" | "operator" | "caller"
  /** `unknown` is a registry that the operator's settings do not have. */
  readonly access: "open" | "offline" | "unknown"
  /** A release that this registry does not list cannot be installed from elsewhere, so it counts as not existing. */
  readonly hasLastWord: boolean
}

/** The upstream package registries. */
export class Registries extends Context.Service<
  Registries,
  {
    /** The operator named the package as the company's own. */
    isPrivate(key: PackageKey): boolean
    /** Undefined for an ecosystem without registry facts. */
    homeOf(key: RegistryKey): HomeRegistry | undefined
    /**
     * Fetches the present listing, with full details for `versions`. Null when the registry has no such package.
     * Details that an `earlier` listing already has are kept, and not requested again.
     */
    fetch(
      key: RegistryKey,
      versions: ReadonlyArray<string>,
      earlier?: Listing,
    ): Effect.Effect<Listing | null, RegistryFailed>
    /** The popular name that this one resembles; null for none, and undefined without a list for the ecosystem. */
    readonly lookalikes: Effect.Effect<(key: PackageKey) => string | null | undefined>
    /** Gives a test for the names of popular public packages. */
    readonly wellKnownNames: Effect.Effect<(key: PackageKey) => boolean>
    /** How long a caller waits for facts that are not stored yet. */
    readonly deadlineMillis: number
  }
>()("glacis/packages/Registries") {}

/** A package at one registry. The same name at another registry is a different package. */
export interface ListingKey extends PackageKey {
  readonly registry: string
}

export interface StoredListing {
  readonly listing: Listing | null
  readonly fetchedAt: number
}

export class ListingStore extends Context.Service<
  ListingStore,
  {
    /** One lookup for the whole batch, in its order. An unchanged listing comes back as the same object. */
    find(keys: ReadonlyArray<ListingKey>): Effect.Effect<ReadonlyArray<StoredListing | undefined>, Unavailable>
    save(key: ListingKey, stored: StoredListing): Effect.Effect<void, Unavailable>
  }
>()("glacis/packages/ListingStore") {}

import { Context, type Effect, type Scope } from "effect"
import type { BadUpstream, NotFound } from "../../kernel/errors.ts"
import type { Listing } from "../../packages/registry/registry.ts"
import type { ProxiedEcosystem } from "./ecosystems.ts"
import type { ReleaseFile } from "./verdicts.ts"

/** Under its normalised name. */
export interface ProxiedPackage {
  readonly ecosystem: ProxiedEcosystem
  readonly name: string
}

/** Refused files get another link, since pip caches built wheels by their source's link and would reuse one unchecked. */
export const refusedFolder = "refused/"

/** How a listing is to be written. Plain data, since another thread may do the writing. */
export interface ListingView {
  readonly format: "packument" | "abbreviated" | "manifest" | "tags" | "simple-json" | "simple-html"
  /** The version or tag whose manifest is wanted. */
  readonly spec?: string
  /** What each link to a file starts with. */
  readonly files: string
  /** Each refused file's name, with the reason. A PyPI file without one is not marked as yanked. */
  readonly withheld: ReadonlyArray<readonly [string, string]>
  readonly tags: Readonly<Record<string, string>>
  /** Follows the name in an abbreviated packument. */
  readonly remark?: string
  /** What npm prints when a pin or a tag names one of these withheld versions. */
  readonly restricted?: { readonly versions: ReadonlyArray<string>; readonly message: string }
}

export interface Rendered {
  readonly bytes: Uint8Array
  readonly etag: string
}

export interface Download {
  readonly status: number
  /** Those that describe the bytes. */
  readonly headers: Readonly<Record<string, string>>
  readonly body: AsyncIterable<Uint8Array>
}

export interface Located {
  readonly releaseFile: ReleaseFile
  /** Where the upstream has it. */
  readonly url: string
  /** As the upstream gives it: for npm as in a lockfile, and for PyPI as `sha256-` and hex digits. */
  readonly integrity?: string | undefined
}

/** A dependency on one exact version. */
export interface Pin {
  readonly name: string
  readonly version: string
  readonly optional: boolean
}

/** A package's metadata at the upstream. */
export interface PackageIndex {
  /** Two indexes from one `PackageIndexes` that have the same revision have the same content. */
  readonly revision: string
  readonly files: ReadonlyArray<ReleaseFile>
  readonly tags: Readonly<Record<string, string>>
  /** The packages that the latest release depends on, where a listing tells. */
  readonly needs: ReadonlyArray<string>
  readonly listing: Listing
  readonly hasPins: boolean
  /** What a release pins, where the listing tells. Of a long listing only the highest releases are covered. */
  pinsOf(version: string): ReadonlyArray<Pin>
  locate(file: string): Located | undefined
  /** Undefined when the view asks for a version that it does not hold. */
  render(view: ListingView, encoding: "gzip" | "identity"): Effect.Effect<Rendered | undefined, BadUpstream>
}

export class PackageIndexes extends Context.Service<
  PackageIndexes,
  {
    /** Revalidated, or stale while the upstream is down. For a `file`, any recent copy that has it will do. */
    open(key: ProxiedPackage, file?: string): Effect.Effect<PackageIndex, BadUpstream | NotFound>
    /** Returns at once. Unless the package's metadata is at hand, it is fetched and given to `prepare`. */
    readAhead<R>(
      key: ProxiedPackage,
      prepare: (index: PackageIndex) => Effect.Effect<unknown, unknown, R>,
    ): Effect.Effect<void, never, R>
    /** The registry that the package comes from, unless that is the default one. */
    ownRegistryOf(key: ProxiedPackage): string | undefined
    /** What the file's host gives as its last change. The file was there by then, and perhaps long before. */
    lastModified(key: ProxiedPackage, file: Located): Effect.Effect<number | undefined>
    /** The version that a file's name claims, for one that the upstream has taken down. */
    versionOf(key: ProxiedPackage, file: string): string | undefined
    /** `url` must come from `locate`. A client that holds the file gives its `etag`, and may get a 304. */
    download(
      key: ProxiedPackage,
      url: string,
      etag?: string,
    ): Effect.Effect<Download, BadUpstream | NotFound, Scope.Scope>
    /** A path below an npm registry that holds no package, such as its signing keys. It may be about one, by `name`. */
    relay(path: string, name?: string): Effect.Effect<Download, BadUpstream | NotFound, Scope.Scope>
  }
>()("glacis/firewall/PackageIndexes") {}

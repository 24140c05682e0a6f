import { Context, type Effect } from "effect"
import type { BadUpstream } from "../../kernel/errors.ts"
import type { Listing } from "../../packages/registry/registry.ts"
import type { PackageIndex, PackageIndexes, ProxiedPackage } from "../proxy/package-index.ts"

/** A package that a command or another package asks for. */
export interface Dependency extends ProxiedPackage {
  readonly range: string
  readonly extras?: ReadonlyArray<string> | undefined
  /** The install goes on without it, or needs it only on some systems. */
  readonly optional?: boolean
}

export interface Dependencies {
  readonly listed: ReadonlyArray<Dependency>
  /** The archive brings or pins versions of its own, which the listing does not tell. */
  readonly hasOwnVersions: boolean
}

type Range = Pick<Dependency, "ecosystem" | "range">

/** Reads ranges and a release's metadata as the ecosystem's package managers do. */
export class Resolver extends Context.Service<
  Resolver,
  {
    /** The version that a range names, if it names exactly one. */
    pinned(wanted: Range): string | undefined
    fits(version: string, wanted: Range): boolean
    /** The version that a package manager would take from a listing. */
    pick(listing: Listing, wanted: Range): string | undefined
    dependenciesOf(
      wanted: Dependency,
      index: PackageIndex,
      version: string,
    ): Effect.Effect<Dependencies, BadUpstream, PackageIndexes>
  }
>()("glacis/firewall/Resolver") {}

import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { PackageKey } from "../ecosystem.ts"
import type { PackageAdvisory } from "./advisory.ts"

export interface NamedPackage extends PackageKey {
  readonly advisories: number
  readonly malware: boolean
}

export interface Mention extends PackageKey {
  readonly advisory: PackageAdvisory
}

export interface NameQuery extends PackageKey {
  /** Otherwise the name must start with it. */
  readonly anywhere: boolean
}

/** The advisories, as a person browses them. */
export class PackageDirectory extends Context.Service<
  PackageDirectory,
  {
    /** Exact names first, then those with the most advisories. */
    search(queries: ReadonlyArray<NameQuery>, limit: number): Effect.Effect<ReadonlyArray<NamedPackage>, Unavailable>
    /** A page of packages, each with all its records for the CVE. */
    ofCve(
      cveId: string,
      page: PageRequest,
    ): Effect.Effect<Page<PackageKey & { readonly advisories: ReadonlyArray<PackageAdvisory> }>, Unavailable>
    ofAdvisory(id: string): Effect.Effect<ReadonlyArray<Mention>, Unavailable>
  }
>()("glacis/packages/PackageDirectory") {}

import { Context, type Effect, type Stream } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { AttackMatrix, CweCatalogue, MappingSet, PatternCatalogue } from "./catalogues.ts"
import type { CountedCve, CweStatistics, ExploitedCve } from "./statistics.ts"
import type { ModelVersions } from "./techniques/technique-store.ts"
import type { ThreatCounts } from "./threat-counts.ts"

/** Each is small, and is read and replaced whole. */
export interface WeaknessDocuments {
  readonly cwe: CweCatalogue
  readonly capec: PatternCatalogue
  /** By domain. */
  readonly attack: Readonly<Record<string, AttackMatrix>>
  /** By publication. */
  readonly mappings: Readonly<Record<string, MappingSet>>
  readonly statistics: CweStatistics
  /** The latest addition first. */
  readonly exploited: ReadonlyArray<ExploitedCve>
  /** Of the last model that judged every CVE. */
  readonly techniqueModel: ModelVersions
  /** The first threat frequencies that this instance computed. */
  readonly firstThreatCounts: ThreatCounts
}

export type DocumentName = keyof WeaknessDocuments

export class WeaknessStore extends Context.Service<
  WeaknessStore,
  {
    /** Gives the same object until a document changes, so that what is computed from it can be kept beside it. */
    read<Name extends DocumentName>(name: Name): Effect.Effect<WeaknessDocuments[Name] | undefined, Unavailable>
    /** Says whether the content changed. */
    write<Name extends DocumentName>(name: Name, document: WeaknessDocuments[Name]): Effect.Effect<boolean, Unavailable>
    /** Every CVE that is not rejected, once. */
    readonly cves: Stream.Stream<CountedCve, Unavailable>
  }
>()("glacis/intel/WeaknessStore") {}

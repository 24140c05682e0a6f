import { Context, type Effect, type Stream } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { CompiledAnalysis } from "./analysis/compile-analysis.ts"
import type { AttackMatrix, CweCatalogue, MappingSet, PatternCatalogue } from "./catalogues.ts"
import type { CweIndex } from "./cwe-index.ts"
import type { CountedCve, CweStatistics, ExploitedCve } from "./statistics.ts"
import type { TechniqueIndex } from "./techniques/technique-index.ts"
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
    read<Name extends DocumentName>(name: Name): Effect.Effect<WeaknessDocuments[Name] | undefined, Unavailable>
    /** `indexCwes` of the catalogue. It is asked for with every CVE, so a store keeps it until the document changes. */
    readonly cweIndex: Effect.Effect<CweIndex | undefined, Unavailable>
    /** `indexTechniques` of the matrices, kept likewise. */
    readonly techniqueIndex: Effect.Effect<TechniqueIndex | undefined, Unavailable>
    /** `compileAnalysis` of the catalogue's index and the statistics, kept likewise. */
    readonly analysis: Effect.Effect<CompiledAnalysis | undefined, Unavailable>
    /** Says whether the content changed. */
    write<Name extends DocumentName>(name: Name, document: WeaknessDocuments[Name]): Effect.Effect<boolean, Unavailable>
    /** Every CVE that is not rejected, once. */
    readonly cves: Stream.Stream<CountedCve, Unavailable>
  }
>()("glacis/intel/WeaknessStore") {}

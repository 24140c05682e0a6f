import { Schema } from "effect"
import { ExploitIndex } from "../../intel/exploitation/exploit.ts"
import { ActorSource } from "../../intel/exploitation/threat-actor.ts"
import type { ExportTier } from "../../kernel/internal/internal-key.ts"
import { Ecosystem } from "../../packages/ecosystem.ts"
import { advisorySource } from "../../sync/coverage.ts"

export const Dataset = Schema.Literals([
  "cve_core",
  "kev",
  "epss",
  "ransomware",
  "exploitation_evidence",
  "library_intel",
])
export type Dataset = typeof Dataset.Type

interface Definition {
  readonly tier: ExportTier
  /** Each source is in one dataset at most, and there whole. */
  readonly sources: ReadonlyArray<string>
}

export const datasets: Readonly<Record<Dataset, Definition>> = {
  cve_core: { tier: "base", sources: ["nvd", "cvelist"] },
  kev: { tier: "base", sources: ["kev"] },
  epss: { tier: "base", sources: ["epss"] },
  ransomware: { tier: "premium", sources: ActorSource.literals },
  exploitation_evidence: { tier: "premium", sources: [...ExploitIndex.literals, "sightings"] },
  library_intel: { tier: "premium", sources: Ecosystem.literals.map(advisorySource) },
}

export const mayExport = (tier: ExportTier, dataset: Dataset): boolean =>
  tier === "premium" || datasets[dataset].tier === "base"

export const schemaVersion = "1.0"

/** Every line begins with its `sources`, so that it can be counted or passed over without being parsed. */
export const sourcesOfLine = (line: string): ReadonlyArray<string> =>
  line.slice('{"sources":['.length, line.indexOf("]")).match(/[^",]+/g) ?? []

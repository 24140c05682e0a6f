import type { CveStore } from "../../intel/cve/cve-store.ts"
import type { ExploitationLookup } from "../../intel/exploitation/exploitation-lookup.ts"
import { eolCorrelation } from "../../intel/lifecycle/correlate.ts"
import type { LifecycleStore } from "../../intel/lifecycle/lifecycle-store.ts"
import type { CampaignStore } from "../../intel/malware/campaign-store.ts"
import { malwareCampaigns } from "../../intel/malware/campaigns.ts"
import { cveScores } from "../../intel/scoring/score-cves.ts"
import type { ScoreStore } from "../../intel/scoring/score-store.ts"
import type { WatchlistStore } from "../../intel/scoring/watchlist.ts"
import { cweStatistics } from "../../intel/weakness/derive-statistics.ts"
import { cveTechniques } from "../../intel/weakness/techniques/derive-techniques.ts"
import type { TechniqueStore } from "../../intel/weakness/techniques/technique-store.ts"
import type { WeaknessStore } from "../../intel/weakness/weakness-store.ts"
import type { CoverageLookup } from "../../sync/coverage-lookup.ts"
import type { Derivation } from "../../sync/derivation.ts"

type DerivationServices =
  | CampaignStore
  | LifecycleStore
  | CoverageLookup
  | TechniqueStore
  | WeaknessStore
  | CveStore
  | ExploitationLookup
  | ScoreStore
  | WatchlistStore

/** In the order in which they run. */
export const derivations: ReadonlyArray<Derivation<DerivationServices>> = [
  malwareCampaigns,
  eolCorrelation,
  cweStatistics,
  cveTechniques,
  cveScores,
]

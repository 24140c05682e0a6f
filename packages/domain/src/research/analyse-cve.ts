import { Context, Effect } from "effect"
import type { Cve } from "../intel/cve/cve.ts"
import { CveStore } from "../intel/cve/cve-store.ts"
import { rootCauseOf } from "../intel/cve/root-cause.ts"
import { type Exploitation, findExploitation } from "../intel/exploitation/exploitation.ts"
import type { Unavailable } from "../kernel/errors.ts"
import { plural } from "../kernel/text.ts"
import type { PackageAdvisory } from "../packages/advisories/advisory.ts"
import type { PackageKey } from "../packages/ecosystem.ts"
import { JobFailed, type JobResult } from "./job.ts"

export interface AffectedPackage extends PackageKey {
  readonly advisory: PackageAdvisory
}

export class AnalysisStore extends Context.Service<
  AnalysisStore,
  {
    /** At most 200. */
    affectedPackages(cveId: string): Effect.Effect<ReadonlyArray<AffectedPackage>, Unavailable>
    /** Also sets the CVE's `has_analysis`. */
    save(cveId: string, analysis: JobResult): Effect.Effect<void, Unavailable>
  }
>()("glacis/research/AnalysisStore") {}

const tierWords = {
  ACTIVELY_EXPLOITED: "It is being exploited.",
  WEAPONIZED: "A working exploit is public.",
  POC: "A proof of concept is public.",
  NONE: "The loaded sources know of no exploit.",
}

const fixesOf = ({ ranges }: PackageAdvisory): ReadonlyArray<string> =>
  ranges.flatMap((events) => events.filter(([kind]) => kind === "fixed").map(([, version]) => version))

/** The analysis states only what the evidence supports, and says so where there is no evidence. */
export const analyse = (cve: Cve, exploitation: Exploitation, packages: ReadonlyArray<AffectedPackage>): JobResult => {
  const { tier, predicted, ransomware, ransomwareFamilies, firstVerifiedExploited, inputs } = exploitation
  const affected = packages.map(({ ecosystem, name, advisory }) => ({
    ecosystem,
    name,
    advisory: advisory.id,
    fixed_versions: fixesOf(advisory),
  }))
  const names = new Set(affected.map(({ ecosystem, name }) => `${ecosystem} ${name}`))
  const sentences = [
    cve.cvss === null ? `${cve.id} has no CVSS score.` : `${cve.id} has a CVSS score of ${cve.cvss}.`,
    tier === null ? "No source on exploitation is loaded." : tierWords[tier],
    ransomware && "Ransomware groups use it.",
    cve.epss !== null && `EPSS puts the chance of exploitation within 30 days at ${(cve.epss * 100).toFixed(1)}%.`,
    names.size > 0 && `Advisories name ${plural(names.size, "package")}.`,
  ]
  return {
    cve_id: cve.id,
    summary: sentences.filter(Boolean).join(" "),
    severity: cve.severity,
    cvss: cve.cvss,
    epss: cve.epss,
    root_cause: rootCauseOf(cve.cweIds),
    exploitation_tier: tier,
    predicted_exploitation: predicted,
    first_verified_exploited: firstVerifiedExploited,
    ransomware_families: ransomwareFamilies,
    products: cve.products.slice(0, 50),
    affected_packages: affected,
    sources: inputs,
  }
}

export const analyseCve = Effect.fn("analyseCve")(function* (cveId: string) {
  const store = yield* AnalysisStore
  const cveStore = yield* CveStore
  const [cve] = yield* cveStore.find([cveId])
  const [exploitation] = yield* findExploitation([cveId])
  if (cve === undefined || exploitation === undefined)
    return yield* new JobFailed({ detail: `${cveId} is not in the loaded data` })
  const analysis = analyse(cve, exploitation, yield* store.affectedPackages(cveId))
  yield* store.save(cveId, analysis)
  return analysis
})

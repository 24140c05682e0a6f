import { Effect, Schema } from "effect"
import { condemned, malwareOf } from "../../intel/malware/malware-verdict.ts"
import { VerdictLookup } from "../../intel/malware/verdict-lookup.ts"
import type { MalwareDecision, OwnVerdicts } from "../../intel/malware/verdict-store.ts"
import type { Linkage } from "../../kernel/errors.ts"
import { oneAnswerEach } from "../../kernel/one-answer-each.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import type { PackageAdvisory } from "../../packages/advisories/advisory.ts"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import type { PackageDossier } from "../../packages/advisories/assess.ts"
import { findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { coversEcosystem } from "../../sync/coverage.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import type { EffectiveEntry } from "./entry.ts"

export const LinkageView = OpenStruct({
  status: Schema.Literals(["exact", "wildcard_covers_compromised", "indeterminate"]),
  signals: Schema.Array(Schema.String),
  sources: Schema.Array(Schema.String),
}).annotate({ identifier: "Linkage" }) satisfies Schema.Codec<Linkage>

const maxSignals = 50

const maliciousVersions = ({ versions, ranges }: PackageAdvisory): ReadonlyArray<string> => [
  ...versions.map((version) => `version ${version}`),
  ...ranges.map((events) =>
    events.every(([kind, version]) => kind === "introduced" && version === "0")
      ? "every version"
      : events.map(([kind, version]) => `${kind.replace("_", " ")} ${version}`).join(", "),
  ),
]

const linkedBy = (
  status: Linkage["status"],
  reports: ReadonlyArray<PackageAdvisory>,
  confirmed: ReadonlyArray<MalwareDecision>,
  own: OwnVerdicts | undefined,
): Linkage => {
  const confirmerOf = (decision: MalwareDecision): string =>
    own?.decisions.includes(decision) ? "global admin" : "tenant admin"
  const versions = [...reports.flatMap(maliciousVersions), ...confirmed.map(({ version }) => `version ${version}`)]
  return {
    status,
    signals: [...new Set(versions)].slice(0, maxSignals).map((what) => `malware: ${what}`),
    sources: [...reports.map(({ id }) => id).sort(), ...new Set(confirmed.map(confirmerOf))],
  }
}

const linkageOf = (
  dossier: PackageDossier | undefined,
  own: OwnVerdicts | undefined,
  version: string | null,
  orgId: string,
): Linkage | undefined => {
  const reports = dossier?.advisories.filter(({ malware }) => malware) ?? []
  const confirmed = condemned(own, orgId)
  if (reports.length + confirmed.length === 0) return undefined
  if (version === null) return linkedBy("wildcard_covers_compromised", reports, confirmed, own)
  const standing = malwareOf(version, dossier?.assess(version).findings ?? [], own, orgId)
  if (standing?.verdict !== "MALICIOUS") return linkedBy("indeterminate", reports, confirmed, own)
  const confirming = reports.filter(({ id }) => standing.reports.includes(id))
  return linkedBy("exact", confirming, standing.decision === undefined ? [] : [standing.decision], own)
}

/**
 * How each subject is tied to known malware; undefined when it is not. It makes one lookup and no network call, so it
 * can run in a transaction.
 */
export const findLinkages = Effect.fnUntraced(function* (
  orgId: string,
  subjects: ReadonlyArray<Pick<EffectiveEntry, "ecosystem" | "package_name" | "version">>,
) {
  const coverageLookup = yield* CoverageLookup
  const advisoryLookup = yield* AdvisoryLookup
  const verdictLookup = yield* VerdictLookup
  const coverage = yield* coverageLookup.coverage
  const keys = subjects.map(({ ecosystem: spelt, package_name, version }) => {
    const ecosystem = spelt === null ? undefined : findEcosystem(spelt)
    return { ecosystem, name: normaliseName(ecosystem, package_name), version }
  })
  const dossiers = yield* oneAnswerEach("AdvisoryLookup", keys, advisoryLookup.dossiers(keys))
  const ownVerdicts = yield* oneAnswerEach("VerdictLookup", keys, verdictLookup.find(keys))
  return keys.map(({ ecosystem, version }, index): Linkage | undefined => {
    const found = linkageOf(dossiers[index], ownVerdicts[index], version, orgId)
    if (found !== undefined || ecosystem === undefined) return found
    // Finding nothing in a feed that was never loaded rules nothing out.
    return coverage.sample || coversEcosystem(coverage, ecosystem)
      ? undefined
      : { status: "indeterminate", signals: [`${ecosystem} advisories are not synced yet`], sources: [] }
  })
})

import { Clock, Effect, Schema, Struct } from "effect"
import { PackageInput } from "../../firewall/evaluate.ts"
import { campaignSummaries } from "../../intel/malware/campaigns.ts"
import { organizationIdOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { PublicUrl } from "../../kernel/public-url.ts"
import { extended, OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import type { PackageDossier } from "../../packages/advisories/assess.ts"
import type { Finding } from "../../packages/advisories/finding.ts"
import { publicIdsOf } from "../../packages/advisories/finding-text.ts"
import type { Ecosystem } from "../../packages/ecosystem.ts"
import { FindingView, toFindingView } from "../../policy/evaluation-result.ts"
import { examine, identityFields, notCovered } from "../../policy/facts/examine.ts"
import { malwareHistory } from "../../policy/facts/malware-history.ts"
import { historyFields, MalwareSummary, malwareSummaryFor, toHistoryView } from "../../policy/facts/malware-view.ts"
import { recommenderFor } from "../../policy/judge.ts"
import { recommendationFields } from "../../policy/recommend.ts"
import { TrustContext, toTrustContext } from "../../policy/trust-context.ts"
import { advisorySource, type Coverage } from "../../sync/coverage.ts"
import { Sources } from "../../sync/source.ts"
import { SyncStore } from "../../sync/sync-store.ts"

const PackageFinding = Schema.Struct({
  ...open({ cve_id: Schema.String, osv_id: Schema.String }),
  ...Struct.omit(FindingView.fields, ["id", "undetermined", "evidence"]),
  ...open({ affected_versions: Schema.Array(Schema.String), undetermined: Schema.Boolean }),
}).annotate({ identifier: "PackageFinding" })

const toPackageFinding = (dossier: PackageDossier, finding: Finding) =>
  ({
    cve_id: publicIdsOf(finding)[0],
    osv_id: finding.id,
    ...Struct.omit(toFindingView(finding), ["id", "evidence"]),
    affected_versions: dossier.sourcesOf(finding).affectedVersions,
  }) satisfies typeof PackageFinding.Type

const PackageCampaign = OpenStruct({ name: Schema.String, active: Schema.Boolean, first_seen: Schema.String }).annotate(
  { identifier: "PackageCampaign" },
)

const Attribution = OpenStruct({
  source: Schema.String,
  title: Schema.String,
  licence: Schema.String,
  notice: Schema.NullOr(Schema.String),
  data_date: Schema.NullOr(Instant),
}).annotate({ identifier: "SourceAttribution" })

/** The loaded feeds that an answer about this ecosystem draws on. */
const attributionOf = Effect.fnUntraced(function* (ecosystem: Ecosystem, { syncedAt }: Coverage) {
  const syncStore = yield* SyncStore
  const sources = yield* Sources
  const used = [advisorySource(ecosystem), "nvd", "kev", "epss", "sightings"]
  const states = yield* syncStore.states
  return sources
    .filter(({ name }) => used.includes(name) && syncedAt.has(name))
    .map(({ name, title, licence, notice = null }): typeof Attribution.Type => ({
      source: name,
      title,
      licence,
      notice,
      data_date: states.get(name)?.dataDate ?? null,
    }))
})

export const getPackageIntel = useCase({
  name: "getPackageIntel",
  summary: "Show a release's vulnerabilities, malware verdict and trust score, and its package's malware history",
  policy: {
    flags: ["enable_package_intel_api"],
    accepts: ["session", "fetch", "bundle"],
    minTier: "pro",
    usage: ["mpi_package_intel_lookups"],
  },
  input: PackageInput,
  output: Schema.Struct({
    ...identityFields,
    ...open({
      version: Schema.String,
      cves: Schema.Array(PackageFinding),
      vulnerabilities: Schema.Array(PackageFinding),
      malware: Schema.NullOr(MalwareSummary),
      ps_oss_score: Schema.NullOr(Schema.Int),
      source_attribution: Schema.Array(Attribution),
    }),
    ...visibleFrom(
      "anonymous",
      { ...historyFields, campaigns: Schema.Array(PackageCampaign), detail_url: Schema.String },
      "enable_purple_enrichment_fields",
    ),
    ...extended({
      safe_upgrade_version: Schema.String,
      ...recommendationFields,
      trust_context: TrustContext,
      sample_data: Schema.Boolean,
      unchecked: Schema.String,
    }),
  }).annotate({ identifier: "PackageIntel" }),
  run: Effect.fnUntraced(function* (request, { caller }) {
    const { identity, examined, coverage } = yield* examine(request, caller, (part) => part)
    const { facts, dossier, malware } = examined
    const { findings, unchecked } = facts
    if (unchecked !== null && findings.length === 0 && malware?.verdict !== "MALICIOUS") {
      return yield* notCovered(unchecked)
    }
    const cves = dossier ? findings.map((finding) => toPackageFinding(dossier, finding)) : []
    return {
      ...identity,
      cves,
      vulnerabilities: cves,
      malware: malware && (yield* malwareSummaryFor(caller, malware, dossier)),
      ps_oss_score: facts.psOssScore ?? null,
      source_attribution: yield* attributionOf(identity.ecosystem, coverage),
      ...toHistoryView(malwareHistory(examined, organizationIdOf(caller))),
      campaigns: campaignSummaries(dossier, yield* Clock.currentTimeMillis),
      detail_url: `${yield* PublicUrl}/packages/${encodeURIComponent(identity.purl)}`,
      safe_upgrade_version: examined.safeUpgrade,
      ...(yield* recommenderFor(caller))(examined),
      trust_context: toTrustContext(examined.registry, facts),
      sample_data: coverage.sample,
      ...(unchecked !== null && { unchecked }),
    }
  }),
})

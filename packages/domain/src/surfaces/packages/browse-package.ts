import { Effect, Schema, Struct } from "effect"
import { memberOf } from "../../kernel/access/caller.ts"
import { flagRefusal, type Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { pageFields, pageOf } from "../../kernel/paging.ts"
import { OpenStruct, open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import { FilledText } from "../../kernel/text.ts"
import { publicSummaryOf } from "../../packages/advisories/finding-text.ts"
import { knownVersions } from "../../packages/advisories/known-versions.ts"
import { Severity, worstSeverity } from "../../packages/advisories/severity.ts"
import { maxPurlLength } from "../../packages/purl.ts"
import { Action } from "../../policy/action.ts"
import { FindingView, toFindingView } from "../../policy/evaluation-result.ts"
import { examinePurl, identityFields } from "../../policy/facts/examine.ts"
import { seesSuspects } from "../../policy/facts/malware-view.ts"
import { AdvisedGap, noGaps, withRemedy } from "../../policy/gaps/gaps.ts"
import { type Judged, judge } from "../../policy/judge.ts"
import { type Recommendation, recommendationFields } from "../../policy/recommend.ts"
import { TrustContext, toTrustContext } from "../../policy/trust-context.ts"
import { advisoryOn } from "../unified/advisory.ts"
import { Advisory } from "../unified/envelope.ts"

/** Looking installs nothing, so it writes no audit entry, raises no approval and is no firewall call. */
const policy: Policy = {
  flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
  accepts: ["session"],
  quota: { meter: "search" },
}

const purlField = { purl: FilledText(maxPurlLength) }

const ReleaseVerdict = OpenStruct({
  version: Schema.String,
  action: Action,
  reason: Schema.String,
  /** A floor decides, which no exception outranks. */
  floor: Schema.Boolean,
  unchecked: Schema.NullOr(Schema.String),
  gaps: Schema.Array(AdvisedGap),
  findings: Schema.Int,
  severity: Schema.NullOr(Severity),
  malicious: Schema.Boolean,
  safe_upgrade_version: Schema.String,
  ...recommendationFields,
  trust_context: TrustContext,
}).annotate({ identifier: "ReleaseVerdict" })

const toVerdict = (
  { facts, decision, safeUpgrade, registry }: Judged,
  advice: Recommendation,
): typeof ReleaseVerdict.Type => ({
  version: facts.version,
  action: decision.action,
  reason: decision.decidedBy.reason,
  floor: decision.decidedBy.kind === "floor",
  unchecked: facts.unchecked,
  gaps: decision.gaps.map(withRemedy),
  findings: facts.findings.length,
  severity: worstSeverity(facts.findings.map(({ severity }) => severity)),
  malicious: facts.malware?.verdict === "MALICIOUS",
  safe_upgrade_version: safeUpgrade,
  ...advice,
  trust_context: toTrustContext(registry, facts),
})

const PackageFinding = Schema.Struct({
  ...FindingView.fields,
  ...visibleFrom("registered", { affected_versions: Schema.Array(Schema.String) }),
})

export const describePackage = useCase({
  name: "describePackage",
  summary: "Show a release's findings and your verdict on it, or without a version, all of a package's advisories",
  // Package intelligence links to the page that this fills, so it answers with the firewall off too.
  policy: { ...policy, flags: [] },
  input: Schema.Struct(purlField),
  output: Schema.Struct({
    ...identityFields,
    ...open({
      verdict: Schema.NullOr(ReleaseVerdict),
      model_opinions: Schema.NullOr(Advisory),
      findings: Schema.Array(PackageFinding),
      unchecked: Schema.NullOr(Schema.String),
      gaps: Schema.Array(AdvisedGap),
    }),
  }),
  run: Effect.fnUntraced(function* ({ purl }, { caller, flags }) {
    const { identity, examined } = yield* examinePurl(purl, caller)
    const { facts, dossier } = examined
    const releases = identity.version === "" || flagRefusal(policy, flags) !== undefined ? [] : [identity]
    const member = yield* memberOf(caller)
    const { judged, recommend } = yield* judge({ member }, releases)
    const subject = { orgId: member.orgId, standing: identity.version === "" ? null : examined.malware }
    // A query about all releases of a package names no version on purpose, so that is no gap.
    const ofFacts = (facts.gaps ?? noGaps).filter(({ code }) => identity.version !== "" || code !== "no_exact_version")
    return {
      ...identity,
      verdict: judged.map((item) => toVerdict(item, recommend(item)))[0] ?? null,
      model_opinions: yield* advisoryOn(subject, { caller, seesSuspects: seesSuspects(caller) }, flags),
      findings: facts.findings.map((finding) => ({
        ...toFindingView(finding),
        summary: publicSummaryOf(finding),
        affected_versions: dossier ? dossier.sourcesOf(finding).affectedVersions : [],
      })),
      unchecked: facts.unchecked,
      gaps: (judged[0]?.decision.gaps ?? ofFacts).map(withRemedy),
    }
  }),
})

export const listReleaseVerdicts = useCase({
  name: "listReleaseVerdicts",
  summary: "List a package's known versions, newest first, with your verdict on each",
  policy,
  input: Schema.Struct({ ...purlField, ...pageFields(20, 50) }),
  output: OpenStruct({
    /** Without a registry's list, only the versions that advisories name are known. */
    known_from: Schema.Literals(["registry", "advisories"]),
    items: Schema.Array(ReleaseVerdict),
    total: Schema.Int,
  }),
  run: Effect.fnUntraced(function* ({ purl, ...page }, { caller }) {
    const { identity, examined } = yield* examinePurl(purl, caller)
    const { listing } = examined.registry
    const { items, total } = pageOf(
      knownVersions(identity.ecosystem, listing, examined.dossier?.advisories ?? []),
      page,
    )
    const releases = items.map((version) => ({ ...Struct.pick(identity, ["ecosystem", "name"]), version }))
    const { judged, recommend } = yield* judge({ member: yield* memberOf(caller) }, releases)
    const known_from = listing === undefined ? ("advisories" as const) : ("registry" as const)
    return { known_from, items: judged.map((item) => toVerdict(item, recommend(item))), total }
  }),
})

import { Effect, Schema } from "effect"
import { isMajorStep } from "../inventory/fix/major.ts"
import { memberOf } from "../kernel/access/caller.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { invalidField } from "../kernel/errors.ts"
import { OpenStruct, open } from "../kernel/shaping/visibility.ts"
import { FilledText } from "../kernel/text.ts"
import { knownVersions } from "../packages/advisories/known-versions.ts"
import { byRisk, isPrerelease, riskOf } from "../packages/advisories/upgrades.ts"
import { conventions, type Ecosystem } from "../packages/ecosystem.ts"
import { maxPurlLength } from "../packages/purl.ts"
import { inFlavourOf, withTwinFlavour } from "../packages/versions/flavour.ts"
import { readVersion } from "../packages/versions/version.ts"
import { refuses } from "../policy/action.ts"
import { EvaluationResult } from "../policy/evaluation-result.ts"
import { examine, identityFields } from "../policy/facts/examine.ts"
import { isSuspected } from "../policy/facts/facts.ts"
import type { Examined } from "../policy/facts/gather-facts.ts"
import { type Judged, judge } from "../policy/judge.ts"
import { resolveSubject } from "./allowlist/subject.ts"
import { evaluatePackages, PackageInput } from "./evaluate.ts"
import { toEvaluation } from "./evaluation.ts"
import { chargeCall } from "./seats/quota.ts"
import { inTenant } from "./tool-tenant.ts"

/** After the policy has refused this many versions, it is taken to refuse the whole package. */
const mostTried = 20

/**
 * The stable releases up to the one that the registry calls its latest: least risk first, and then newest. Earlier major
 * versions come last, or a release from before a flaw's first version would win merely by its age.
 */
const candidatesOf = (
  ecosystem: Ecosystem,
  { request, registry: { listing }, dossier }: Examined,
): ReadonlyArray<string> => {
  const scheme = conventions[ecosystem].versions
  const named = knownVersions(ecosystem, listing, dossier?.advisories ?? [])
  const known = inFlavourOf(request.version, listing === undefined ? named.flatMap(withTwinFlavour) : named)
  const withdrawn = new Set(listing?.releases.flatMap(({ version, deprecated }) => (deprecated ? [version] : [])))
  const findingsOf = (version: string) => dossier?.assess(version).findings ?? []
  const stable = known.slice(Math.max(0, known.indexOf(listing?.latestStable ?? ""))).filter((text) => {
    const version = readVersion(scheme, text)
    return version !== undefined && !isPrerelease(scheme, version)
  })
  const maintained = stable.filter((version) => !withdrawn.has(version))
  const offered = maintained.length > 0 ? maintained : stable
  const [newest = ""] = offered
  return offered
    .map((version) => ({ version, isOld: isMajorStep(ecosystem, version, newest), risk: riskOf(findingsOf(version)) }))
    .sort((a, b) => Number(a.isOld) - Number(b.isOld) || byRisk(a.risk, b.risk))
    .map(({ version }) => version)
}

/** Only known facts count against a version. What is unknown is told with the suggestion, as its gaps. */
const objectionTo = ({ facts, decision, registry: { standing } }: Judged): string | undefined => {
  const { action, decidedBy } = decision.onKnownFacts ?? decision
  if (refuses(action)) return decidedBy.reason
  if (isSuspected(facts)) return "It may be malware"
  return standing === "unknown_package" || standing === "unknown_version" ? "The registry does not list it" : undefined
}

/** Like a look, it leaves no trace. */
export const suggestVersion = useCase({
  name: "suggestVersion",
  summary: "Choose the version of a package to add, or to move to",
  policy: evaluatePackages.policy,
  input: Schema.Struct({
    package: FilledText(maxPurlLength),
    ecosystem: Schema.optionalKey(PackageInput.fields.ecosystem),
    version: Schema.optionalKey(PackageInput.fields.version),
  }),
  output: Schema.Struct({
    ...identityFields,
    ...open({
      /** Without a registry's list, only the versions that advisories name are known. */
      known_from: Schema.Literals(["registry", "advisories"]),
      /** The registry says that it has no such package. */
      unknown_package: Schema.Boolean,
      /** Null when no known version can be used. */
      suggested: Schema.NullOr(EvaluationResult),
      /** The versions that were tried first, and why each cannot be used. */
      passed_over: Schema.Array(OpenStruct({ version: Schema.String, reason: Schema.String })),
      sample_data: Schema.Boolean,
    }),
  }),
  run: Effect.fnUntraced(function* (input, call) {
    const caller = yield* inTenant(call.caller)
    const { package_name, ecosystem, version } = yield* resolveSubject({
      package_name: input.package,
      ecosystem: input.ecosystem ?? null,
      version: input.version || null,
      target_kind: "package",
    })
    if (ecosystem === null) return yield* invalidField("ecosystem", "Expected an ecosystem, or a package URL")
    yield* chargeCall({ ...call, caller })
    const request = { ecosystem, name: package_name, version: version ?? "" }
    const { identity, examined, coverage } = yield* examine(request, caller, (part) =>
      part === "name" ? "package" : part,
    )
    const requester = { member: yield* memberOf(caller) }
    const judgeVersion = (version: string) => judge(requester, [{ ...request, version }])

    // Whoever names the version in use wants the least change: none, or the step that Glacis advises everywhere.
    const inUse = version === null ? undefined : yield* judgeVersion(version)
    const nearest = inUse?.judged.map((item) => inUse.recommend(item).recommended_version || request.version) ?? []
    const passed_over: Array<{ version: string; reason: string }> = []
    let suggested: EvaluationResult | null = null
    const candidates = [...new Set([...nearest, ...candidatesOf(identity.ecosystem, examined)])]
    for (const candidate of candidates.slice(0, mostTried)) {
      const judgement = yield* judgeVersion(candidate)
      const [reason] = judgement.judged.map(objectionTo)
      if (reason === undefined) {
        suggested = toEvaluation(judgement, caller).results[0] ?? null
        break
      }
      passed_over.push({ version: candidate, reason })
    }
    return {
      ...identity,
      known_from: examined.registry.listing === undefined ? ("advisories" as const) : ("registry" as const),
      unknown_package: examined.registry.standing === "unknown_package",
      suggested,
      passed_over,
      sample_data: coverage.sample,
    }
  }),
})

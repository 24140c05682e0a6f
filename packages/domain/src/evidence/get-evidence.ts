import { Clock, Effect, Option, Result, Schema } from "effect"
import { type Exploitation, findExploitation } from "../intel/exploitation/exploitation.ts"
import { bestGrant } from "../kernel/access/bundle.ts"
import { organizationIdOf } from "../kernel/access/caller.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { TooLarge } from "../kernel/errors.ts"
import { Optional, plural } from "../kernel/text.ts"
import { type Ecosystem, findEcosystem, type PackageRef } from "../packages/ecosystem.ts"
import { packageOfPurl, parsePurl } from "../packages/purl.ts"
import { RegistryUrl } from "../packages/registry/registry.ts"
import { type Examined, gatherFacts } from "../policy/facts/gather-facts.ts"
import { earliest } from "../policy/facts/malware-history.ts"
import { seesSuspects } from "../policy/facts/malware-view.ts"
import { recommenderFor } from "../policy/judge.ts"
import { advisorySource, dataDateOf } from "../sync/coverage.ts"
import { CoverageLookup } from "../sync/coverage-lookup.ts"
import { assembleEvidence, type Submission, vulnerabilityIdsOf } from "./assemble.ts"
import {
  LibraryEvidence,
  maxEntriesPerReply,
  maxEvidencePurlLength,
  maxPurlsPerRequest,
  maxVulnerabilities,
  ruleVersion,
} from "./evidence.ts"

interface LookedUp {
  readonly examined: ReadonlyMap<PackageRef, Examined>
  readonly exploitation: ReadonlyMap<string, Exploitation>
}

const nothing: LookedUp = { examined: new Map(), exploitation: new Map() }

/**
 * When a store fails, the purls are reported as unresolved. When no data is loaded at all (an error without a cause),
 * the call fails.
 */
const lookUp = Effect.fnUntraced(
  function* (requests: ReadonlyArray<PackageRef>, now: number, orgId: string | undefined) {
    const { examined } = yield* gatherFacts(requests, now, orgId)
    const ids = examined.flatMap((one) => vulnerabilityIdsOf(one).slice(0, maxVulnerabilities))
    if (ids.length > maxEntriesPerReply) {
      const limit = plural(maxEntriesPerReply, "vulnerability", "vulnerabilities")
      return yield* new TooLarge({ detail: `These purls have more than ${limit} in all. Send fewer at a time.` })
    }
    const exploitation = yield* findExploitation([...new Set(ids)])
    return {
      examined: new Map(examined.map((one) => [one.request, one])),
      exploitation: new Map(exploitation.map((one) => [one.evidence.cveId, one])),
    } satisfies LookedUp
  },
  Effect.catchIf(
    ({ cause }) => cause !== undefined,
    ({ cause }) => Effect.as(Effect.logError("The lookup for CRA evidence failed", cause), nothing),
  ),
)

const Purl = Schema.String.check(Schema.isMaxLength(maxEvidencePurlLength))

/** CRA evidence for up to 500 purls: their vulnerabilities, whether those are exploited, and a safe upgrade. */
export const getLibraryEvidence = useCase({
  name: "getLibraryEvidence",
  summary: "Give CRA evidence for up to 500 components: vulnerabilities, their exploitation, and a safe upgrade",
  policy: {
    flags: ["enable_cra_intel_surface"],
    accepts: ["session", "fetch"],
    minTier: "pro",
    usage: ["batch_lookups"],
  },
  input: Schema.Struct({
    purls: Schema.Array(Purl).check(Schema.isMinLength(1), Schema.isMaxLength(maxPurlsPerRequest)),
    registries: Optional(
      Schema.Array(Schema.Struct({ purl: Purl, registry: RegistryUrl })).check(Schema.isMaxLength(maxPurlsPerRequest)),
    ),
  }),
  output: LibraryEvidence,
  run: Effect.fnUntraced(function* ({ purls, registries }, { caller, flags }) {
    const now = yield* Clock.currentTimeMillis
    const registryOf = new Map(registries?.map(({ purl, registry }) => [purl, registry]))
    const parsed = purls.map((purl) => ({
      purl,
      request: Result.getOrUndefined(
        Result.map(parsePurl(purl), (parts) => ({ ...packageOfPurl(parts), registry: registryOf.get(purl) })),
      ),
    }))
    const requests = parsed.flatMap(({ request }) => request ?? [])
    const { examined, exploitation } = yield* lookUp(requests, now, organizationIdOf(caller))
    const submissions = parsed.map(
      ({ purl, request }): Submission => ({
        purl,
        found: request === undefined ? "malformed_purl" : (examined.get(request) ?? "resolution_error"),
      }),
    )

    const coverageLookup = yield* CoverageLookup
    const coverage = yield* coverageLookup.coverage
    const advisoryDateOf = (ecosystem: Ecosystem): string | null => dataDateOf(coverage, advisorySource(ecosystem))
    const ecosystems = new Set(requests.flatMap(({ ecosystem }) => findEcosystem(ecosystem) ?? []))
    return {
      rule_version: ruleVersion,
      as_of: {
        kev: dataDateOf(coverage, "kev"),
        shadowserver: dataDateOf(coverage, "sightings"),
        library_intel: earliest([...ecosystems].map(advisoryDateOf)),
      },
      ...assembleEvidence(submissions, {
        exploitationOf: (id) => Option.getOrThrow(Option.fromUndefinedOr(exploitation.get(id))),
        dataDateOf: advisoryDateOf,
        licensed: bestGrant(caller.member?.bundles ?? [], flags, now) !== undefined,
        seesSuspects: seesSuspects(caller),
        recommend: yield* recommenderFor(caller),
      }),
      sample_data: coverage.sample,
    }
  }),
})

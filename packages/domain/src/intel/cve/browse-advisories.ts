import { Effect, Option, Schema } from "effect"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { NotFound, Unavailable } from "../../kernel/errors.ts"
import { pageFields } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText } from "../../kernel/text.ts"
import type { PackageAdvisory } from "../../packages/advisories/advisory.ts"
import { AdvisoryLookup } from "../../packages/advisories/advisory-lookup.ts"
import { AdvisoryStore } from "../../packages/advisories/advisory-store.ts"
import { affectedVersionsOf } from "../../packages/advisories/affected-versions.ts"
import { PackageDirectory } from "../../packages/advisories/directory.ts"
import { Severity } from "../../packages/advisories/severity.ts"
import { Ecosystem, normaliseName, type PackageKey } from "../../packages/ecosystem.ts"
import { coversEcosystem } from "../../sync/coverage.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { CveIdInput, canonicalCveId } from "./cve-id.ts"

const Strings = Schema.Array(Schema.String)

const forBrowsers: Policy = { accepts: ["session"], minTier: "registered" }

/** The ecosystems that are not synced, for which an empty answer proves nothing. */
const notSynced = Effect.gen(function* () {
  const advisoryLookup = yield* AdvisoryLookup
  if (yield* advisoryLookup.isEmpty) {
    return yield* new Unavailable({ detail: "No package data is loaded yet. Run `glacis sync`." })
  }
  const coverageLookup = yield* CoverageLookup
  const coverage = yield* coverageLookup.coverage
  return Ecosystem.literals.filter((ecosystem) => coverage.sample || !coversEcosystem(coverage, ecosystem))
})

/** People know these by the end of their name: `log4j-core`, not its group. */
const namespaced: ReadonlySet<Ecosystem> = new Set(["Go", "Maven", "Packagist", "SwiftURL"])

export const searchPackages = useCase({
  name: "searchPackages",
  summary: "Find up to 12 packages that advisories name",
  policy: { accepts: ["session"] },
  input: Schema.Struct({ q: FilledText(500) }),
  output: OpenStruct({
    items: Schema.Array(
      OpenStruct({ ecosystem: Ecosystem, name: Schema.String, advisories: Schema.Int, malware: Schema.Boolean }),
    ),
    not_synced: Schema.Array(Ecosystem),
  }),
  run: Effect.fnUntraced(function* ({ q }) {
    const packageDirectory = yield* PackageDirectory
    const not_synced = yield* notSynced
    const queries = Ecosystem.literals.flatMap((ecosystem) => {
      const spellings = new Set([q, q.toLowerCase()].map((spelling) => normaliseName(ecosystem, spelling)))
      const anywhere = namespaced.has(ecosystem)
      return [...spellings].slice(0, anywhere ? 1 : 2).map((name) => ({ ecosystem, name, anywhere }))
    })
    return { items: yield* packageDirectory.search(queries, 12), not_synced }
  }),
})

const AffectedPackage = OpenStruct({
  ecosystem: Ecosystem,
  name: Schema.String,
  advisory_ids: Strings,
  affected_versions: Strings,
  fixed_versions: Strings,
})

const toAffected = (
  { ecosystem, name }: PackageKey,
  advisories: ReadonlyArray<PackageAdvisory>,
): typeof AffectedPackage.Type => {
  const events = advisories.flatMap(({ ranges }) => ranges.flat())
  return {
    ecosystem,
    name,
    advisory_ids: advisories.map(({ id }) => id),
    affected_versions: affectedVersionsOf(ecosystem, advisories),
    fixed_versions: [...new Set(events.flatMap(([kind, version]) => (kind === "fixed" ? [version] : [])))],
  }
}

export const listPackagesOfCve = useCase({
  name: "listPackagesOfCve",
  summary: "List the packages that a CVE affects",
  policy: forBrowsers,
  input: Schema.Struct({ cve_id: CveIdInput, ...pageFields() }),
  output: OpenStruct({ items: Schema.Array(AffectedPackage), total: Schema.Int, not_synced: Schema.Array(Ecosystem) }),
  run: Effect.fnUntraced(function* ({ cve_id, ...page }) {
    const packageDirectory = yield* PackageDirectory
    const not_synced = yield* notSynced
    const { items, total } = yield* packageDirectory.ofCve(canonicalCveId(cve_id), page)
    return { items: items.map((item) => toAffected(item, item.advisories)), total, not_synced }
  }),
})

const decodeProse = Schema.decodeUnknownOption(
  Schema.Struct({
    details: Schema.optionalKey(Schema.String),
    references: Schema.optionalKey(Schema.NullOr(Schema.Array(Schema.Struct({ url: Schema.String })))),
  }),
)

/** GitHub writes all but its prefix in lower case, and the other databases use capitals. */
const canonicalAdvisoryId = (typed: string): string =>
  typed
    .trim()
    .toUpperCase()
    .replace(/(?<=^GHSA-).*/, (rest) => rest.toLowerCase())

export const getPackageAdvisory = useCase({
  name: "getPackageAdvisory",
  summary: "Show a package advisory, with its text in Markdown",
  policy: forBrowsers,
  input: Schema.Struct({ advisory_id: FilledText(200) }),
  output: OpenStruct({
    id: Schema.String,
    aliases: Strings,
    summary: Schema.String,
    published: Schema.NullOr(Schema.String),
    severity: Schema.NullOr(Severity),
    cvss: Schema.NullOr(Schema.Finite),
    malware: Schema.Boolean,
    details: Schema.String,
    references: Strings,
    packages: Schema.Array(AffectedPackage),
  }),
  run: Effect.fnUntraced(function* ({ advisory_id }) {
    const packageDirectory = yield* PackageDirectory
    const spellings = new Set([advisory_id, canonicalAdvisoryId(advisory_id)])
    const mentions = (yield* Effect.forEach(spellings, packageDirectory.ofAdvisory)).flat()
    const [first] = mentions
    if (first === undefined) {
      yield* notSynced
      return yield* new NotFound({ detail: `${advisory_id} was not found, or has been withdrawn` })
    }
    const advisoryStore = yield* AdvisoryStore
    // A malware report's own words may quote the attacker's addresses, which no public reply holds.
    const malware = mentions.some(({ advisory }) => advisory.malware)
    const [document] = malware ? [] : yield* advisoryStore.documents([first.advisory.id])
    const prose = Option.getOrUndefined(decodeProse(document))
    return {
      ...first.advisory,
      ...(malware && { summary: "Reported as malware" }),
      malware,
      details: prose?.details ?? "",
      references: [...new Set(prose?.references?.map(({ url }) => url))],
      packages: mentions.map((mention) => toAffected(mention, [mention.advisory])),
    }
  }),
})

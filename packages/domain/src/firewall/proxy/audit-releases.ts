import { Array as Arrays, Clock, Effect, Hash, Schema } from "effect"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Refused, Unavailable } from "../../kernel/errors.ts"
import { PublicUrl } from "../../kernel/public-url.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, Text } from "../../kernel/text.ts"
import { publicSummaryOf } from "../../packages/advisories/finding-text.ts"
import { conventions } from "../../packages/ecosystem.ts"
import { RegistryFacts } from "../../packages/registry/registry-facts.ts"
import { maxVersionLength } from "../../packages/versions/version.ts"
import { type Examined, gatherFacts } from "../../policy/facts/gather-facts.ts"
import { feedGapsOf } from "../../policy/gaps/feed-gaps.ts"
import { remedyOf } from "../../policy/gaps/gaps.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { proxyPolicy } from "./access.ts"

const NpmAdvisory = OpenStruct({
  name: Schema.String,
  id: Schema.Int,
  url: Schema.String,
  title: Schema.String,
  severity: Schema.Literals(["low", "moderate", "high", "critical"]),
  vulnerable_versions: Schema.String,
  cwe: Schema.Array(Schema.String),
  cvss: OpenStruct({ score: Schema.Finite, vectorString: Schema.Null }),
  /** Those of the audit that it applies to. */
  versions: Schema.Array(Schema.String),
  /** `<0.0.0` when one of them has no fix. */
  patched_versions: Schema.String,
  cves: Schema.Array(Schema.String),
  github_advisory_id: Schema.String,
})
export type NpmAdvisory = typeof NpmAdvisory.Type

const severities = { NONE: "low", LOW: "low", MEDIUM: "moderate", HIGH: "high", CRITICAL: "critical" } as const

interface Report extends Pick<NpmAdvisory, "name" | "url" | "title" | "severity"> {
  readonly score: number | null
  readonly spans: ReadonlyArray<string>
  readonly version: string
  readonly fix: string | null
  readonly ids: ReadonlyArray<string>
}

/** npm matches the ranges itself, and by rules of its own, so a version that only may be affected is spelt out. */
const reportsOn = ({ facts: { name, version, findings }, dossier, malware }: Examined, publicUrl: string) => {
  const reports = findings.map((finding): Report => {
    const spans = dossier === undefined ? [] : dossier.sourcesOf(finding).affectedVersions
    return {
      name,
      url: `https://osv.dev/vulnerability/${encodeURIComponent(finding.id)}`,
      title: publicSummaryOf(finding) || finding.id,
      severity: severities[finding.severity ?? "MEDIUM"],
      score: finding.cvss,
      spans: finding.undetermined ? [...spans, version] : spans,
      version,
      // Malware is removed, not upgraded by a tool.
      fix: finding.malware ? null : finding.fixedVersion,
      ids: [finding.id, ...finding.aliases],
    }
  })
  if (malware?.verdict !== "MALICIOUS" || malware.reports.length > 0) return reports
  const url = `${publicUrl}/packages/${encodeURIComponent(`pkg:npm/${name}`)}`
  const unrated = { score: null, fix: null, ids: [] }
  const decided: Report = { name, version, url, title: "Malware", severity: "critical", spans: [version], ...unrated }
  return [decided, ...reports]
}

const patchedVersions = (same: ReadonlyArray<Report>): string => {
  const { parse, compare } = conventions.npm.versions
  const fixes = same.flatMap(({ fix }) => fix ?? []).sort((a, b) => compare(parse(a), parse(b)))
  return fixes.length < same.length ? "<0.0.0" : `>=${fixes.at(-1)}`
}

const toAdvisory = (same: Arrays.NonEmptyReadonlyArray<Report>): NpmAdvisory => {
  const [{ name, url, title, severity, score, ids }] = same
  return {
    name,
    url,
    title,
    severity,
    // Tools expect a number, and keep it in their ignore lists.
    id: Hash.string(`${name} ${url}`) >>> 0,
    vulnerable_versions: [...new Set(same.flatMap(({ spans }) => spans))].join(" || "),
    cwe: [],
    cvss: { score: score ?? 0, vectorString: null },
    versions: [...new Set(same.map(({ version }) => version))],
    patched_versions: patchedVersions(same),
    cves: ids.filter((id) => id.startsWith("CVE-")),
    github_advisory_id: ids.find((id) => id.startsWith("GHSA-")) ?? "",
  }
}

/** pnpm sends such an audit for a lockfile of an older pnpm, which it does not read. */
const namesNothing =
  "Glacis cannot audit: the tool named no package. Use `glacis scan`, which reads the lockfile itself."

export const maxAuditedReleases = 50_000

export const auditReleases = useCase({
  name: "auditReleases",
  summary: "List the advisories of npm releases, as `npm audit` wants them",
  policy: proxyPolicy,
  input: Schema.Struct({
    releases: Schema.Array(Schema.Struct({ name: FilledText(512), version: Text(maxVersionLength) })).check(
      Schema.isMaxLength(maxAuditedReleases),
    ),
  }),
  output: OpenStruct({ advisories: Schema.Array(NpmAdvisory) }),
  run: Effect.fnUntraced(function* ({ releases }, { caller }) {
    const coverageLookup = yield* CoverageLookup
    const [{ orgId }, now, publicUrl] = [yield* memberOf(caller), yield* Clock.currentTimeMillis, yield* PublicUrl]
    // An audit has no way to say "unchecked": a short answer would read as "no more vulnerabilities than these".
    const gap = feedGapsOf(yield* coverageLookup.coverage, "npm", now).advisories
    if (gap) return yield* new Unavailable({ detail: `Glacis cannot audit: ${gap.reason}. ${remedyOf(gap)}` })
    if (releases.length === 0) return yield* new Refused({ detail: namesNothing })
    const reports: Array<Report> = []
    for (const batch of Arrays.chunksOf(releases, 500)) {
      const asked = batch.map((release) => ({ ...release, ecosystem: "npm" }))
      const { examined } = yield* gatherFacts(asked, now, orgId).pipe(
        Effect.provideService(RegistryFacts, { lookUp: () => Effect.succeed([]) }),
      )
      reports.push(...examined.flatMap((item) => reportsOn(item, publicUrl)))
    }
    return { advisories: Object.values(Arrays.groupBy(reports, ({ name, url }) => `${name} ${url}`)).map(toAdvisory) }
  }),
})

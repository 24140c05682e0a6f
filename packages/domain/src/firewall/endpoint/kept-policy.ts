import type { PackageAdvisory } from "../../packages/advisories/advisory.ts"
import { compileDossier } from "../../packages/advisories/assess.ts"
import { normaliseName } from "../../packages/ecosystem.ts"
import type { NameFacts } from "../../packages/registry/name-facts.ts"
import { refuses } from "../../policy/action.ts"
import type { AllowlistEntry } from "../../policy/cascade.ts"
import { compilePolicy, decide } from "../../policy/decide.ts"
import { toExamined } from "../../policy/facts/gather-facts.ts"
import type { Gap } from "../../policy/gaps/gaps.ts"
import { forInstall } from "../proxy/for-install.ts"
import {
  exceptionScope,
  type PackageVerdicts,
  toFileVerdict,
  toRegistryAnswer,
  type VerdictQuery,
} from "../proxy/verdicts.ts"
import type { getAgentPolicy } from "./agent.ts"
import type { MalwareReport } from "./malware-list.ts"

export type AgentPolicy = typeof getAgentPolicy.output.Type

const toEntry = (entry: AgentPolicy["entries"][number], index: number): AllowlistEntry => ({
  id: String(index),
  targetKind: entry.target_kind,
  ecosystem: entry.ecosystem,
  packageName: entry.package_name,
  version: entry.version,
  scope: entry.scope,
  scopeRef: entry.scope_ref,
  verdict: entry.verdict,
  overridable: entry.overridable,
  maliciousOverrideAck: entry.malicious_override_ack,
  expiresAt: entry.expires_at === null ? null : Date.parse(entry.expires_at),
})

const toAdvisory = ({ id, versions, ranges }: MalwareReport): PackageAdvisory => ({
  id,
  aliases: [],
  summary: "",
  published: null,
  cvss: null,
  severity: null,
  malware: true,
  versions: versions ?? [],
  ranges: ranges ?? (versions === undefined ? [[["introduced", "0"]]] : []),
})

/** What a device knows of a package without its server. */
export interface KeptFacts extends NameFacts {
  readonly reports: ReadonlyArray<MalwareReport>
  /** Says why the rest is unknown. */
  readonly caveat: string
}

/** No sync on the device would close it, so a verdict gives this gap in place of the one that was decided on. */
const serverAway: Gap = {
  code: "no_verdict",
  reason: "the server is out of reach, and this device cannot check for vulnerabilities without it",
}

const withoutAdvisories: ReadonlyArray<Gap> = [{ code: "not_synced", reason: serverAway.reason }]

/**
 * The one decision, on what a device has kept. It has no advisories but those of malware, which is a gap like an
 * ecosystem that was never synced: nothing passes, unless the user chose to fail open.
 */
export const keptVerdicts = ({ rules, entries }: AgentPolicy) => {
  const policy = compilePolicy(rules, entries.map(toEntry))
  const refsOf = (scope: string) => entries.flatMap((entry) => (entry.scope === scope && entry.scope_ref) || [])
  // The server sends only the entries that apply to this device.
  const cascade = { deviceId: refsOf("endpoint")[0] ?? "", teamIds: refsOf("team") }

  return (
    { ecosystem, name, offers, fail_open }: VerdictQuery,
    { reports, caveat, ...about }: KeptFacts,
    now: number,
  ): PackageVerdicts => {
    const dossier = compileDossier(ecosystem, reports.map(toAdvisory), new Map())
    const rulings = offers.flatMap((releaseFile) => {
      const { version } = releaseFile
      const subject = {
        request: { ecosystem, name, version },
        ecosystem,
        name: normaliseName(ecosystem, name),
        version,
      }
      const registry = toRegistryAnswer(releaseFile, about)
      const sources = {
        dossier,
        own: undefined,
        registry,
        cover: { unchecked: caveat, gaps: withoutAdvisories, exploitationKnown: false },
      }
      const { facts } = toExamined(subject, sources, now, undefined)
      const decision = forInstall(decide(policy, cascade, facts, now), fail_open)
      if (!refuses(decision.action)) return []
      const verdict = toFileVerdict(releaseFile, { facts, decision })
      return [verdict.gap?.code === "not_synced" ? { ...verdict, gap: serverAway } : verdict]
    })
    return { rulings, sample_data: false, caveat: fail_open ? caveat : null, exception_scope: exceptionScope(cascade) }
  }
}

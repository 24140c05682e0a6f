import type { MalwareStanding } from "../../intel/malware/malware-verdict.ts"
import type { Finding } from "../../packages/advisories/finding.ts"
import { isCveId } from "../../packages/advisories/finding.ts"

export const cveIdsOf = (findings: ReadonlyArray<Finding>): ReadonlyArray<string> => [
  ...new Set(findings.flatMap(({ id, aliases }) => [id, ...aliases]).filter(isCveId)),
]

/** The scan and the admin's decision behind a verdict, each with its time. */
export const ownSources = (standing: MalwareStanding | null): ReadonlyMap<string, number> => {
  const times = { scan: standing?.scan?.scannedAt, admin: standing?.decision?.decidedAt }
  return new Map(Object.entries(times).flatMap(([source, at]) => (at === undefined ? [] : [[source, Date.parse(at)]])))
}

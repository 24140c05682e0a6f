import { Effect, Schema, Stream } from "effect"
import type { Signal } from "../../../intel/malware/signals.ts"
import type { StoredMalwareScan } from "../../../intel/malware/verdict-store.ts"
import { sampleLabel } from "../../../kernel/text.ts"
import type { PackageAdvisory } from "../../../packages/advisories/advisory.ts"
import type { Campaign } from "../../../packages/advisories/campaign.ts"
import { exploitedSince } from "../../../packages/advisories/exploited.ts"
import { isCveId } from "../../../packages/advisories/finding.ts"
import { IndexSource } from "../../../policy/lookup-index/index-source.ts"
import type { IndexPart, IndexRecord, IndexValues } from "../../../policy/lookup-index/records.ts"

/**
 * The records of the lookup index, cut down to what a verdict shows a device of any tier. Its user can read every byte
 * of them, so what the projector would hide must not be sent at all.
 */

export const Records = Schema.Array(Schema.Tuple([Schema.String, Schema.NullOr(Schema.String)]))

const valuesOf = Effect.fnUntraced(function* <Part extends IndexPart>(part: Part, keys: ReadonlyArray<string>) {
  const indexSource = yield* IndexSource
  const records = yield* Stream.runCollect(indexSource.recordsOf(part, keys))
  return records.map(([key, json]): readonly [string, IndexValues[Part] | null] => [key, json && JSON.parse(json)])
})

/** A verdict tells only that there is one. */
const someCampaign: Campaign = { name: "", firstSeen: "", lastSeen: "", threatActor: null, tags: [] }

/** A malware report's summary may quote the attacker's addresses, and no verdict shows it. */
const reducedAdvisory = (advisory: PackageAdvisory): PackageAdvisory => {
  if (!advisory.malware) return advisory
  const { summary, trace } = advisory
  return {
    ...advisory,
    summary: summary.startsWith(sampleLabel) ? sampleLabel : "",
    ...(trace && { trace: { ...trace, campaign: trace.campaign && someCampaign } }),
  }
}

/** The packages' records, and the CVEs that they name. */
export const packageRecords = Effect.fnUntraced(function* (keys: ReadonlyArray<string>) {
  const values = yield* valuesOf("packages", keys)
  const ids = values.flatMap(([, advisories]) => advisories?.flatMap(({ id, aliases }) => [id, ...aliases]) ?? [])
  return {
    records: values.map(([key, all]): IndexRecord => [key, all && JSON.stringify(all.map(reducedAdvisory))]),
    cveIds: [...new Set(ids.filter(isCveId))],
  }
})

/** Since when a flaw is exploited counts for a verdict. Whether KEV or a honeypot said so does not. */
export const signalRecords = (cveIds: ReadonlyArray<string>) =>
  Effect.map(valuesOf("signals", cveIds), (values) =>
    values.map(([key, cve]): IndexRecord => {
      const reduced = cve && { ...cve, kevAddedOn: exploitedSince(cve), firstHoneypotOn: null }
      return [key, reduced && JSON.stringify(reduced)]
    }),
  )

const unplaced = (signal: Signal): Signal => ({ ...signal, file: null, line: null, at_install: false })

const reducedScan = ({ result, indicators, review, ...scan }: StoredMalwareScan): StoredMalwareScan => ({
  ...scan,
  scanId: "",
  review: review ? { ...review, reason: "" } : null,
  indicators: indicators.map(({ type, value }) => ({ type, value, file: "", line: 0, at_install: false })),
  result: {
    ...result,
    files_inspected: 0,
    signals: [...new Map(result.signals.map((signal) => [signal.id, unplaced(signal)])).values()],
    // The first signal of the first chain gives the verdict its threat type.
    chains: result.chains
      .slice(0, 1)
      .map(({ signals }) => ({ name: "", confidence: result.confidence, signals: signals.slice(0, 1).map(unplaced) })),
  },
})

/** Without other tenants' scans, or even the name of a package that has only those. */
export const verdictRecords = (keys: ReadonlyArray<string>, orgId: string) =>
  Effect.map(valuesOf("verdicts", keys), (values) =>
    values.flatMap(([key, own]): ReadonlyArray<IndexRecord> => {
      const scans = own?.scans.filter((scan) => scan.orgId === null || scan.orgId === orgId).map(reducedScan) ?? []
      const decisions = own?.decisions.map((decision) => ({ ...decision, reason: "" })) ?? []
      return scans.length + decisions.length === 0 ? [] : [[key, JSON.stringify({ scans, decisions })]]
    }),
  )

import { VerdictLookup } from "@glacis/domain/intel/malware/verdict-lookup"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { memoised } from "@glacis/domain/kernel/memoised"
import { AdvisoryLookup, type LookupKey } from "@glacis/domain/packages/advisories/advisory-lookup"
import { compileDossier, type PackageDossier } from "@glacis/domain/packages/advisories/assess"
import { type CveSignalInputs, type CveSignals, signalsOf } from "@glacis/domain/packages/advisories/cve-signals"
import { compilePolicy } from "@glacis/domain/policy/decide"
import { packageKey } from "@glacis/domain/policy/lookup-index/records"
import { PolicyLookup } from "@glacis/domain/policy/policy-lookup"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { coverageOf } from "@glacis/domain/sync/sync-store"
import { Context, Effect } from "effect"
import type { LookupIndex } from "../files/open-index.ts"

/** The index is damaged, so the same call may succeed without it. */
export class IndexUnreadable extends Unavailable {}

export const reading = <Value>(read: () => Value): Effect.Effect<Value, Unavailable> =>
  Effect.try({ try: read, catch: (cause) => new IndexUnreadable({ detail: "Cannot read the lookup index", cause }) })

const noSignals: CveSignalInputs = { cvss: null, epss: null, kevAddedOn: null, firstHoneypotOn: null }

const dossierIn = ({ get }: LookupIndex, key: LookupKey): PackageDossier | undefined => {
  const advisories = get("packages", packageKey(key))
  if (advisories === undefined || key.ecosystem === undefined) return undefined
  const signals = new Map<string, CveSignals>()
  for (const { id, aliases } of advisories) {
    for (const name of [id, ...aliases])
      if (name.startsWith("CVE-")) signals.set(name, signalsOf(get("signals", name) ?? noSignals))
  }
  return compileDossier(key.ecosystem, advisories, signals)
}

const rememberedDossiers = 50_000
const rememberedPolicies = 8

/** The ports that a verdict reads. `staleAfterDays` is the operator's limit on the age of data, if there is one. */
export const lookupsOver = (index: LookupIndex, staleAfterDays: number | undefined) => {
  const { sources, sample, isEmpty } = index.head
  const coverage = coverageOf(new Map(sources.map((state) => [state.name, state])), sample, staleAfterDays)
  const dossierOf = memoised(rememberedDossiers, (key: LookupKey) => dossierIn(index, key) ?? null, packageKey)
  const policyOf = memoised(rememberedPolicies, (orgId: string) => {
    const tenant = index.get("tenants", orgId)
    // Without rules, everything would be allowed.
    if (tenant === undefined) throw new Error(`it has no policy of the organisation ${orgId}`)
    return compilePolicy(tenant.rules, tenant.entries)
  })
  return Context.make(AdvisoryLookup, {
    dossiers: (keys) => reading(() => keys.map((key) => dossierOf(key) ?? undefined)),
    isEmpty: Effect.succeed(isEmpty),
  }).pipe(
    Context.add(CoverageLookup, { coverage: Effect.succeed(coverage) }),
    Context.add(PolicyLookup, { policy: (orgId) => reading(() => policyOf(orgId)) }),
    Context.add(VerdictLookup, {
      find: (keys) => reading(() => keys.map((key) => index.get("verdicts", packageKey(key)))),
    }),
  )
}

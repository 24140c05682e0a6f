import { Effect, Layer } from "effect"
import {
  AdvisoryLookup,
  ApprovalQueue,
  AuditSink,
  advisorySource,
  CoverageLookup,
  compileDossier,
  compilePolicy,
  type Evidence,
  ExploitationLookup,
  fixedFlags,
  Outbox,
  PolicyLookup,
  RegistryFacts,
  SeatLookup,
  signalsOf,
  starterRules,
  unmetered,
  VerdictLookup,
} from "glacis/domain"
import { cves, fetchedAt, npmAdvisories } from "./records.js"

const signals = new Map([...cves].map(([id, facts]) => [id, signalsOf(facts)]))
const dossiers = new Map([...npmAdvisories].map(([name, list]) => [name, compileDossier("npm", list, signals)]))

const advisories = Layer.succeed(AdvisoryLookup, {
  dossiers: (keys) =>
    Effect.succeed(keys.map(({ ecosystem, name }) => (ecosystem === "npm" ? dossiers.get(name) : undefined))),
  isEmpty: Effect.succeed(dossiers.size === 0),
})

// Only what is named here is vouched for. A package of any other ecosystem is reported as unchecked, never as clean.
const sources = [advisorySource("npm"), "kev"]
const coverage = Layer.succeed(CoverageLookup, {
  coverage: Effect.succeed({
    sample: false,
    syncedAt: new Map(sources.map((source) => [source, fetchedAt])),
    ageing: new Map(sources.map((source) => [source, { dataDate: fetchedAt }])),
  }),
})

const evidenceOf = (cveId: string): Evidence => {
  const { epss = null, kevAddedOn: addedOn = null } = cves.get(cveId) ?? {}
  const kev = addedOn === null ? null : { addedOn, name: cveId, vendor: "Acme", product: "", ransomware: false }
  return { cveId, epss, kev, honeypot: null, exploits: [], actors: [] }
}
const exploitation = Layer.succeed(ExploitationLookup, { evidenceFor: (ids) => Effect.succeed(ids.map(evidenceOf)) })

const rules = compilePolicy(
  starterRules.map((rule, index) => ({ ...rule, rule_id: `starter-${index}` })),
  [],
)
const policy = Layer.succeed(PolicyLookup, { policy: () => Effect.succeed(rules) })

const audit = Layer.succeed(AuditSink, {
  append: (entries) =>
    Effect.sync(() => {
      for (const { action, name, version } of entries) console.error(`audit: ${action} ${name}@${version}`)
    }),
})

// This host scans nothing itself, asks no registry, sells no seats and tells nobody. A held release stays held.
const unused = Layer.mergeAll(
  Layer.succeed(VerdictLookup, { find: (keys) => Effect.succeed(keys.map(() => undefined)) }),
  Layer.succeed(RegistryFacts, {
    lookUp: (queries) => Effect.succeed(queries.map(() => ({ standing: "unavailable", unasked: true }))),
  }),
  Layer.succeed(SeatLookup, {
    terms: () => Effect.succeed({ purchased_seats: 0, endpoint_topup: 0, suspended: false }),
  }),
  Layer.succeed(ApprovalQueue, { raise: () => Effect.succeed([]) }),
  Layer.succeed(Outbox, { enqueue: () => Effect.void, enqueueUntold: () => Effect.succeed([]) }),
)

export const ports = Layer.mergeAll(
  fixedFlags("recommended"),
  unmetered,
  advisories,
  coverage,
  exploitation,
  policy,
  audit,
  unused,
)

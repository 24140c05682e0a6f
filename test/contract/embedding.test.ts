import { pathToFileURL } from "node:url"
import { takeInventory } from "@glacis/adapters-formats/inventory/inventory"
import { readOnlyLayer } from "@glacis/adapters-sql/lookups"
import { AuditLog } from "@glacis/domain/firewall/audit/audit-log"
import { evaluatePackages } from "@glacis/domain/firewall/evaluate"
import { findExploitation } from "@glacis/domain/intel/exploitation/exploitation"
import { ExploitationLookup } from "@glacis/domain/intel/exploitation/exploitation-lookup"
import { VerdictLookup } from "@glacis/domain/intel/malware/verdict-lookup"
import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { compileDossier } from "@glacis/domain/packages/advisories/assess"
import { RegistryFacts } from "@glacis/domain/packages/registry/registry-facts"
import { gatherFacts } from "@glacis/domain/policy/facts/gather-facts"
import { call, scan, syncFrom } from "@glacis/library/entries/embed"
import { readSettings } from "@glacis/library/settings/settings"
import { databaseOf } from "@glacis/library/wiring/database"
import { hostLayer } from "@glacis/library/wiring/host"
import { Effect, Layer, ManagedRuntime, Option } from "effect"
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest"
import { blankDatabase, freshDatabase, scratchFolder } from "../support/database.ts"
import { currentFeeds } from "../support/records.ts"

const worker = pathToFileURL("dist/engine-worker.mjs")

let settings
let glacis
let feeds

beforeAll(async () => {
  settings = { ...(await freshDatabase()), HOME: scratchFolder({ ".npmrc": "@acme:registry=https://given.example/" }) }
  glacis = ManagedRuntime.make(hostLayer(settings, worker))
  feeds = scratchFolder(await currentFeeds())
  await glacis.runPromise(syncFrom(feeds))
})
afterAll(() => glacis.dispose())

const evil = { ecosystem: "npm", name: "evil", version: "1.0.1" }
const verdictOnEvil = Effect.map(call(evaluatePackages, { packages: [evil] }), ({ results }) => results[0].action)

const noRegistry = (asked = []) => ({
  lookUp: (queries) => {
    asked.push(...queries)
    return Effect.succeed(queries.map(() => ({ standing: "unavailable", unasked: true })))
  },
})

it("fails a sync from a folder without feeds", async () => {
  const error = await glacis.runPromise(Effect.flip(syncFrom(scratchFolder({ "notes.txt": "no feed" }))))
  expect(error.detail).toContain("holds no feed files")
})

it("scans with the registries that the given settings name, and not those of the process", async () => {
  vi.stubEnv("HOME", scratchFolder({ ".npmrc": "@acme:registry=https://process.example/" }))
  onTestFinished(() => vi.unstubAllEnvs())
  const lock = { lockfileVersion: 3, packages: { "node_modules/@acme/tool": { version: "1.0.0" } } }
  const file = { path: "package-lock.json", bytes: Buffer.from(JSON.stringify(lock)) }
  const asked = []
  await Effect.flatMap(
    takeInventory([file], () => Effect.undefined),
    scan,
  ).pipe(Effect.provideService(RegistryFacts, noRegistry(asked)), glacis.runPromise)
  expect([...new Set(asked.map(({ registry }) => new URL(registry).host))]).toEqual(["given.example"])
})

it("sends verdicts to a host's own audit log", async () => {
  const entries = []
  const append = (more) => Effect.sync(() => void entries.push(...more))
  await glacis.runPromise(Effect.provideService(verdictOnEvil, AuditLog, { append }))
  expect(entries).toMatchObject([{ name: "evil", action: "block" }])
})

it("syncs into a host's own advisory store and judges by it, though the same files were loaded before", async () => {
  const saved = new Map()
  const dossierOf = ({ ecosystem, name }) => {
    const named = [...saved.values()].flatMap(({ packages }) => packages).filter((one) => one.name === name)
    const advisories = named.map(({ advisory }) => advisory)
    return named.length === 0 ? undefined : compileDossier(ecosystem, advisories, new Map())
  }
  const ownStore = Layer.succeed(AdvisoryStore, {
    dossiers: (keys) => Effect.sync(() => keys.map(dossierOf)),
    isEmpty: Effect.sync(() => saved.size === 0),
    save: (advisories) => Effect.sync(() => advisories.map((advisory) => saved.set(advisory.id, advisory)).length),
    count: (ecosystem) =>
      Effect.sync(() => [...saved.values()].filter((one) => one.ecosystems.includes(ecosystem)).length),
  })
  const run = (effect) => glacis.runPromise(Effect.provide(effect, ownStore))

  expect((await run(Effect.flip(verdictOnEvil))).detail).toContain("No package data is loaded")
  // A record of its own does not give it the coverage of the database's store.
  saved.set("ACME-1", { id: "ACME-1", ecosystems: ["npm"], packages: [] })
  const { results } = await run(call(evaluatePackages, { packages: [evil] }))
  expect(results).toMatchObject([{ action: "warn", gaps: [{ code: "not_synced" }] }])
  expect((await run(syncFrom(feeds))).filter(({ error }) => error !== null)).toEqual([])
  expect([...saved.keys()]).toContain("MAL-2025-1")
  expect((await run(call(evaluatePackages, { packages: [evil] }))).results).toMatchObject([
    { action: "block", gaps: [] },
  ])
})

it.each([
  ["AdvisoryLookup", AdvisoryLookup, { dossiers: () => Effect.succeed([]), isEmpty: Effect.succeed(false) }],
  ["VerdictLookup", VerdictLookup, { find: () => Effect.succeed([]) }],
])("gives no verdict when a host's %s leaves a key out", async (name, port, service) => {
  const error = await glacis.runPromise(Effect.flip(Effect.provideService(verdictOnEvil, port, service)))
  expect(error).toMatchObject({ code: "unavailable", detail: expect.stringContaining(`${name} must give one answer`) })
})

it("judges no exploitation when a host's lookup leaves a CVE out", async () => {
  const service = { evidenceFor: () => Effect.succeed([]) }
  const found = Effect.provideService(findExploitation(["CVE-2024-0001"]), ExploitationLookup, service)
  expect((await glacis.runPromise(Effect.flip(found))).detail).toContain("It gave 0 for 1")
})

const factsThroughLookups = (environment) =>
  Effect.flatMap(readSettings(environment, { dataDir: Option.none(), preset: Option.none() }), (read) =>
    gatherFacts([evil, { ecosystem: "npm", name: "exploited", version: "1.0.0" }], Date.now()).pipe(
      Effect.provide(readOnlyLayer(databaseOf(read, worker))),
      Effect.provideService(RegistryFacts, noRegistry()),
    ),
  )

it("gathers a verdict's facts through the lookups alone", async () => {
  const { examined } = await Effect.runPromise(factsThroughLookups(settings))
  expect(examined.map(({ facts }) => facts.findings)).toMatchObject([[{ malware: true }], [{ exploited: true }]])
})

it("refuses to read a database that is not migrated", async () => {
  const error = await Effect.runPromise(Effect.flip(factsThroughLookups(await blankDatabase())))
  expect(error.detail).toContain("lacks migration")
})

import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { readChecked, writeChecked } from "@glacis/adapters-index/files/checked-file"
import { readOsvRecord } from "@glacis/adapters-upstream/packages/osv-record"
import { OrganizationStore } from "@glacis/domain/identity/organizations/organization-store"
import { CampaignStore } from "@glacis/domain/intel/malware/campaign-store"
import { VerdictStore } from "@glacis/domain/intel/malware/verdict-store"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { ListingStore, Registries } from "@glacis/domain/packages/registry/registry"
import fc from "fast-check"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { embeddedDatabase } from "../support/database.ts"
import { sighting } from "../support/exploitation.ts"
import { firewallCalls } from "../support/firewall.ts"
import { indexOf } from "../support/lookup-index.ts"
import { epssFile, kevCatalogue, nvdPage, nvdRecord, osvRecord, standardFeeds } from "../support/records.ts"
import { draw } from "./support/mutate.ts"

const names = ["evil", "risky", "constructor", "@acme/é"]
const versions = ["1.0.0", "1.0.1", "2.0.0"]
const cveIds = ["CVE-2024-0001", "CVE-2024-0002", "CVE-2024-0003"]
const packages = [
  ...["npm", "PyPI", "Go"].flatMap((ecosystem) =>
    names.flatMap((name) => versions.map((version) => ({ ecosystem, name, version }))),
  ),
  ...cveIds.map((_, place) => ({ ecosystem: "npm", name: `lasting-${place}`, version: "1.0.0" })),
]
const day = 86_400_000

let app, index, call, otherOrg

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
  // No write touches these, so only a CVE's own change can renew its signals.
  const lasting = cveIds.map((id, place) =>
    osvRecord(`GHSA-lasting-${place}`, "npm", `lasting-${place}`, { aliases: [id] }),
  )
  const files = lasting.map((record) => [`osv/npm/${record.id}.json`, JSON.stringify(record)])
  await app.load({ ...(await standardFeeds()), ...Object.fromEntries(files) })
  ;({ call } = firewallCalls(app))
  index = await indexOf(app)
})
afterAll(() => app.stop())

const [name, version, cveId] = [names, versions, cveIds].map((values) => fc.constantFrom(...values))
const advisoryId = fc.constantFrom("GHSA-1", "GHSA-2", "MAL-2025-1", "MAL-2025-2", "GHSA-risky")
const use = (port, work) => app.run(port.use(work))
const now = () => new Date().toISOString()
const admin = (route, body) => call(route, app.admin, body)

/** Every kind of write that can change a verdict, with what it is drawn from. */
const writes = {
  "save an advisory": [
    fc.tuple(advisoryId, fc.constantFrom("npm", "PyPI"), name, version, fc.subarray(cveIds), fc.nat(5)),
    ([id, ecosystem, named, fixed, aliases, luck]) => {
      const fields = { fixed, aliases, modified: now(), ...(luck === 0 && { withdrawn: now() }) }
      return use(AdvisoryStore, (store) => store.save([readOsvRecord(osvRecord(id, ecosystem, named, fields))]))
    },
  ],
  "remove an advisory": [advisoryId, (id) => use(AdvisoryStore, (store) => store.remove("npm", [id]))],
  "sync KEV": [
    fc.subarray(cveIds),
    (ids) => app.load({ "kev/kev.json": kevCatalogue([...ids, "CVE-2020-1111"], now()) }),
  ],
  "sync EPSS": [
    fc.tuple(cveId, fc.nat(9)),
    ([id, score]) => app.load({ "epss/epss_scores-2025-06-01.csv.gz": epssFile({ [id]: score / 10 }) }),
  ],
  "sync NVD": [
    fc.tuple(cveId, fc.nat(10)),
    ([id, score]) => app.load({ "nvd/page.json": nvdPage([nvdRecord(id, { score, lastModified: now() })]) }),
  ],
  "sync a sighting": [
    cveId,
    (id) => app.load({ "sightings/one.json": JSON.stringify([sighting(id, "2025-04-28", true)]) }),
  ],
  "trace a report": [
    fc.tuple(name, fc.array(fc.constantFrom("a.example", "b.example"))),
    ([named, values]) => {
      const indicators = values.map((value) => ({ type: "domain", value }))
      const trace = { ecosystem: "npm", name: named, advisoryId: "MAL-2025-1", campaign: null, indicators }
      return use(CampaignStore, (store) => store.replace([trace]))
    },
  ],
  "decide on malware": [
    fc.tuple(name, version, fc.constantFrom("MALICIOUS", "CLEAN", undefined)),
    ([named, itsVersion, verdict]) => {
      const release = { ecosystem: "npm", name: named, version: itsVersion }
      const decision = { ...release, verdict, reason: "seen", knownReports: ["MAL-2025-1"], decidedAt: now() }
      return use(VerdictStore, (store) => (verdict ? store.saveDecision(decision) : store.removeDecision(release)))
    },
  ],
  "scan a release": [
    fc.tuple(name, version, fc.boolean()),
    ([named, itsVersion, isPrivate]) => {
      const result = {
        verdict: "SUSPECT",
        confidence: 0.7,
        files_inspected: 1,
        signals: [],
        mitre_techniques: [],
        chains: [],
        iocs: {},
      }
      const scan = { ecosystem: "npm", name: named, version: itsVersion, result, scannedAt: now() }
      const indicators = [{ type: "domain", value: "a.example", file: "a.js", line: 1, at_install: true }]
      const owner = { scanId: crypto.randomUUID(), orgId: isPrivate ? app.orgId : null }
      return use(VerdictStore, (store) => store.saveScan({ ...scan, ...owner, indicators }))
    },
  ],
  "fetch a listing": [
    fc.tuple(name, fc.subarray(versions), fc.nat(100), fc.boolean()),
    async ([named, listed, hoursOld, hasInstallScript]) => {
      const key = { ecosystem: "npm", name: named }
      const registry = (await app.run(Registries)).homeOf(key).url
      const publishedAt = Date.now() - hoursOld * 3_600_000
      const releases = listed.map((each) => ({ version: each, publishedAt, license: "MIT", hasInstallScript }))
      const stored = { listing: listed.length > 0 ? { releases, tags: {} } : null, fetchedAt: Date.now() }
      return use(ListingStore, (store) => store.save({ ...key, registry }, stored))
    },
  ],
  "add a rule": [
    fc.tuple(
      fc.constantFrom("block", "warn"),
      fc.constantFrom({ min_epss: 0.5 }, { has_install_script: true }, { name_patterns: ["r*"] }),
    ),
    ([action, conditions]) => admin("POST rules", { name: crypto.randomUUID(), action, conditions }),
  ],
  "remove a rule": [
    fc.nat(),
    async (place) => {
      const { items } = (await admin("GET rules")).body
      if (items.length > 3) await admin(`DELETE rules/${items[place % items.length].rule_id}`)
    },
  ],
  "add an entry": [
    fc.tuple(name, version, fc.constantFrom("allow", "block")),
    ([package_name, itsVersion, verdict]) => {
      const expires_at = new Date(Date.now() + 2 * day).toISOString()
      return admin("POST allowlist", {
        ecosystem: "npm",
        package_name,
        version: itsVersion,
        verdict,
        scope: "org",
        expires_at,
      })
    },
  ],
  "remove an entry": [
    fc.constant(undefined),
    async () => {
      const [entry] = (await admin("GET allowlist")).body.items
      if (entry) await admin(`DELETE allowlist/${entry.entry_id}`)
    },
  ],
  "switch the firewall": [
    fc.constantFrom(false, null, null, null, null),
    (enabled) => use(FlagStore, (store) => store.store("enable_supply_chain_firewall", enabled)),
  ],
  "add or remove an organisation": [
    fc.constant(undefined),
    async () => {
      otherOrg = await use(OrganizationStore, (store) =>
        otherOrg ? store.remove(otherOrg) : store.create("other", "pro"),
      )
      if (otherOrg === true) otherOrg = undefined
    },
  ],
}

it("gives the database's verdicts after any writes, or none", async () => {
  const step = fc.oneof(...Object.entries(writes).map(([kind, [input]]) => fc.tuple(fc.constant(kind), input)))
  const [seen, done] = [new Set(), []]
  for (const [[kind, input], luck] of draw(fc.tuple(step, fc.nat(5)), 120)) {
    await writes[kind][1](input)
    done.push(kind)
    // Later, entries have expired, releases have aged and the feeds are stale.
    const asked = { at: Date.now() + [0, 0, 0, 3, 3, 10][luck] * day, org: otherOrg && luck % 2 ? "other" : undefined }
    const expected = await index.fromDatabase({ packages }, asked)
    expect(["declined", expected], done.join()).toContainEqual(await index.fromIndex({ packages }, asked))
    // Otherwise the next refresh has several writes to catch up with.
    if (luck === 0) continue
    await index.refresh()
    expect(await index.fromIndex({ packages }, asked), done.join()).toEqual(expected)
    for (const { action } of expected.verdicts ?? []) seen.add(action)
  }
  expect(seen).toEqual(new Set(["allow", "warn", "require_approval", "block"]))
})

it("holds no indicator's value", async () => {
  await writes["save an advisory"][1](["MAL-2025-1", "npm", "evil", "2.0.0", [], 1])
  await writes["trace a report"][1](["evil", ["a.example"]])
  await writes["scan a release"][1](["evil", "1.0.0", false])
  await index.refresh()
  const text = index
    .files("index")
    .map((file) => readFileSync(join(app.environment.GLACIS_DATA_DIR, "index", file)))
    .join()
  expect(text).toContain('"type":"domain"')
  expect(text).not.toContain("a.example")
})

/** Rewrites the manifest beside a file, with a checksum that holds and without the advisories. */
const restamp = (file, change) => {
  const path = join(dirname(file), "manifest")
  const manifest = readChecked(path)
  writeChecked(path, change({ ...manifest, parts: { ...manifest.parts, packages: [] } }))
}

it("gives the same verdicts or none, whatever happens to its files, and is then rebuilt", async () => {
  await writes["switch the firewall"][1](null)
  const asked = { at: Date.now() }
  const expected = await index.fromDatabase({ packages }, asked)
  const harms = {
    flip: (path, bytes, at) => writeFileSync(path, bytes.with(at, bytes[at] ^ (1 << (at % 8)))),
    zero: (path, bytes, at) => writeFileSync(path, bytes.fill(0, at, Math.min(bytes.length, at + 64))),
    cut: (path, _, at) => truncateSync(path, at),
    grow: (path, bytes, at) => writeFileSync(path, Buffer.concat([bytes, bytes.subarray(at)])),
    remove: (path) => rmSync(path),
    "other format": (path) => restamp(path, (manifest) => ({ ...manifest, format: 0 })),
    "other release": (path) =>
      restamp(path, (manifest) => ({ ...manifest, stamp: { ...manifest.stamp, edition: "0" } })),
  }
  let declined = 0
  for (const [harm, file, place] of draw(fc.tuple(fc.constantFrom(...Object.keys(harms)), fc.nat(), fc.nat()), 100)) {
    await index.refresh()
    const files = index.files("index")
    const path = join(app.environment.GLACIS_DATA_DIR, "index", files[file % files.length])
    const whole = readFileSync(path)
    harms[harm](path, Buffer.from(whole), place % whole.length)
    const answer = await index.fromIndex({ packages }, asked)
    expect(["declined", expected], `${harm} ${path}`).toContainEqual(answer)
    if (answer !== "declined") writeFileSync(path, whole)
    else declined++
    await index.refresh()
    expect(await index.fromIndex({ packages }, asked), `after ${harm} ${path}`).toEqual(expected)
  }
  expect(declined).toBeGreaterThan(50)
})

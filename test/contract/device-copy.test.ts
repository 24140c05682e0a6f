import { randomUUID } from "node:crypto"
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { remoteBackend } from "@glacis/cli/backend/remote-backend"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { evaluateProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { resultsIn } from "@glacis/domain/firewall/verdicts/verdict-table"
import { concludeScan } from "@glacis/domain/intel/malware/scan-result"
import { signalAt } from "@glacis/domain/intel/malware/signals"
import { VerdictStore } from "@glacis/domain/intel/malware/verdict-store"
import { stoppedAt } from "@glacis/domain/kernel/stopped-clock"
import { catchUp } from "@glacis/library/firewall/device/catch-up"
import { deviceBackend } from "@glacis/library/firewall/device/device-backend"
import { deviceFolders, hasCopy } from "@glacis/library/firewall/device/kept-copy"
import { readSettings } from "@glacis/library/settings/settings"
import { Clock, Effect, Option } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { scratchFolder } from "../support/database.ts"
import { firewallCalls, packagesOf } from "../support/firewall.ts"
import { publishNpm } from "../support/harmless-packages.ts"
import { kevCatalogue, osvRecord, standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let calls
let upstream
let acme
let admin
let device

const scanned = (name, orgId) => {
  const place = { file: "hidden-file.js", line: 3, at_install: true }
  const inspection = {
    files: 1,
    signals: [signalAt("exfiltration.drop_site", place.file, place.line, true)],
    indicators: [{ ...place, type: "domain", value: "hidden-drop.example" }],
  }
  const release = { ecosystem: "npm", name, version: "1.0.0", orgId }
  const scan = { ...release, scanId: randomUUID(), scannedAt: new Date().toISOString() }
  return app.run(VerdictStore.use((store) => store.saveScan({ ...scan, ...concludeScan(inspection, {}, new Set()) })))
}

const loadRecord = (record) => app.load({ [`osv/npm/${record.id}.json`]: JSON.stringify(record) })

/** A machine that has downloaded its copy. `away` stands for the network of a hotel, which answers for any server. */
const enroll = async () => {
  const { api_key: agentKey, device_id } = await calls.enroll(await admin.key("firewall"))
  const dataDir = scratchFolder()
  const folders = deviceFolders(dataDir, agentKey)
  const serverAt = (url) => remoteBackend(url, [{ kind: "agent", secret: agentKey }])
  const command = (url, useCase, input, { variables = { GLACIS_NPM_UPSTREAM: upstream.url }, daysLater = 0 } = {}) =>
    Effect.gen(function* () {
      const environment = { HOME: dataDir, GLACIS_OFFLINE: "true", ...variables }
      const settings = yield* readSettings(environment, { dataDir: Option.some(dataDir), preset: Option.none() })
      const backend = yield* deviceBackend(settings, {
        server: serverAt(url),
        url,
        agentKey,
        notify: () => Effect.void,
      })
      const later = yield* Clock.clockWith((clock) => Effect.succeed(stoppedAt(clock, Date.now() + daysLater * 864e5)))
      const call = backend.call(useCase, input)
      return yield* daysLater === 0 ? call : Effect.provideService(call, Clock.Clock, later)
    }).pipe(Effect.scoped, Effect.runPromise)
  const judge = (url) => async (releases, options) => {
    const input = { ...packagesOf(...releases), look: options?.enforce !== true }
    return resultsIn(await command(url, evaluateProject, input, options), input.packages)
  }
  const renew = () => Effect.runPromise(catchUp(serverAt(app.url), folders, { mayDownload: true }))
  await renew()
  return { id: device_id, folders, renew, command, online: judge(app.url), away: judge(upstream.url) }
}

const filesOf = (folder) => readdirSync(folder).map((name) => join(folder, name))
const actions = (results) => results.map(({ action }) => action)

beforeAll(async () => {
  upstream = await startUpstream()
  for (const name of ["evil", "exploited", "risky", "fine", "loud", "suspect", "ours", "theirs", "later", "unwanted"])
    await publishNpm(upstream, name, { "1.0.0": {}, "1.0.1": {} })
  await publishNpm(upstream, "young", { "1.0.0": { hoursOld: 1 } })
  app = await startApp({ GLACIS_NPM_UPSTREAM: upstream.url, GLACIS_PRIVATE_PACKAGES: "@hidden-corp/*" })
  calls = firewallCalls(app)
  await app.load(await standardFeeds())
  const database_specific = { iocs: { domains: ["hidden-c2.example"] } }
  await loadRecord(osvRecord("MAL-7", "npm", "loud", { summary: "Calls hidden-c2.example", database_specific }))
  acme = await tenant(app)
  admin = await acme.user({ role: "tenant_admin" })
  const other = await tenant(app, { name: "hidden-tenant" })
  const otherAdmin = await other.user({ role: "tenant_admin" })
  const entry = { ecosystem: "npm", verdict: "block", scope: "org" }
  await calls.ok("POST allowlist", otherAdmin.session, { ...entry, package_name: "hidden-block" })
  await calls.ok("POST check", otherAdmin.session, packagesOf("npm hidden-evaluated 1.0.0"))
  await calls.ok("POST allowlist", admin.session, {
    ...entry,
    package_name: "hidden-own",
    scope: "user",
    scope_ref: admin.id,
  })
  await calls.ok("POST allowlist", admin.session, {
    ...entry,
    package_name: "risky",
    version: "1.0.1",
    verdict: "allow",
  })
  const notifications = ["https://hooks.example/hidden-token"]
  const conditions = { name_patterns: ["unwanted"] }
  await calls.ok("POST rules", admin.session, { name: "Unwanted", action: "block", conditions, notifications })
  await scanned("suspect", null)
  await scanned("ours", acme.id)
  await scanned("theirs", other.id)
  device = await enroll()
  await scanned("hidden-private", other.id)
  await device.renew()
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

it("gives the server's verdicts without it", async () => {
  const expected = {
    "npm evil 1.0.1": "block",
    "npm evil 1.0.0": "allow",
    "npm exploited 1.0.0": "require_approval",
    "npm risky 1.0.0": "warn",
    "npm risky 1.0.1": "allow",
    "npm young 1.0.0": "require_approval",
    "npm loud 1.0.0": "block",
    "npm suspect 1.0.0": "require_approval",
    "npm ours 1.0.0": "require_approval",
    "npm theirs 1.0.0": "allow",
    "npm unwanted 1.0.0": "block",
    "npm @hidden-corp/tool 1.0.0": "allow",
    "cargo never-synced 1.0.0": "warn",
  }
  const comparable = ({ notifications, package_age_hours, ...result }) => result
  const [online, away] = [await device.online(Object.keys(expected)), await device.away(Object.keys(expected))]
  expect(actions(away)).toEqual(Object.values(expected))
  expect(away.map(comparable)).toEqual(online.map(comparable))
  expect(upstream.requests.filter(({ path }) => path.includes("hidden-corp"))).toEqual([])
})

it("holds no target, no indicator, nothing above a verdict's tier, and nothing of another tenant or user", () => {
  const bytes = filesOf(device.folders.index)
    .map((path) => readFileSync(path, "latin1"))
    .join()
  expect(["Unwanted", "npm ours", "MAL-7"].filter((text) => !bytes.includes(text))).toEqual([])
  expect(bytes.match(/hidden-[\w.]+|hooks\.example|drop site/g)).toBeNull()
})

it("lets no setting of the device waive a rule on age", async () => {
  const fresh = await enroll()
  const named = { GLACIS_NPM_UPSTREAM: upstream.url, GLACIS_PRIVATE_PACKAGES: "young" }
  for (const variables of [{}, named, { GLACIS_NPM_UPSTREAM: `${upstream.url}/lagging-mirror` }]) {
    const [{ action, gaps }] = await fresh.away(["npm young 1.0.0"], { variables })
    expect([action, gaps]).toMatchObject(["require_approval", [{ code: "unknown_fact" }]])
  }
})

it("goes stale as the feeds do", async () => {
  const codesAfter = async (daysLater) =>
    (await device.away(["npm fine 1.0.0"], { daysLater }))[0].gaps.map(({ code }) => code)
  expect([await codesAfter(6), await codesAfter(8)]).toEqual([[], ["stale_advisories"]])
})

it("follows new reports, withdrawals, KEV and the policy by their changes alone", async () => {
  const releases = ["npm later 1.0.0", "npm fine 1.0.0", "npm loud 1.0.0", "npm theirs 1.0.0", "npm exploited 1.0.0"]
  const modified = "2025-03-01T00:00:00Z"
  await loadRecord(osvRecord("MAL-8", "npm", "later"))
  await loadRecord(osvRecord("GHSA-8", "npm", "fine", { aliases: ["CVE-2024-0009"] }))
  await loadRecord(osvRecord("MAL-7", "npm", "loud", { modified, withdrawn: modified }))
  await app.load({
    "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2024-0009"], "2025-07-01T00:00:00Z"),
  })
  await calls.ok("POST allowlist", admin.session, {
    package_name: "theirs",
    verdict: "block",
    scope: "endpoint",
    scope_ref: device.id,
  })
  expect(await device.renew()).toMatchObject({ isCurrent: true, isDownloaded: false, packages: 3 })
  expect(actions(await device.away(releases))).toEqual(["block", "require_approval", "allow", "block", "warn"])
  expect(await device.renew()).toMatchObject({ hasChanged: false })
})

it("remembers what the server has just refused, where no service renews the copy", async () => {
  await loadRecord(osvRecord("MAL-9", "npm", "young"))
  expect(actions(await device.online(["npm young 1.0.0"]))).toEqual(["block"])
  expect(actions(await device.away(["npm young 1.0.0"]))).toEqual(["block"])
})

it("delivers its verdicts once, with their time, and has the holds queued", async () => {
  const traveller = await enroll()
  const before = Date.now()
  await traveller.away(["npm evil 1.0.1", "npm suspect 1.0.0", "npm evil 1.0.0"], { enforce: true })
  const offers = [{ file: "risky-1.0.1.tgz", version: "1.0.1", published_at: 0 }]
  await traveller.command(upstream.url, admitDownload, { ecosystem: "npm", name: "risky", offers })
  const [after, kept] = [Date.now(), scratchFolder()]
  cpSync(traveller.folders.journal, kept, { recursive: true })
  await traveller.online(["npm evil 1.0.0"])
  expect(filesOf(traveller.folders.journal)).toEqual([])
  cpSync(kept, traveller.folders.journal, { recursive: true })
  writeFileSync(join(traveller.folders.journal, "0.acts"), "cut short")
  await traveller.renew()
  expect(readdirSync(traveller.folders.journal)).toEqual(["0.acts.damaged"])

  const rows = await app.sql(
    `SELECT package_name, action_taken, created_at, detail->'build_context'->>'judged_by' AS by FROM firewall_audit
     WHERE detail->'build_context'->>'device_id' = $1 ORDER BY 1`,
    traveller.id,
  )
  expect(rows.map(({ packageName, actionTaken, by }) => `${packageName} ${actionTaken} ${by}`)).toEqual([
    "evil block device",
    "risky allow device",
    "suspect require_approval device",
  ])
  expect(rows.filter(({ createdAt }) => createdAt < before || createdAt > after)).toEqual([])
  const { items } = await calls.ok("GET approvals", admin.session)
  expect(items).toMatchObject([{ package_name: "suspect", device_id: traveller.id }])
})

it("gives no verdict from a damaged copy, and downloads another", async () => {
  const path = filesOf(device.folders.index).find((each) => readFileSync(each).includes("MAL-2025-1"))
  writeFileSync(path, readFileSync(path, "latin1").replace("MAL-2025-1", "MAL-2025-2"), "latin1")
  await expect(device.away(["npm evil 1.0.1"])).rejects.toMatchObject({ _tag: "ServerDown" })
  expect(await device.renew()).toMatchObject({ isDownloaded: true })
  expect(actions(await device.away(["npm evil 1.0.1"]))).toEqual(["block"])
})

it("deletes the copy when its key is revoked", async () => {
  await calls.ok(`DELETE devices/${device.id}`, admin.session)
  await expect(device.online(["npm fine 1.0.0"])).rejects.toMatchObject({ code: "key_refused" })
  expect(hasCopy(device.folders)).toBe(false)
})

import { trimChangeLog } from "@glacis/adapters-sql/policy/change-log"
import { VerdictStore } from "@glacis/domain/intel/malware/verdict-store"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { ListingStore } from "@glacis/domain/packages/registry/registry"
import { ChangeLog } from "@glacis/domain/policy/lookup-index/change-log"
import { Deferred, Effect } from "effect"
import { SqlClient } from "effect/sql"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { epssFile, kevCatalogue, nvdPage, nvdRecord, osvRecord, standardFeeds } from "../support/records.ts"

let app

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
})
afterAll(() => app.stop())

const latest = () => app.run(ChangeLog.use((log) => log.latest))
const after = (cursor, maxKeys = 1000) => app.run(ChangeLog.use((log) => log.after(cursor, maxKeys)))
const nothing = { packages: [], signals: [], verdicts: [], listings: [] }
const modified = "2025-02-01T00:00:00Z"
const loadRecord = (record) => app.load({ [`osv/npm/${record.id}.json`]: JSON.stringify(record) })
const listing = (name) =>
  ListingStore.use((store) =>
    store.save({ ecosystem: "npm", name, registry: "https://registry.example" }, { listing: null, fetchedAt: 0 }),
  )
const release = { ecosystem: "npm", name: "judged", version: "1.0.0" }
const decision = { ...release, verdict: "MALICIOUS", reason: "", knownReports: [], decidedAt: modified }

it.each([
  ["a new advisory", () => loadRecord(osvRecord("MAL-9", "npm", "first")), { packages: ["npm first"] }],
  ["the same again", () => loadRecord(osvRecord("MAL-9", "npm", "first")), {}],
  [
    "an advisory that moves to another package",
    () => loadRecord(osvRecord("MAL-9", "npm", "second", { modified })),
    { packages: ["npm first", "npm second"] },
  ],
  [
    "a withdrawal",
    () => loadRecord(osvRecord("MAL-9", "npm", "second", { modified, withdrawn: modified })),
    { packages: ["npm second"] },
  ],
  [
    "a removal",
    () => app.run(AdvisoryStore.use((store) => store.remove("npm", ["GHSA-risky"]))),
    { packages: ["npm risky"] },
  ],
  [
    "a KEV catalogue that adds one entry and drops another",
    () =>
      app.load({
        "kev/known_exploited_vulnerabilities.json": kevCatalogue(
          ["CVE-2024-0001", "CVE-2024-0002"],
          "2025-06-02T12:00:00Z",
        ),
      }),
    { signals: ["CVE-2024-0002", "CVE-2024-0009"] },
  ],
  [
    "an EPSS day that changes one score",
    () =>
      app.load({
        "epss/epss_scores-2025-06-02.csv.gz": epssFile({ "CVE-2024-0001": 0.9, "CVE-2024-0002": 0.5 }, "2025-06-02"),
      }),
    { signals: ["CVE-2024-0002"] },
  ],
  [
    "a rated CVE",
    () => app.load({ "nvd/nvdcve-2.0-2023.json": nvdPage([nvdRecord("CVE-2023-0007")]) }),
    { signals: ["CVE-2023-0007"] },
  ],
  [
    "a decision",
    () => app.run(VerdictStore.use((store) => store.saveDecision(decision))),
    { verdicts: ["npm judged"] },
  ],
  [
    "its removal",
    () => app.run(VerdictStore.use((store) => store.removeDecision(release))),
    { verdicts: ["npm judged"] },
  ],
  ["a listing", () => app.run(listing("listed")), { listings: ["npm listed https://registry.example"] }],
  ["its renewal", () => app.run(listing("listed")), { listings: ["npm listed https://registry.example"] }],
])("logs what changes with %s", async (_, write, expected) => {
  const before = await latest()
  await write()
  const { changed, cursor, more } = await after(before)
  for (const keys of Object.values(changed)) keys.sort()
  expect({ changed, cursor, more }).toEqual({
    changed: { ...nothing, ...expected },
    cursor: await latest(),
    more: false,
  })
})

it("gives each write once, in order, a page at a time", async () => {
  let page = { cursor: await latest(), more: true }
  for (const name of "abcde") await app.run(listing(name))
  const pages = []
  while (page.more) {
    page = await after(page.cursor, 2)
    pages.push(page.changed.listings.map((key) => key.split(" ")[1]).join(""))
  }
  expect(pages).toEqual(["ab", "cd", "e"])
})

// The embedded engine runs one transaction at a time.
it.runIf(process.env.GLACIS_TEST_POSTGRES_URL)("does not step over a write that commits late", async () => {
  const [written, mayCommit] = [Deferred.makeUnsafe(), Deferred.makeUnsafe()]
  const start = await latest()
  const slowly = Effect.all([listing("slow"), Deferred.succeed(written, true), Deferred.await(mayCommit)])
  const slow = app.run(SqlClient.SqlClient.use((sql) => sql.withTransaction(slowly)))
  await app.run(Effect.andThen(Deferred.await(written), listing("quick")))
  const first = await after(start)
  await Promise.all([app.run(Deferred.succeed(mayCommit, true)), slow])
  expect([first, await after(first.cursor)].map(({ changed }) => changed.listings)).toEqual([
    ["npm quick https://registry.example"],
    ["npm slow https://registry.example"],
  ])
})

it("sends a reader back to the start when it cannot say what changed", async () => {
  const old = await latest()
  await app.run(listing("last-old"))
  const lastOld = await latest()
  await app.sql("UPDATE change_log SET logged_at = now() - interval '31 days'")
  await app.run(Effect.andThen(listing("new"), SqlClient.SqlClient.use(trimChangeLog)))
  expect([await after(old), await after("of another database")]).toEqual([undefined, undefined])
  expect((await after(lastOld)).changed.listings).toEqual(["npm new https://registry.example"])

  await app.sql("INSERT INTO change_log (part) VALUES ('signals')")
  expect(await after(lastOld)).toBeUndefined()
})

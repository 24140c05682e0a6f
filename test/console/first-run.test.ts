import { sampleData } from "@glacis/adapters-upstream/sync/sample"
import { SampleStore } from "@glacis/domain/surfaces/sync/sample-store"
import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { runSync } from "@glacis/domain/sync/run-sync"
import { FeedFailed, Sources } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { phone, textOf, visit } from "../support/browser.ts"
import { currentFeeds } from "../support/records.ts"
import { choose, lockfile, region } from "./browse/world.ts"

let app
beforeAll(async () => {
  app = await startApp()
})
afterAll(() => app.stop())

it("says on an empty server what is not known, and what to run", async () => {
  const page = await visit(app, "/", { as: app.admin })
  await textOf(region(page, "Newly exploited")).toContain("Not known until its data is loaded. Run glacis sync kev")
  await page.getByRole("link", { name: "Analysis" }).click()
  await textOf(page.getByRole("tabpanel")).toMatch(/Not known until its data is loaded\. Run glacis sync nvd cwe/)
})

it("follows the first sync", async () => {
  const kev = (await app.run(Sources)).find(({ name }) => name === "kev")
  let finish
  const finished = new Promise((resolve) => {
    finish = resolve
  })
  const sync = app.run(
    runSync(kev, ({ progress }) =>
      Effect.andThen(
        Effect.sync(() => progress("reading", 0.4)),
        Effect.promise(() => finished),
      ),
    ),
  )
  try {
    const page = await visit(app, "/")
    await textOf(page.getByRole("main")).toContain("The first sync is loading")
    await textOf(region(page, "Feeds").getByRole("row").nth(1)).toMatch(/^kev\s+reading[\s\S]*Syncing/)
    expect(await region(page, "Feeds").getByRole("progressbar").getAttribute("aria-valuenow")).toBe("40")
  } finally {
    finish()
    await sync
  }
})

it("marks sample data, and calls no scan on it passed", async () => {
  await app.run(SampleStore.use((store) => store.load(sampleData)))
  await app.run(deriveDue)
  const page = await visit(app, "/cves/CVE-2021-44228", { as: app.admin })
  await textOf(page.getByRole("main")).toMatch(/This is sample data[\s\S]*Not known while the feed sightings is off/)
  await page.getByRole("link", { name: "Scan", exact: true }).click()
  await choose(page, lockfile({ fine: "1.0.0" }))
  await textOf(page.getByRole("main")).toContain("Not conclusive")
})

const feedRow = (page, name) => region(page, "Feeds").getByRole("row").filter({ hasText: name })

it("takes the sample's rows off an open page with its banner, and calls old files stale", async () => {
  const page = await visit(app, "/", { as: app.admin })
  await textOf(region(page, "Newly exploited")).toContain("[Sample data]")
  await app.load(await currentFeeds(262), { asDated: true })
  // Any page that is opened asks for the status again.
  await page.getByRole("link", { name: "Details" }).click()
  await textOf(feedRow(page, "OSV advisories for npm")).toMatch(/Stale\s+Its files are 262 days old; the limit is 7/)
  await textOf(page.getByRole("alert")).toMatch(/^Stale: osv-npm, osv-pypi, kev/)
  await page.goBack()
  await textOf(region(page, "Newly exploited")).toContain("CVE-2024-0001")
  expect(await page.getByRole("main").innerText()).not.toMatch(/[Ss]ample data|Synced/)
})

it.each([
  ["desktop", {}],
  ["phone", phone],
])("tells of package feeds that fail, and keeps their tags in the card, on a %s", async (_, screen) => {
  await app.load(await currentFeeds())
  const detail = `https://mirror.example/${"osv-vulnerabilities/".repeat(8)}all.zip answered 503`
  for (const source of (await app.run(Sources)).filter(({ folder }) => folder === "osv")) {
    await app.run(runSync(source, () => new FeedFailed({ detail })))
  }
  const page = await visit(app, "/", screen)
  await textOf(page.getByRole("alert")).toMatch(/^Failed to sync: osv-npm, .* and 7 more/)
  const card = await region(page, "Feeds").boundingBox()
  const tag = await feedRow(page, "osv-npm").getByText("Failed").boundingBox()
  expect(tag.x + tag.width).toBeLessThan(card.x + card.width)
  await page.getByRole("link", { name: "See the sources" }).click()
  await textOf(feedRow(page, "OSV advisories for npm")).toContain("answered 503")
  const scroller = region(page, "Feeds").locator(".scrolls")
  expect(await scroller.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
})

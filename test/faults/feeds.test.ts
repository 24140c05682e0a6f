import { join } from "node:path"
import { Sources } from "@glacis/domain/sync/source"
import { Cause, Effect, Exit } from "effect"
import { SqlClient } from "effect/sql"
import fc from "fast-check"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { scratchFolder } from "../support/database.ts"
import { zipOf } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { feedSamples } from "./support/feed-samples.ts"
import { brief, draw, mutants, oddities, oddValuesFor, swollen, withValue } from "./support/mutate.ts"
import { crashWords } from "./support/survive.ts"

const samples = await feedSamples()
let app
let sources
let upstream

beforeAll(async () => {
  upstream = await startUpstream()
  app = await startApp({
    GLACIS_FEED_CVELIST_URL: upstream.url,
    GLACIS_FEED_CVELIST_API_URL: `${upstream.url}/releases`,
    GLACIS_FEED_CSAF_URL: upstream.url,
    GLACIS_FEED_CSAF_ARCHIVE_URL: `${upstream.url}/csaf.zip`,
  })
  sources = await app.run(Sources)
})
afterAll(() => Promise.all([app.stop(), upstream.stop()]))

const readersOf = (file) => {
  const [folder, ...rest] = file.split("/")
  return sources.filter((source) => source.folder === folder && source.recognises(rest.join("/")))
}

/** Into the real tables, and rolled back, so that no case is skipped as older than the one before. */
const load = async (file, text) => {
  const [folder, ...rest] = file.split("/")
  const root = scratchFolder({ [file]: text })
  const ignore = () => Effect.void
  let changed = 0
  const run = {
    ...{ cursor: new Map(), setCursor: ignore, beforeWrite: Effect.void, complete: ignore, progress: ignore },
    dataDate: () => null,
    tally: (counts) => {
      changed += counts.changed ?? 0
    },
  }
  const loading = Effect.exit(readersOf(file)[0].load(run, join(root, folder), rest.join("/")))
  const exit = await app.run(
    SqlClient.SqlClient.use((sql) => Effect.flip(sql.withTransaction(Effect.flatMap(loading, Effect.fail)))),
  )
  const error = Exit.isFailure(exit) ? Cause.squash(exit.cause) : undefined
  const isNamed = error === undefined || (error._tag === "FeedFailed" && !crashWords.test(error.detail))
  const rootOf = (inner) => (inner.cause ? rootOf(inner.cause) : (inner.detail ?? inner.message))
  return { changed, fault: isNamed ? undefined : rootOf(error).slice(0, 120) }
}

/** Each as `[what was changed, the text]`. */
const oddFiles = (text) => {
  if (/^[[{]/.test(text)) {
    const document = JSON.parse(text)
    return oddities(document).map((change) => [change, JSON.stringify(withValue(document, ...change))])
  }
  return [...text.matchAll(/(?<=^|[,>|]|=")[^,<>|"\n]*\w[^,<>|"\n]*(?=$|[,<|"])/gm)].flatMap(({ 0: cell, index }) =>
    oddValuesFor(cell).map((value) => [[cell, value], text.slice(0, index) + value + text.slice(index + cell.length)]),
  )
}

it("has a sample for every feed", () => {
  const covered = Object.keys(samples).flatMap(readersOf)
  const uncovered = sources.filter((source) => !covered.includes(source) && source.folder !== "osv")
  expect(uncovered.map(({ name }) => name)).toEqual([])
})

it.each(Object.entries(samples))("%s is loaded, or refused as a fault of the feed", async (file, text) => {
  expect((await load(file, text)).changed).toBeGreaterThan(0)
  const odd = oddFiles(text)
  const cases = [
    ...new Set(draw(fc.constantFrom(...odd), 80)),
    ...[...mutants([text], 10), ...swollen([text], 4, 100_000)].map((damaged) => [damaged, damaged]),
  ]
  const faults = new Map()
  for (const [change, content] of cases) {
    const { fault } = await load(file, content)
    if (fault !== undefined) faults.set(`${fault.slice(0, 24)} ${change[0]}`, `${fault} on ${brief(change)}`)
  }
  expect([...faults.values()]).toEqual([])
})

it("names the fault, whatever the CVE List's releases or the index in CISA's archive hold", async () => {
  const today = new Date().toISOString().slice(0, 10)
  const assets = [{ name: `${today}_all_CVEs_at_midnight.zip.zip` }]
  const releases = JSON.stringify([{ tag_name: `cve_${today}_0000Z`, assets }])
  const errors = []
  for (const text of [
    ...draw(fc.constantFrom(...oddFiles(releases)), 15).map(([, odd]) => odd),
    ...mutants([releases], 5),
  ]) {
    upstream.files.set("/releases", text)
    errors.push((await app.pull("cvelist")).error)
  }
  const index = Array.from({ length: 101 }, (_, at) => `"2026/va-${at}.json","2026-01-01T00:00:00Z"\n`).join("")
  upstream.files.set("/IT/white/changes.csv", index)
  for (const text of mutants([index], 6)) {
    upstream.files.set(
      "/csaf.zip",
      await zipOf([
        ["IT/white/changes.csv", text],
        ["IT/white/2026/va-1.json", text],
      ]),
    )
    errors.push((await app.pull("csaf")).error)
  }
  expect(
    errors.filter((error) => error === null || /unexpected failure/.test(error) || crashWords.test(error)),
  ).toEqual([])
})

import { expect, it, onTestFinished } from "vitest"
import { startApp } from "../support/app.ts"
import { embeddedDatabase } from "../support/database.ts"
import { indexOf } from "../support/lookup-index.ts"

it("gives the database's verdict on packages all across the real advisories, and on each that is exploited or traced", async () => {
  const app = await startApp({}, embeddedDatabase())
  onTestFinished(app.stop)
  const index = await indexOf(app)
  await index.refresh()
  const packages = await app.sql(`
    SELECT DISTINCT ON (ecosystem, name) ecosystem, name, coalesce(advisory->'versions'->>0, '1.0.0') AS version
    FROM advisory_package
    WHERE hashtext(name) % 10 = 0 OR cve_ids && ARRAY(SELECT cve_id FROM kev) COLLATE "default"
      OR advisory_id IN (SELECT advisory_id FROM report_trace)`)
  const asked = [{ packages }, { at: Date.now() }]
  const expected = await index.fromDatabase(...asked)
  expect(expected.packages.length).toBeGreaterThan(3000)
  expect(await index.fromIndex(...asked)).toEqual(expected)
})

import { join } from "node:path"
import { expect, it } from "vitest"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"

const succeed = async (args, environment) => {
  const result = await glacis(args, environment)
  expect([result.code, result.stderr]).toEqual([0, expect.not.stringMatching(/skipped|glacis:/)])
  return result
}

const contentsOf = ({ datasets }) =>
  datasets.map(({ dataset, snapshot, source_freshness }) => [dataset, snapshot.sha256, source_freshness])

it("feeds an empty instance, which then holds the same records and reaches the same verdicts", async () => {
  const connected = embeddedDatabase()
  const gapped = { ...connected, GLACIS_DATA_DIR: join(scratchFolder(), "data") }
  const folder = scratchFolder()
  const manifest = (await succeed(["admin", "export", "build", "--json", "--to", folder], connected)).json()
  expect(manifest.datasets.filter(({ snapshot }) => snapshot.records < 1000)).toEqual([])
  await succeed(["sync", "--from", folder], gapped)
  const again = (await succeed(["admin", "export", "build", "--json"], gapped)).json()
  expect(contentsOf(again)).toEqual(contentsOf(manifest))

  const scan = async (environment) => {
    const { stdout } = await glacis(["scan", corpus("lockfiles"), "--format", "json"], environment)
    return JSON.parse(stdout.replace(/"[\da-f]{8}-[\da-f-]{27}"/g, '"the id of a rule"'))
  }
  const expected = await scan(connected)
  expect(new Set(expected.results.map(({ action }) => action)).size).toBeGreaterThan(2)
  expect(await scan(gapped)).toEqual(expected)
}, 900_000)

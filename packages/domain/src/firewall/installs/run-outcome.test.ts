import { Effect } from "effect"
import { expect, it } from "vitest"
import { fakeIndexes, runWithFakes } from "../../../../../test/support/fake-indexes.ts"
import { PackageIndexes } from "../proxy/package-index.ts"
import { changedOutcomes, RunRecord } from "./run-outcome.ts"

const packages = { app: { "1.0.0": [["lib", "*"]] }, lib: { "1.0.0": [], "2.0.0": [] } }

/** The tool asked for every listing, and one version of `lib` was left out. */
const reported = async (withheld, [name, range], { failed = false, ecosystem = "npm", locked = [] } = {}) => {
  const record = new RunRecord()
  const { verdictSource, onIncident } = record.watching({ verdictSource: { screen: () => Effect.void } })
  for (const [name, versions] of Object.entries(packages))
    Effect.runSync(
      verdictSource.screen({ ecosystem, name, offers: Object.keys(versions).map((version) => ({ version })) }),
    )
  onIncident({ kind: "withheld", ecosystem, name: "lib", version: withheld, others: [] })
  const changed = changedOutcomes(record, { requested: [{ ecosystem, name, range }], locked, failed })
  const incidents = await runWithFakes(Effect.provideService(changed, PackageIndexes, fakeIndexes(packages)))
  return incidents.map(({ kind, name, version }) => `${kind} ${name}@${version}`)
}

it("reports a withheld version only if the tool would have taken it", async () => {
  expect(await reported("2.0.0", ["app", "*"])).toEqual(["withheld lib@2.0.0"])
  expect(await reported("1.0.0", ["app", "*"])).toEqual([])
  expect(await reported("2.0.0", ["lib", "1.0.0"])).toEqual([])
})

it("calls it refused when the tool failed with nothing else to take", async () => {
  expect(await reported("1.0.0", ["lib", "1.0.0"], { failed: true })).toEqual(["refused lib@1.0.0"])
})

it("names a suspect where no range is known only after a failure", async () => {
  expect(await reported("1.0.0", ["other", "*"])).toEqual([])
  expect(await reported("1.0.0", ["other", "*"], { failed: true })).toEqual(["withheld lib@1.0.0"])
})

it("takes a locked version as settled where a package has only one", async () => {
  const locked = [{ ecosystem: "PyPI", name: "lib", version: "1.0.0" }]
  expect(await reported("2.0.0", ["app", "*"], { ecosystem: "PyPI", locked })).toEqual([])
})

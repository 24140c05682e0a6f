import { Effect } from "effect"
import { expect, it } from "vitest"
import { fakeIndexes, runWithFakes } from "../../../../../test/support/fake-indexes.ts"
import { Forbidden, Unavailable } from "../../kernel/errors.ts"
import { vetLockfiles } from "./vet-lockfiles.ts"

const release = { ecosystem: "npm", name: "a", version: "1.0.0" }
const reportOf = (results) => ({ results, gaps: [], summary: { warned: 0 } })

const vet = ({ results = [], download, addressed = [], ...how }) => {
  const check = {
    installs: true,
    failOpen: false,
    judge: () => Effect.succeed(reportOf(results)),
    verdictSource: { screen: () => Effect.succeed({ rulings: [] }) },
    indexesFor: () => [fakeIndexes({ a: { "1.0.0": [] } })],
    ...how,
  }
  const downloads = download ? [{ ...release, file: "lock", ...download }] : []
  return runWithFakes(vetLockfiles(check, { packages: [release], unchecked: [], downloads }, addressed))
}

const exitCodesOf = (given, ...ways) => Promise.all(ways.map(async (way) => (await vet({ ...given, ...way })).exitCode))

it.each([
  ["the registry's hash", { integrity: "good" }, [undefined, undefined]],
  ["another hash", { integrity: "bad" }, [1, 1]],
  ["a version that is not listed", { version: "2.0.0", integrity: "good" }, [3, undefined]],
  ["no hash, at the registry", { address: "https://registry.example/a" }, [undefined, undefined]],
  ["no hash, at the public registry", { address: "https://public.example/a" }, [undefined, undefined]],
  ["no hash, elsewhere", { address: "https://else.example/a" }, [3, undefined]],
  ["no hash, at public PyPI", { ecosystem: "PyPI", address: "https://public.example/a-1.0.0" }, [3, undefined]],
])("a locked download with %s: its exit codes without and with failing open", async (_, download, expected) => {
  expect(await exitCodesOf({ download }, {}, { failOpen: true })).toEqual(expected)
})

it.each([
  ["block", "", [1, 1, undefined]],
  ["require_approval", "", [78, 78, undefined]],
  ["block", "malware", [1, 1, 1]],
])("a locked %s %s: its exit codes to install, to fail open and to use", async (action, threat_type, expected) => {
  const results = [{ ...release, package: "a", action, mpi: { threat_type }, trust_context: {}, matching_rules: [] }]
  expect(await exitCodesOf({ results }, {}, { failOpen: true }, { installs: false })).toEqual(expected)
})

it("fails open on missing verdicts alone, and only when told to", async () => {
  const failing = (Failure) => () => Effect.fail(new Failure({ detail: "No" }))
  expect(await vet({ judge: failing(Unavailable), failOpen: true })).toMatchObject({
    kind: "passed",
    gaps: [{ code: "no_verdict", names: ["a"] }],
  })
  await expect(vet({ judge: failing(Unavailable) })).rejects.toBeInstanceOf(Unavailable)
  await expect(vet({ judge: failing(Forbidden), failOpen: true })).rejects.toBeInstanceOf(Forbidden)
})

it("judges releases that are named by address, each under the first registry that has it", async () => {
  const [own, usual] = [fakeIndexes({ b: { "1.0.0": [] } }, "https://own.example"), fakeIndexes({})]
  const judged = []
  await vet({
    addressed: [release, { ...release, name: "b" }],
    indexesFor: () => [own, usual],
    judge: ({ packages }) => Effect.sync(() => judged.push(...packages) && reportOf([])),
  })
  expect(judged.map(({ name, registry }) => [name, registry])).toEqual([
    ["a", undefined],
    ["b", "https://own.example"],
  ])
  expect(usual.asked).toEqual([])
})

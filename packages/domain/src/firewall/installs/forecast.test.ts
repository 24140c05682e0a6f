import { Effect } from "effect"
import { expect, it } from "vitest"
import { fakeIndexes, runWithFakes } from "../../../../../test/support/fake-indexes.ts"
import { agentVerdict, decisionOn, orAsk } from "./agent-decision.ts"
import { nothing } from "./expansion.ts"
import { forecastInstalls, joinForecasts } from "./forecast.ts"

const named = (name, range, ecosystem = "npm") => ({ kind: "package", ecosystem, name, range })

const forecast = async (expansion, hasSeveral = () => false) => {
  const main = fakeIndexes({ app: { "1.0.0": [["lib", "*"]] }, lib: { "1.0.0": [], "2.0.0": [] } })
  const registries = { main, indexesFor: () => [main], hasSeveral }
  const result = await runWithFakes(forecastInstalls({ ...nothing, ...expansion }, registries))
  const releases = result.packages.map(({ name, version }) => `${name}@${version}`)
  // As if the policy passed every package.
  return { result, releases, asked: main.asked, decision: agentVerdict({ results: [], gaps: [] }, result).decision }
}

it.each([
  ["an exact npm release", "allow", named("lib", "1.0.0"), ["lib@1.0.0"]],
  ["a range", undefined, named("lib", "*"), ["lib@2.0.0"]],
  ["a release with dependencies", undefined, named("app", "1.0.0"), ["app@1.0.0", "lib@2.0.0"]],
  ["a release that may be built from source", undefined, named("lib", "==1.0.0", "PyPI"), ["lib@1.0.0"]],
  ["a release that is not listed", "ask", named("lib", "3.0.0"), ["lib@3.0.0"]],
  ["an ecosystem without a proxy", "ask", named("lib", "1.0.0", "crates.io"), ["lib@1.0.0"]],
])("for %s, the hook's decision is at best %s", async (_, decision, install, releases) => {
  expect(await forecast({ open: [install] })).toMatchObject({ decision, releases })
})

it("reuses a locked version that fits", async () => {
  const packages = [{ ecosystem: "npm", name: "lib", version: "1.0.0" }]
  expect((await forecast({ packages, open: [named("app", "1.0.0")] })).releases).toEqual(["lib@1.0.0", "app@1.0.0"])
})

it("denies a locked entry whose hash is not the registry's", async () => {
  const downloads = [{ ecosystem: "npm", name: "lib", version: "1.0.0", integrity: "bad" }]
  expect((await forecast({ downloads })).decision).toBe("deny")
})

it("tells the default registry no name that may be another's", async () => {
  const open = [named("lib", "1.0.0")]
  const elsewhere = { kind: "doubt", reason: "--registry", elsewhere: true }
  for (const outcome of [await forecast({ open }, () => true), await forecast({ open: [...open, elsewhere] })])
    expect(outcome).toMatchObject({ decision: "ask", asked: [], releases: ["lib@1.0.0"] })
})

it("has no answer for a command that installs nothing, and no allow for one that does more", async () => {
  expect(joinForecasts([(await forecast({})).result], true)).toBeUndefined()
  const whole = joinForecasts([(await forecast({ open: [named("lib", "1.0.0")] })).result], true)
  expect(agentVerdict({ results: [], gaps: [] }, whole).decision).toBeUndefined()
})

it("asks when deciding fails or crashes, and denies on a host that cannot ask", () => {
  const answers = [Effect.fail({ detail: "No server" }), Effect.die("A bug")].map((deciding) =>
    Effect.runSync(orAsk(deciding, (cause) => `ask: ${cause}`)),
  )
  expect(answers).toEqual(["ask: No server", expect.stringMatching(/^ask: .*A bug/)])
  expect([decisionOn({ canAsk: true }, "ask"), decisionOn({ canAsk: false }, "ask")]).toEqual(["ask", "deny"])
})

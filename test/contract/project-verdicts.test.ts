import { resultsIn } from "@glacis/domain/firewall/verdicts/verdict-table"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { firewallCalls, packagesOf } from "../support/firewall.ts"
import { publishNpm } from "../support/harmless-packages.ts"
import { standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let calls
let key
let upstream

beforeAll(async () => {
  upstream = await startUpstream()
  await publishNpm(upstream, "risky", { "1.0.0": {}, "1.5.0": {} })
  await publishNpm(upstream, "slow", { "1.0.0": {} })
  app = await startApp({ GLACIS_NPM_UPSTREAM: upstream.url })
  await app.load(await standardFeeds())
  calls = firewallCalls(app)
  key = await app.mintKey(app.admin, "firewall")
})
afterAll(async () => {
  await app.stop()
  upstream.stop()
})

const remaining = ({ headers }) => Number(headers.get("x-ratelimit-remaining"))
const audited = async (name) => (await calls.ok(`GET audit?package_name=${name}`, app.admin)).total
const withoutAge = ({ package_age_hours, ...result }) => ({ ...result, dated: package_age_hours !== null })

it("gives evaluate's results, each verdict once, and counts once", async () => {
  const few = packagesOf("npm evil 1.0.1", "npm exploited 1.0.0", "npm risky 1.0.0", "PyPI My.Lib 1.0", "Hackage a 1")
  const filler = packagesOf(...Array.from({ length: 1200 }, (_, index) => `PyPI filler-${index} 1.0`)).packages
  const packages = [...filler, ...few.packages]
  const evaluated = await calls.call("POST check", key, few)
  const whole = await calls.call("POST verdicts", key, { packages })
  expect(remaining(evaluated) - remaining(whole)).toBe(1)
  expect(whole.body.verdicts).toHaveLength(6)
  expect(resultsIn(whole.body, packages).slice(-5).map(withoutAge)).toEqual(evaluated.body.results.map(withoutAge))
  expect([await audited("evil"), whole.body.approval_ids.length]).toEqual([1, 1])

  await calls.ok("POST verdicts", key, { ...few, look: true })
  expect(await audited("evil")).toBe(1)
})

it("defers while a registry is slow, without acting and without counting", async () => {
  const listing = upstream.files.get("/slow")
  const waiting = []
  upstream.files.set("/slow", (...exchange) => waiting.push(exchange))
  const body = { ...packagesOf("npm slow 1.0.0", "npm evil 1.0.1"), defer: true }
  const before = await audited("evil")
  const deferred = await calls.call("POST verdicts", key, body)
  expect(deferred.body).toMatchObject({ pending: true, packages: [] })
  expect(await audited("evil")).toBe(before)

  for (const [request, response, url] of waiting) {
    if (typeof listing === "function") listing(request, response, url)
    else response.end(listing)
  }
  const answered = await calls.call("POST verdicts", key, body)
  expect(answered.body.packages[0].trust_context.registry).toBe("listed")
  expect(remaining(answered)).toBe(remaining(deferred))
})

it("takes 100,000 packages at most", async () => {
  const { status, text } = await calls.call("POST verdicts", key, packagesOf(...Array(100_001).fill("go a 1")))
  expect([status, text]).toEqual([422, expect.stringContaining("100000")])
})

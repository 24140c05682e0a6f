import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { expect, it } from "vitest"
import { DataRevision, makeVerdictCache } from "./verdict-cache.ts"

const member = { orgId: "acme", userId: "first", teams: [] }
const usual = { member, device: undefined, name: "a", fail_open: undefined, listing: "1", data: 1, wait: 0 }

const timesJudged = async (first, second) => {
  const cached = makeVerdictCache()
  let count = 0
  const judge = Effect.sync(() => ({ rulings: [], count: ++count }))
  const ask = ({ member, device, name, fail_open, listing, data, wait }) => {
    const offers = Array.from({ length: 201 }, (_, at) => ({ file: `${at}.tgz`, version: `1.0.${at}` }))
    const asking = cached({ member, device }, { ecosystem: "npm", name, fail_open, offers }, listing, judge)
    return Effect.andThen(TestClock.adjust(wait), Effect.provideService(asking, DataRevision, Effect.succeed(data)))
  }
  const both = Effect.andThen(ask({ ...usual, ...first }), ask({ ...usual, ...second }))
  return (await Effect.runPromise(Effect.provide(both, TestClock.layer()))).count
}

it("judges a listing once, though its files come as new objects", async () => {
  expect(await timesJudged({}, { wait: 29_999 })).toBe(1)
})

it("keeps nothing where the data has no revision", async () => {
  expect(await timesJudged({ data: undefined }, { data: undefined })).toBe(2)
})

it.each([
  { data: 2 },
  { listing: "2" },
  { name: "b" },
  { fail_open: true },
  { wait: 30_000 },
  { member: { ...member, orgId: "other" } },
  { member: { ...member, userId: "second" } },
  { member: { ...member, teams: [{ teamId: "team" }] } },
  { device: { id: "laptop", teamId: null } },
])("judges again after %j", async (change) => {
  expect(await timesJudged({}, change)).toBe(2)
})

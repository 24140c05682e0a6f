import { Unavailable } from "@glacis/domain/kernel/errors"
import { derive, derivedSource } from "@glacis/domain/sync/derivation"
import { runPlan } from "@glacis/domain/sync/run-plan"
import { runSync } from "@glacis/domain/sync/run-sync"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Effect } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"

let app

beforeAll(async () => {
  app = await startApp()
})
afterAll(() => app.stop())

const sync = (name, changed) =>
  app.run(
    runSync({ name, count: Effect.succeed(1) }, (run) =>
      Effect.sync(() => {
        run.tally({ changed })
        run.complete()
      }),
    ),
  )

const counting = (name, dependsOn, before = Effect.void) => {
  const derivation = { name, version: 1, dependsOn, runs: 0, run: Effect.map(before, () => ++derivation.runs) }
  return derivation
}

const runsOf = async (derivation) => {
  await app.run(derive(derivation))
  return derivation.runs
}

const kill = (name) =>
  app.sql("UPDATE source SET lease_id = gen_random_uuid(), lease_until = now() - interval '1 s' WHERE name = $1", name)

it("derives once for each change of a source that it names", async () => {
  const derivation = counting("once", ["a"])
  expect(await runsOf(derivation)).toBe(0)
  await sync("a", 1)
  expect(await runsOf(derivation)).toBe(1)
  await sync("a", 0)
  await sync("unrelated", 1)
  expect(await runsOf(derivation)).toBe(1)
  await sync("a", 3)
  expect(await runsOf(derivation)).toBe(2)
  derivation.version = 2
  expect(await runsOf(derivation)).toBe(3)
})

it("follows another derivation", async () => {
  const [first, second] = [counting("first", ["b"]), counting("second", [derivedSource("first")])]
  await sync("b", 1)
  expect([await runsOf(second), await runsOf(first), await runsOf(second)]).toEqual([0, 1, 1])
})

it("derives again after a kill of the sync or of itself", async () => {
  const derivation = counting("killed", ["c"])
  await sync("c", 1)
  await runsOf(derivation)
  await kill("c")
  await sync("c", 0)
  expect(await runsOf(derivation)).toBe(2)
  await kill(derivedSource("killed"))
  expect([await runsOf(derivation), await runsOf(derivation)]).toEqual([3, 3])
})

it("reports a failure and tries again", async () => {
  await sync("d", 1)
  const failing = counting("failing", ["d"], new Unavailable({ detail: "no room" }))
  expect(await app.run(derive(failing))).toMatchObject({ error: "no room" })
  expect(await runsOf(counting("failing", ["d"]))).toBe(1)
})

it("runs in one place at a time, and sees a change that came meanwhile", async () => {
  await sync("e", 1)
  const rival = counting("shared", ["e"])
  let seenByRival
  const meanwhile = Effect.promise(async () => {
    seenByRival = await app.run(derive(rival))
    await sync("e", 1)
  })
  await runsOf(counting("shared", ["e"], meanwhile))
  expect(seenByRival).toBe("busy")
  expect(await runsOf(rival)).toBe(1)
})

it("runs a plan's sources before its derivations, and waits for a busy one only when told to", async () => {
  const job = {
    source: { name: "planned", count: Effect.succeed(1) },
    work: (run) => Effect.sync(() => run.complete()),
  }
  const plan = { jobs: [job], derivations: [counting("after-planned", ["planned"])] }
  const lease = await app.run(SyncStore.use((store) => store.acquire("planned")))
  expect(await app.run(runPlan({ ...plan, whenBusy: "skip" }))).toEqual([])

  const outcome = { records: 0, rejected: 0, dataDate: null, complete: false, mayHaveChanged: false, error: null }
  const reports = await app.run(runPlan({ ...plan, whenBusy: "wait" }, { onWaiting: () => lease.finish(outcome) }))
  expect(reports.map(({ source }) => source)).toEqual(["planned", derivedSource("after-planned")])
})

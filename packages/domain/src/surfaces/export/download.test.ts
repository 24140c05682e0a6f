import { Effect, Stream } from "effect"
import { TestClock } from "effect/testing"
import { expect, it } from "vitest"
import { leaseStream } from "./download.ts"
import { SnapshotStore } from "./snapshot-store.ts"

/** Waits, then reads two pieces. Gives what happened, in order, and the number of renewals. */
const readAfter = async (pause, isRenewed) => {
  const events = []
  let renewals = 0
  const lease = {
    renew: Effect.sync(() => ++renewals > 0 && isRenewed),
    release: Effect.sync(() => events.push("released")),
  }
  await Effect.gen(function* () {
    const { bytes } = yield* leaseStream("key", {})
    yield* TestClock.adjust(pause)
    yield* Stream.runForEach(bytes({ start: 0, end: 2 }), () => Effect.sync(() => events.push("piece")))
  }).pipe(
    Effect.catchTag("Unavailable", () => Effect.sync(() => events.push("lost"))),
    Effect.scoped,
    Effect.provideService(SnapshotStore, {
      lease: () => Effect.succeed(lease),
      read: () => Effect.succeed(new Uint8Array(1)),
    }),
    Effect.provide(TestClock.layer()),
    Effect.runPromise,
  )
  return [events.slice(0, 3), renewals]
}

it("keeps the lease while a client is slow, and gives it up before the last piece", async () => {
  expect(await readAfter("1 minute", true)).toEqual([["piece", "released", "piece"], 30])
})

it("lets the lease lapse, and sends no more, once a client has stalled for five minutes", async () => {
  expect(await readAfter("1 hour", true)).toEqual([["lost", "released"], 150])
})

it("sends no more once another stream has taken the lease", async () => {
  expect(await readAfter("1 minute", false)).toEqual([["lost", "released"], 1])
})

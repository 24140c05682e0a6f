import { expect, it } from "vitest"
import { afterFailure } from "./worker.ts"

const createdAt = new Date(0).toISOString()
const down = { detail: "down", final: false }

it("doubles the pause up to an hour, and rests the target for a minute at most", () => {
  expect([1, 2, 11, 12, 5000].map((attempts) => afterFailure({ attempts, createdAt }, down, 0))).toMatchObject([
    { retryAt: 2000, targetRestsUntil: 2000 },
    { retryAt: 4000 },
    { retryAt: 2_048_000, targetRestsUntil: 60_000 },
    { retryAt: 3_600_000 },
    { retryAt: 3_600_000 },
  ])
})

it("gives up after three days, or at once when trying again cannot help", () => {
  const statusAt = (now, failure) => afterFailure({ attempts: 1, createdAt }, failure, now).status
  const threeDays = 3 * 86_400_000
  expect([statusAt(threeDays - 1, down), statusAt(threeDays, down), statusAt(0, { ...down, final: true })]).toEqual([
    "pending",
    "failed",
    "failed",
  ])
})

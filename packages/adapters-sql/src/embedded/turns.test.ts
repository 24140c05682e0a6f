import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { makeTurns } from "./turns.ts"

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis))

const engine = () => {
  const [take, order] = [makeTurns(), []]
  /** Takes turns one after another, and computes for `pause` between them. */
  const client = async (lane, { name = lane, turns, millis, pause = 0 }) => {
    for (let turn = 0; turn < turns; turn++) {
      const end = await take(lane)
      order.push(name)
      await sleep(millis)
      end()
      if (pause > 0) await sleep(pause)
    }
  }
  return { client, order }
}

it("keeps the order of asking among calls", async () => {
  const { client, order } = engine()
  for (const name of ["a", "b", "c"]) void client("call", { name, turns: 2, millis: 1 })
  await vi.runAllTimersAsync()
  expect(order.join("")).toBe("abcabc")
})

it("lets a call wait for one batch of an import, not for one before each of its statements", async () => {
  const { client, order } = engine()
  void client("background", { name: "B", turns: 3, millis: 100 })
  void client("call", { name: "c", turns: 5, millis: 2, pause: 5 })
  await vi.runAllTimersAsync()
  expect(order.join("")).toBe("BcccccBB")
})

it("leaves an import half the engine under a flood of calls", async () => {
  const { client, order } = engine()
  void client("background", { turns: 100, millis: 100 })
  for (let caller = 0; caller < 8; caller++) void client("call", { turns: 200, millis: 10 })
  await vi.advanceTimersByTimeAsync(2000)
  expect(order.filter((lane) => lane === "background").length).toBeGreaterThanOrEqual(10)
  expect(order.filter((lane) => lane === "call").length).toBeGreaterThanOrEqual(90)
})

it("does not slow an import that has the engine to itself", async () => {
  const { client, order } = engine()
  void client("background", { turns: 10, millis: 100 })
  await vi.advanceTimersByTimeAsync(901)
  expect(order).toHaveLength(10)
})

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect, Stream } from "effect"
import fc from "fast-check"
import { afterAll, expect, it } from "vitest"
import { openIndex } from "./open-index.ts"
import { IndexDamaged } from "./segment-layout.ts"
import { writeIndex } from "./write-index.ts"

const root = mkdtempSync(join(tmpdir(), "glacis-index-"))
afterAll(() => rmSync(root, { recursive: true }))

const head = { sources: [], sample: false, isEmpty: false, flags: [] }
const update = (folder, mode, records) =>
  writeIndex(folder, () => Effect.succeed({ head, stamp: mode, parts: { signals: { mode, records } } }))
const write = (folder, mode, records) => Effect.runPromise(update(folder, mode, Stream.fromIterable(records)))

const valuesOf = (folder, keys) => {
  const index = openIndex(folder)
  const values = keys.map((key) => index.get("signals", key))
  index.close()
  return values
}

// The first two have the same CRC-32.
const keys = ["plumless", "buckeroo", "", "constructor", "é 💥", "a", "b"]
const records = fc.array(fc.tuple(fc.constantFrom(...keys), fc.option(fc.string().map(JSON.stringify))))
const updates = fc.array(fc.tuple(fc.constantFrom("amend", "amend", "amend", "replace"), records), { maxLength: 8 })

it("answers as a Map does, through any amendments and their compaction", async () => {
  const property = fc.asyncProperty(updates, async (later) => {
    const folder = mkdtempSync(join(root, "i-"))
    const model = new Map()
    for (const [mode, written] of [["replace", []], ...later]) {
      if (mode === "replace") model.clear()
      for (const [key, json] of written) model.set(key, json === null ? undefined : JSON.parse(json))
      await write(folder, mode, written)
      expect(valuesOf(folder, keys)).toEqual(keys.map((key) => model.get(key)))
    }
  })
  await fc.assert(property, { numRuns: 15 })
})

it("amends a large part without rewriting it, and keeps its files few", async () => {
  const folder = mkdtempSync(join(root, "i-"))
  await write(
    folder,
    "replace",
    Array.from({ length: 2000 }, (_, at) => [`key ${at}`, "1"]),
  )
  const [base] = readdirSync(folder).filter((name) => name.startsWith("signals"))
  for (let at = 0; at < 20; at++) await write(folder, "amend", [[`key ${at}`, "2"]])
  expect(readdirSync(folder)).toContain(base)
  expect(readdirSync(folder).length).toBeLessThan(7)
  expect(valuesOf(folder, ["key 0", "key 19", "key 20"])).toEqual([2, 2, 1])
})

it("stays as it was when the records fail to arrive", async () => {
  const folder = mkdtempSync(join(root, "i-"))
  await write(folder, "replace", [["a", "1"]])
  const files = readdirSync(folder)
  const broken = Stream.concat(Stream.make(["a", "2"]), Stream.fail("cut off"))
  expect(await Effect.runPromise(Effect.flip(update(folder, "replace", broken)))).toBe("cut off")
  expect([readdirSync(folder), valuesOf(folder, ["a"])]).toEqual([files, [1]])
})

it("discards an index whose damage shows only when it is compacted", async () => {
  const folder = mkdtempSync(join(root, "i-"))
  await write(folder, "replace", [["a", "1"]])
  const path = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("signals")),
  )
  writeFileSync(path, readFileSync(path).fill("2", 9, 10))
  await expect(write(folder, "amend", [["b", "2"]])).rejects.toMatchObject({ cause: expect.any(IndexDamaged) })
  expect(openIndex(folder)).toBeUndefined()
})

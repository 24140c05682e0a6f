import { expect, it } from "vitest"
import { isCheckpointDue } from "./checkpoints.ts"

it.each([
  ["a short log", 100, 100, false],
  ["a long log at rest", 200, 199.9, true],
  ["a long log that an import is adding to", 200, 180, false],
  ["a log that has outgrown even an import's limit", 1100, 1080, true],
])("checkpoints %s", (_, megabytes, atLastLook, due) => {
  expect(isCheckpointDue(megabytes, atLastLook)).toBe(due)
})

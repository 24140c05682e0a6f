import { expect, it } from "vitest"
import { summarise } from "./summary.ts"

it("prints the command for an exception under a block, and not under a floor", () => {
  const blocked = {
    kind: "refused",
    action: "block",
    ecosystem: "npm",
    version: "1.0.0",
    reason: "No",
    passes_at: null,
    others: [],
  }
  const lines = summarise([
    { ...blocked, name: "banned" },
    { ...blocked, name: "floored", floor: true },
  ])
  expect(lines.join("\n").match(/exception request \S+/g)).toEqual(["exception request pkg:npm/banned@1.0.0"])
})

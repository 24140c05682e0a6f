import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { defaultLimits } from "../metering/limits.ts"
import { flagNames, flagRegistry, resolveFlag } from "./flags.ts"

const rowsOf = (page, first) =>
  readFileSync(`docs/${page}.md`, "utf8")
    .split("\n")
    .filter((line) => first.test(line))

it("lists every flag in the manual", () => {
  const state = (name, preset) =>
    resolveFlag(name, { preset, environment: new Map(), stored: new Map() }).enabled ? "on" : "off"
  expect(rowsOf("flags", /^\| `/)).toEqual(
    flagNames.map(
      (name) => `| \`${name}\` | ${state(name, "recommended")} | ${state(name, "spec")} | ${flagRegistry[name].does} |`,
    ),
  )
})

it("prints the tier table in the manual", () => {
  const tiers = Object.values(defaultLimits.tiers)
  expect(rowsOf("accounts", /^\| `[a-z]+[A-Z]/)).toEqual(
    Object.keys(tiers[0]).map(
      (name) => `| \`${name}\` | ${tiers.map((tier) => tier[name]?.toLocaleString("en-US") ?? "no cap").join(" | ")} |`,
    ),
  )
})

import { toScanReport } from "@glacis/domain/inventory/scan"
import { expect, it } from "vitest"
import { reportOn } from "../../../../test/support/scan-reports.ts"
import { scanTable } from "./scan-table.ts"

it.each([
  [{ findings: [] }, "0 findings"],
  [{}, "the server sends no findings"],
])("sums up an allowed result with %j as %s", (extended, ending) => {
  const results = [{ package: "a", version: "1.0.0", action: "allow", ...extended }]
  expect(
    scanTable(
      toScanReport({ packages: [{ ecosystem: "npm", name: "a", version: "1.0.0", files: [] }], unchecked: [] }, [
        { results },
      ]),
      1,
    ).split("; ")[1],
  ).toBe(ending)
})

it("does not count the project's own code as not checked", () => {
  const unchecked = [
    { name: "member", file: "yarn.lock", reason: "local code", local: true },
    { name: "loose", file: "yarn.lock", reason: "a range", local: false, gap: "no_exact_version" },
  ]
  expect(scanTable(toScanReport({ packages: [], unchecked }, []), 1)).toMatch(
    /^Passed over\n.*\n +member\n\nNot checked\n.*\n +loose\n[\s\S]* 1 not checked/,
  )
})

const flaw = (id, more) => ({ id, summary: `A flaw with a long title, ${"and more ".repeat(12)}`, ...more })

const shop = (count) => {
  const tools = Array.from({ length: count }, (_, index) => `tool${index}`)
  return reportOn(
    { web: ["qs"], ...Object.fromEntries(tools.map((name) => [name, ["qs"]])) },
    {
      web: { action: "warn", findings: [flaw("GHSA-1")], recommended_version: "2.0.0" },
      qs: {
        action: "warn",
        findings: [flaw("GHSA-2", { aliases: ["CVE-2024-0002"], cvss: 9.8, severity: "CRITICAL" })],
      },
    },
    { dev: tools },
  )
}

it("gives a direct dependency two lines that fit the screen", () => {
  expect(scanTable(shop(0), 1, { columns: 80 }).split("\n").slice(0, 3)).toEqual([
    "To fix in production",
    "WARN  web 1.0.0 → 2.0.0 or later clears 1; 1 more below           package.json:1",
    "      critical CVE-2024-0002 in qs: A flaw with a long title, and more and more…",
  ])
})

it("counts the groups for development past two screens, and lists them and every finding with `all`", () => {
  const [short, whole] = [false, true].map((all) => scanTable(shop(40), 1, { columns: 80, all }))
  expect(short.split("\n").length).toBeLessThan(48)
  expect(short).toContain("and 28 more: ")
  expect(whole.match(/^WARN +tool\d+/gm)).toHaveLength(40)
  expect([short, whole].map((text) => text.includes("GHSA-1 (no fix)"))).toEqual([false, true])
  expect(whole.split("\n").filter(({ length }) => length > 80)).toEqual([])
})

it("shows every stop, and keeps a name or a title from moving the cursor", () => {
  const names = Array.from({ length: 60 }, (_, index) => `bad\u001b[2K${index}`)
  const stop = { action: "block", findings: [flaw("GHSA-1", { summary: "a\nBLOCK\u001b[1A" })] }
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]))
  const text = scanTable(reportOn(each([]), each(stop)), 1, { all: false })
  expect([text.match(/^BLOCK/gm).length, text.includes("\u001b")]).toEqual([60, false])
})

it("tells once of a gap that many modules share, and of each file with `all`", () => {
  const unchecked = [..."abcde"].map((file) => ({ name: "lib", file, reason: "a range", gap: "no_exact_version" }))
  const [short, whole] = [false, true].map((all) =>
    scanTable(toScanReport({ packages: [], unchecked }, []), 5, { all }),
  )
  expect(short).toMatch(/^Not checked\n {2}a and 4 more files: a range\n {4}lib\n/)
  expect(whole.match(/\.glacisignore: \/\w/g)).toHaveLength(5)
})

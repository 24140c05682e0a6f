import { toScanReport } from "@glacis/domain/inventory/scan"
import { expect, it } from "vitest"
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

it.each([
  ["2.0.0", "none yet"],
  [null, "no fix"],
])("without a version to move to, says of a flaw fixed in %s: %s", (fixed_version, advice) => {
  const findings = [{ id: "GHSA-1", cvss: 5, fixed_version }]
  const results = [{ package: "a", version: "1.0.0", action: "allow", decided_by: { kind: "default" }, findings }]
  const packages = [{ ecosystem: "npm", name: "a", version: "1.0.0", files: [] }]
  expect(scanTable(toScanReport({ packages, unchecked: [] }, [{ results }]), 1)).toContain(`1.0.0    ${advice}`)
})

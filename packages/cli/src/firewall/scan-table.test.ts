import { toScanReport } from "@glacis/domain/firewall/scan"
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

import { expect, it } from "vitest"
import { parseMappingsCsv } from "./mappings-csv.ts"

it.each([
  ["as published", "CVE ID,Primary Impact,Phase\r\nCVE-2020-1234,T1190; T1078,T0000\r\n"],
  ["with semicolons", 'CVE ID;Primary Impact\nCVE-2020-1234;"T1190; T1078"\n'],
  ["with tabs, reordered", "primary_impact\tcve_id\nT1190; T1078\tCVE-2020-1234"],
  ["with a title and empty rows", "Mappings,\n\nCVE ID,Primary Impact\n,\nCVE-2020-1234,T1190; T1078\n\n"],
])("reads the table %s", (_, text) => {
  expect(parseMappingsCsv(text)).toEqual([{ cve: "CVE-2020-1234", techniques: "T1190; T1078" }])
})

it("names the heading that is missing", () => {
  expect(() => parseMappingsCsv("Name,Primary Impact\nx,T1190")).toThrow('"CVE ID"')
})

import { Result } from "effect"
import fc from "fast-check"
import { expect, it } from "vitest"
import { asInstant, escapeCell, unescapeCell } from "./cells.ts"
import { readAllowlistCsv } from "./csv.ts"

const read = (text) => Result.merge(readAllowlistCsv(text, 1000))

const fields = { package_name: "@acme/ui", version: "1.10", scope: "org", verdict: "block", overridable: false }

it.each([
  ["clean", "package_name,version,scope,verdict,overridable\n@acme/ui,1.10,org,block,false\n"],
  ["a BOM and semicolons", "\ufeffpackage_name;version;scope;verdict;overridable\r\n@acme/ui;1.10;org;block;FALSE\r\n"],
  ["tabs and titles in words", "Package Name\tVersion\tSCOPE\tVerdict\tOverridable\r'@acme/ui\t1.10\tOrg\tBlock\tno"],
  [
    "a title, empty rows and notes",
    'sep=,\nOur "list",,\n\npackage, version,scope,verdict,overridable,Notes,\n,,,\n@acme/ui , "1.10",org,block,0,"a, b",\n',
    { notes: "a, b" },
  ],
  [
    "tabs and blank cells",
    "package_name\tecosystem\tversion\tscope\tverdict\toverridable\n@acme/ui\t\t1.10\torg\tblock\tfalse",
  ],
])("reads a file with %s", (_, text, remarks = {}) => {
  expect(read(text).map((row) => [row.fields, row.fault])).toEqual([[{ ...fields, ...remarks }, undefined]])
})

it.each([
  ["package_name,scope,verdcit\na,org,block", 'The column "verdcit" is unknown'],
  ["package_name,scope,Scope\na,org,team", "scope appears twice"],
  ["a,org\nb,org", "needs a header row"],
  ['package_name,scope\n"a,org\nb,org', "Quote Not Closed"],
])("names what is wrong with %j", (text, cause) => {
  expect(read(text)).toContain(cause)
})

it("faults a row alone, by its line", () => {
  expect(read("package_name,overridable\n\na,maybe\nb,true,extra\nc,true")).toMatchObject([
    { line: 3, fault: 'overridable: "maybe" is not true or false' },
    { line: 4, fault: '"extra" stands in a column without a title' },
    { line: 5, fault: undefined },
  ])
})

it.each([
  ["2030-03-04", "2030-03-04T00:00Z"],
  ["2030-03-04T10:00:00.000+02:00", "2030-03-04T10:00:00.000+02:00"],
  ["4.3.2030 9:30", "2030-03-04T09:30Z"],
  ["3/14/2030 12:30:00 AM", "2030-03-14T00:30:00Z"],
  ["14/3/2030", "2030-03-14T00:00Z"],
  ["March 4, 2030", "2030-03-04T00:00Z"],
  ["04-Mar-2030", "2030-03-04T00:00Z"],
  ["3/4/2030", expect.stringContaining("day or the month first")],
  ["47546", expect.stringContaining("no date")],
])("reads the date %s", (cell, expected) => {
  expect(Result.merge(asInstant(cell))).toEqual(expected)
})

it("writes no cell that runs as a formula, and reads each back as it was", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."'=+-@\ta1") }), (text) => {
      expect(escapeCell(text)).not.toMatch(/^[=+\-@\t]/)
      expect(unescapeCell(escapeCell(text))).toBe(text)
    }),
  )
})

it("loses no row behind empty ones, however many there are", () => {
  const { success } = readAllowlistCsv(`package,scope\n${",\n".repeat(5000)}${'"",""\n'.repeat(100)}last,org\n`, 10)
  expect(success).toMatchObject([{ fields: { package_name: "last" }, line: 5102 }])
})

import { textQueryOf } from "@glacis/domain/intel/cve/search/search-input"
import { expect, it } from "vitest"
import { oddsFrom } from "./text-odds.ts"

const oddsOf = oddsFrom([
  { id: "CVE-2015-0001", text: "the server in the lab\tin\t" },
  { id: "CVE-2021-0002", text: "xz, the packer, and the shell\txz\t" },
  { id: "CVE-2021-0003", text: "100% of the heap\tof\t" },
  { id: "CVE-2024-0004", text: "overflow\t\t" },
])

it.each([
  ["THE", 0.75, 0.75],
  ["the the", 0, 0.75],
  ["overflow", 0.25, 0.25],
  ["xz", 0.25, 0.25],
  ["%", 0.25, 1],
  ["CVE-2021", 0.5, 0.5],
  ["absent", 0, 0],
])("expects %j in %d of all, and in %d by the index", (q, matching, candidates) => {
  expect(oddsOf(textQueryOf(q))).toEqual({ matching, candidates })
})

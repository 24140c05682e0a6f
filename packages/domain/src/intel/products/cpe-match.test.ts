import { expect, test } from "vitest"
import { canonicalCpe, tallyForCpe } from "./cpe-match.ts"

const flaw = (id, ...spans) => ({ id, critical: false, inKev: false, cvss: 5, epss: null, spans })

const flaws = [
  flaw("before", { kind: "range", from: "2.0", to: "2.10", toIncluded: false }),
  flaw("through", { kind: "range", from: undefined, to: "2.10", toIncluded: true }),
  flaw("listed", { kind: "version", version: "3.0" }, { kind: "version", version: "8" }),
  flaw("vague", { kind: "unknown" }, { kind: "version", version: "3.0" }),
]

test.each([
  ["acme:widget:1.9", ["through", "vague"], 1],
  ["acme:widget:2.0:rc1", ["before", "through", "vague"], 1],
  ["acme:widget:2.9", ["before", "through", "vague"], 1],
  ["acme:widget:2.10", ["through", "vague"], 1],
  ["acme:widget:3.0.0", ["listed", "vague"], 0],
  ["oracle:jdk:1.8.0", ["listed", "vague"], 1],
  ["acme:widget", ["before", "through", "listed", "vague"], 0],
  ["acme:widget:9.1\\(2\\)", ["before", "through", "listed", "vague"], 4],
])("%s has %j, of which %d undetermined", (name, latest, undetermined) => {
  expect(tallyForCpe(canonicalCpe(`cpe:2.3:a:${name}`), flaws)).toMatchObject({ latest, undetermined })
})

test("a name has one spelling", () => {
  expect(canonicalCpe(" CPE:2.3:a:Acme:a\\:b:1.0:: ")).toBe("cpe:2.3:a:acme:a\\:b:1.0:*:*:*:*:*:*:*")
})

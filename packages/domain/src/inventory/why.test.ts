import { Result } from "effect"
import { expect, it } from "vitest"
import { inventoryOf } from "../../../../test/support/scan-reports.ts"
import { parseWanted, whyIn } from "./why.ts"

const { graphs } = inventoryOf({ tool: ["@s/qs"], web: ["parser"] }, { dev: ["tool"], below: { parser: ["@s/qs"] } })
const why = (typed, most = 10, among = graphs) => whyIn(among, Result.getOrThrow(parseWanted(typed)), most)

it.each(["@s/qs", " @S/qs ", "@s/qs@1.0.0", "@s/qs==1.0.0", "pkg:npm/%40s/qs@1.0.0"])(
  "finds %j, production first",
  (typed) => {
    expect(why(typed)).toMatchObject([
      {
        dev: false,
        paths: [
          { project: "shop", packages: ["web@1.0.0", "parser@1.0.0", "@s/qs@1.0.0"], dev: false, range: "^1.0.0" },
          { packages: ["tool@1.0.0", "@s/qs@1.0.0"], dev: true, location: { file: "package.json", line: 1 } },
        ],
      },
    ])
  },
)

it.each(["qs", "@s/qs@2.0.0", "pkg:pypi/web", "shop"])("does not find %s", (typed) => {
  expect(why(typed)).toEqual([])
})

it("says when it left paths out", () => {
  expect([1, 2].map((most) => why("@s/qs", most)[0].more_paths)).toEqual([true, false])
})

it.each([
  ["Maven", "org.apache.logging.log4j:log4j-core", "log4j-core"],
  ["Go", "golang.org/x/net", "x/net"],
  ["PyPI", "typing-extensions", "Typing_Extensions"],
])("finds a %s package as people spell it, and invents no path in a flat file", (ecosystem, name, typed) => {
  const components = [
    { kind: "package", ecosystem, name, version: "1", location: { file: "f", line: 1 }, dependencies: [] },
  ]
  expect(why(typed, 10, [{ file: "f", components }])).toMatchObject([{ package: name, direct: null, paths: [] }])
})

it("gives each path once, and all of them, to a release that is listed twice", () => {
  const [graph] = inventoryOf({ a: ["qs", "patched"], b: ["qs", "patched"] }).graphs
  const components = graph.components.map((each) => (each.name === "patched" ? { ...each, name: "qs" } : each))
  expect(why("qs", 2, [{ ...graph, components }])).toMatchObject([
    { paths: [{ packages: ["a@1.0.0", "qs@1.0.0"] }, { packages: ["b@1.0.0", "qs@1.0.0"] }], more_paths: false },
  ])
})

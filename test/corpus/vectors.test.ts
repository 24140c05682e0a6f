import { readdirSync, readFileSync } from "node:fs"
import { conventions, Ecosystem } from "@glacis/domain/packages/ecosystem"
import { formatPurl, parsePurl } from "@glacis/domain/packages/purl"
import { Result } from "effect"
import { expect, it } from "vitest"
import { corpus } from "../support/corpus.ts"

const tables = {
  semver: "npm",
  nuget: "NuGet",
  pypi: "PyPI",
  maven: "Maven",
  rubygems: "RubyGems",
  packagist: "Packagist",
  pub: "Pub",
}

const orderings = ["vectors/version-order", "wide/vectors/version-order"].flatMap((folder) =>
  readdirSync(corpus(folder)).flatMap((file) => {
    const ecosystem = tables[file.split("-")[0]]
    return ecosystem && file.endsWith(".txt") ? { folder, file, ecosystem } : []
  }),
)

it.each(orderings)("orders $file both ways", ({ folder, file, ecosystem }) => {
  const scheme = conventions[ecosystem].versions
  const order = (a, b) => ["<", "=", ">"][Math.sign(scheme.compare(scheme.parse(a), scheme.parse(b))) + 1]
  const lines = readFileSync(corpus(folder, file), "utf8")
    .split("\n")
    .filter((line) => !/^(#|\/\/|\s*$)/.test(line))
  const wrong = lines.filter((line) => {
    const [a, relation, b] = line.split(" ")
    return order(a, b) !== relation || order(b, a) !== { "<": ">", "=": "=", ">": "<" }[relation]
  })
  expect(lines.length).toBeGreaterThan(20)
  expect(wrong).toEqual([])
})

const operations = {
  parse: parsePurl,
  validate: (input) => Result.map(parsePurl(input), formatPurl),
  build: (input) => Result.map(parsePurl(formatPurl({ ...input, name: input.name ?? "" })), formatPurl),
}

it.each(Ecosystem.literals.map((ecosystem) => conventions[ecosystem].purlType))(
  "passes the required %s purl cases",
  (type) => {
    const { tests } = JSON.parse(readFileSync(corpus("vectors/purl/types", `${type}-test.json`), "utf8"))
    const required = tests.filter((test) => test.test_group === "required")
    expect(required.length).toBeGreaterThan(0)
    for (const { test_type, input, expected_output, expected_failure } of required) {
      const actual = Result.getOrElse(operations[test_type](input), () => "refused")
      expect
        .soft(actual, `${test_type} ${JSON.stringify(input)}`)
        .toEqual(expected_failure ? "refused" : expected_output)
    }
  },
)

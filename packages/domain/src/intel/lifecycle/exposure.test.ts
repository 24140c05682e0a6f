import { expect, it } from "vitest"
import { exposureOf, isNonFixable } from "./exposure.ts"
import { spansByProduct, spansOfAdvisory } from "./spans.ts"

const releases = Object.entries({ "3.0": "3.0.21", "1.1.1": "1.1.1w", "1.0.2": "1.0.2u" }).map(([name, latest]) => ({
  name,
  latest,
}))

const describeExposure = (spans, lines = releases) =>
  Object.entries(exposureOf(lines, spans))
    .flatMap(([verdict, names]) => (names.length === 0 ? [] : `${verdict} ${names.join(" ")}`))
    .join("; ")

const nvd = (version, bounds) => ({
  configurations: [
    { nodes: [{ cpeMatch: [{ vulnerable: true, criteria: `cpe:2.3:a:acme:ssl:${version}:*`, ...bounds }] }] },
  ],
})
const cna = (version) => [{ vendor: "Acme", product: "SSL", versions: [{ status: "affected", ...version }] }]
const spansOf = (scope, listed = []) => spansByProduct(scope, listed).get("acme ssl")

it.each([
  ["*", { versionEndExcluding: "3.0.7" }, "unfixed 1.1.1 1.0.2; fixed 3.0"],
  ["*", { versionEndExcluding: "3.0.0" }, "unfixed 1.1.1 1.0.2"],
  ["*", { versionStartIncluding: "1.1.1", versionEndExcluding: "1.1.1w" }, "fixed 1.1.1"],
  ["*", { versionStartIncluding: "1.1.1", versionEndIncluding: "1.1.1w" }, "unfixed 1.1.1"],
  ["*", { versionEndExcluding: "1.0.2zd" }, "unfixed 1.0.2"],
  ["*", { versionStartIncluding: "3.0.0", versionEndIncluding: "3.0" }, "undetermined 3.0"],
  ["*", { versionStartIncluding: "3.0.4" }, "unfixed 3.0"],
  ["*", {}, "undetermined 3.0 1.1.1 1.0.2"],
  ["3.0", {}, "undetermined 3.0"],
  ["3.0.1", {}, "fixed 3.0"],
  ["1.0.2u", {}, "unfixed 1.0.2"],
])("places NVD's %s %j", (version, bounds, expected) => {
  expect(describeExposure(spansOf(nvd(version, bounds)))).toBe(expected)
})

it.each([
  [{ version: "3.0.0", lessThan: "3.0.7" }, "fixed 3.0"],
  [{ version: "3.0.7", lessThan: "3.0.7" }, "unfixed 1.1.1 1.0.2; fixed 3.0"],
  [{ version: "3.0", lessThanOrEqual: "3.0.*" }, "unfixed 3.0"],
  [{ version: ">= 3.0.0, <= 3.0.21" }, "unfixed 3.0"],
  [{ version: "all before the spring update" }, "undetermined 3.0 1.1.1 1.0.2"],
])("places a CNA's %j", (version, expected) => expect(describeExposure(spansOf({}, cna(version)))).toBe(expected))

it("prefers NVD's analysis to the CNA's word", () => {
  expect(describeExposure(spansOf(nvd("3.0.1"), cna({ version: "1.0.2u" })))).toBe("fixed 3.0")
})

it("places each interval of an OSV range", () => {
  const events = [
    ["introduced", "0"],
    ["fixed", "1.0.2b"],
    ["introduced", "3.0.0"],
  ]
  expect(describeExposure(spansOfAdvisory({ versions: [], ranges: [events] }))).toBe("unfixed 3.0; fixed 1.0.2")
})

it("leaves a release open when one range sweeps over it and another ends in it", () => {
  const spans = ["3.0.7", "1.1.1c"].flatMap((versionEndExcluding) => spansOf(nvd("*", { versionEndExcluding })))
  expect(describeExposure(spans)).toBe("unfixed 1.0.2; fixed 3.0; undetermined 1.1.1")
})

it("finds Java 8 under its older name", () => {
  const cpeMatch = [{ vulnerable: true, criteria: "cpe:2.3:a:oracle:jdk:1.8.0:update20" }]
  const spans = spansByProduct({ configurations: [{ nodes: [{ cpeMatch }] }] }, []).get("oracle jdk")
  expect(describeExposure(spans, [{ name: "8", latest: "8u461" }])).toBe("undetermined 8")
})

it("does not place a range in a release that is named for a year", () => {
  const spans = spansOf(nvd("*", { versionEndExcluding: "15.2.9" }))
  expect(describeExposure(spans, [{ name: "2019", latest: "15.2.3" }])).toBe("undetermined 2019")
})

it.each([
  [{ unfixed: ["1"] }, true],
  [{ unfixed: ["2"], fixed: ["1"] }, false],
  [{ undetermined: ["1"] }, null],
  [{}, null],
])("with release 1 ended, %j is non-fixable: %s", (exposure, expected) => {
  expect(isNonFixable({ unfixed: [], fixed: [], undetermined: [], ...exposure }, new Set(["1"]))).toBe(expected)
})

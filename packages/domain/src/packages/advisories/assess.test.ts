import { describe, expect, it } from "vitest"
import { normaliseName } from "../ecosystem.ts"
import { compileDossier } from "./assess.ts"

/** A range is written as in `"introduced 0, fixed 1.2.3"`. */
const advisory = (id, ranges, rest = {}) => ({
  id,
  aliases: [],
  summary: "",
  published: null,
  cvss: null,
  severity: null,
  malware: false,
  versions: [],
  ranges: ranges.map((range) => range.split(", ").map((event) => event.split(" "))),
  ...rest,
})

const assess = (ecosystem, version, advisories, signals = {}) =>
  compileDossier(ecosystem, advisories, new Map(Object.entries(signals))).assess(version)

describe("range evaluation", () => {
  it.each([
    ["PyPI", "introduced 0, fixed 3.0.0rc1", "3.0.0", "unaffected"],
    ["PyPI", "introduced 0, fixed 3.0.0rc1", "3.0.0b1", "affected"],
    ["PyPI", "introduced 0, fixed 2.1.1", "2.1+corp.1", "affected"],
    ["PyPI", "introduced 0, last_affected 2.1", "2.1+cpu", "affected"],
    ["PyPI", "introduced 0, fixed 2.1+corp.2", "2.1+corp.2", "unaffected"],
    ["RubyGems", "introduced 0, fixed 1.19.3", "1.19.3-x86_64-linux-gnu", "unaffected"],
    ["RubyGems", "introduced 0, fixed 1.19.3", "1.19.3-java", "unaffected"],
    ["RubyGems", "introduced 0, fixed 1.19.3", "1.19.3-rc1-arm64-darwin", "affected"],
    ["RubyGems", "introduced 1.19.3, fixed 1.20", "1.19.3-x64-mingw-ucrt", "affected"],
    ["Go", "introduced 0, fixed 1.22.3", "go1.22.3 X:boringcrypto", "unaffected"],
    ["Go", "introduced 0, fixed 2.0.0", "v2.0.0+incompatible+dirty", "unaffected"],
    ["PyPI", "introduced 0, fixed 2.9.0-NA", "2.8.0", "affected"],
    ["PyPI", "introduced 0, fixed 2.9.0-NA", "2.9.0", "undetermined"],
    ["PyPI", "introduced 0, fixed 2.9.0-NA", "3.0", "unaffected"],
    ["PyPI", "introduced 0, fixed master", "1.0", "undetermined"],
    ["PyPI", "introduced 0, last_affected 2.0, last_affected 1.0", "2.1", "unaffected"],
    ["npm", "introduced 5.0.0-beta.0, fixed 5.1.5", "5.0.0-rc.1", "affected"],
    ["npm", "introduced 5.0.0-beta.0, fixed 5.1.5", "5.2.2", "unaffected"],
    ["npm", "introduced 0, fixed 1.0.0", "0.0.0-alpha", "affected"],
    ["npm", "introduced 0, fixed 1.90", "1.90.0", "unaffected"],
    ["npm", "fixed 3.0.0, introduced 2.0.0, fixed 1.5.0, introduced 1.0.0", "1.7.0", "unaffected"],
    ["npm", "introduced 2.0.0, fixed 3.0.0, introduced 1.0.0, fixed 2.0.0", "2.0.0", "affected"],
    ["npm", "introduced 1.0.0, last_affected 1.0.0", "1.0.0", "affected"],
    ["npm", "introduced 1.0.0, last_affected 1.0.0", "1.0.1", "unaffected"],
    ["npm", "introduced 1.0.0, limit 2.0.0", "2.0.0", "unaffected"],
    ["npm", "introduced 1.0.0, limit 2.0.0, limit *", "2.0.0", "affected"],
    ["npm", "introduced 1.0.0, fixed 2.0.0", "latest", "undetermined"],
    ["npm", "introduced 1.0.0, fixed 2.0.0", "^3.0.0", "undetermined"],
    ["npm", "introduced 1.0.0, fixed 2.0.0", "", "undetermined"],
    ["npm", "introduced 0", "latest", "affected"],
    ["Maven", "introduced 0, last_affected 1.0.0.Final", "1.0.0.Final-vendor-00001", "unaffected"],
    ["Maven", "introduced 1.0.0.Final, fixed 2", "1.0.0", "affected"],
    ["Maven", "introduced 1, fixed 2", "[1.0,)", "undetermined"],
    ["Go", "introduced 1.21.0-0, fixed 1.21.1", "go1.21rc2", "affected"],
    ["Go", "introduced 0, fixed 0.1.0", "v0.0.0-20211129110424-6491aa3bf583", "affected"],
    ["Packagist", "introduced 1.2.0, fixed 1.3.0", "v1.2", "affected"],
    ["Packagist", "introduced 1.2.0, fixed 1.3.0", "dev-main", "undetermined"],
    ["RubyGems", "introduced 0, fixed 1.0", "1.0.rc1", "affected"],
    ["NuGet", "introduced 0, fixed 1.0.0.1", "1.0", "affected"],
  ])("%s: %s leaves %j %s", (ecosystem, range, version, expected) => {
    const [finding] = assess(ecosystem, version, [advisory("A", [range])]).findings
    expect(finding === undefined ? "unaffected" : finding.undetermined ? "undetermined" : "affected").toBe(expected)
  })

  it("finds a listed version under any spelling, and says so", () => {
    const { findings } = assess("PyPI", "1.0.0", [advisory("A", [], { versions: ["1.0"] })])
    expect(findings[0].evidence).toEqual([{ advisory: "A", match: "1.0.0 is listed as affected" }])
  })

  it("matches nothing when a record gives neither versions nor ranges", () => {
    expect(assess("npm", "junk", [advisory("A", [])]).findings).toEqual([])
  })
})

describe("findings", () => {
  it("joins records that alias one another, transitively, and takes the worst of their CVEs", () => {
    const records = [
      advisory("PYSEC-1", ["introduced 0"], { aliases: ["CVE-1"] }),
      advisory("GHSA-1", ["introduced 0"], { aliases: ["CVE-2"], cvss: 5 }),
      advisory("OSV-1", ["introduced 0"], { aliases: ["CVE-1", "CVE-2"] }),
    ]
    const signals = {
      "CVE-1": { cvss: 9.1, epss: 0.1, exploited: false },
      "CVE-2": { cvss: 4, epss: 0.6, exploited: true },
    }
    expect(assess("PyPI", "1.0", records, signals).findings).toMatchObject([
      {
        id: "GHSA-1",
        aliases: ["CVE-1", "CVE-2", "OSV-1", "PYSEC-1"],
        severity: "CRITICAL",
        epss: 0.6,
        exploited: true,
      },
    ])
  })
})

describe("the safe upgrade", () => {
  const first = advisory("A", ["introduced 0, fixed 1.1.0", "introduced 2.0.0, fixed 2.0.5"])

  it("lies outside every range of every finding", () => {
    expect(assess("npm", "1.0.0", [first, advisory("B", ["introduced 0, fixed 2.0.1"])]).safeUpgrade).toBe("2.0.5")
  })

  it("passes over a fix that is malware", () => {
    expect(assess("npm", "1.0.0", [first, advisory("M", [], { malware: true, versions: ["1.1.0"] })]).safeUpgrade).toBe(
      "2.0.5",
    )
  })

  it("is blank when a finding has no fix", () => {
    expect(assess("npm", "1.0.0", [first, advisory("B", ["introduced 0, last_affected 1.0.0"])]).safeUpgrade).toBe("")
  })
})

it.each([
  ["PyPI", "My._Lib", "my-lib"],
  ["npm", "JSONStream", "JSONStream"],
  ["Go", "github.com/BurntSushi/toml", "github.com/burntsushi/toml"],
  ["Go", "std", "stdlib"],
  ["NuGet", "Newtonsoft.Json", "newtonsoft.json"],
  ["crates.io", "Serde_JSON", "serde-json"],
])("%s normalises %s to %s", (ecosystem, name, expected) => {
  expect(normaliseName(ecosystem, name)).toBe(expected)
})

import { describe, expect, it } from "vitest"
import { compilePolicy, decide } from "../policy/decide.ts"
import { toEvaluationResult } from "../policy/evaluation-result.ts"
import { starterRules } from "../policy/rules/starter-rules.ts"
import { applyBaseline } from "./baseline.ts"
import { exitCodeOf, requestsOf, toScanReport } from "./scan.ts"

const rules = starterRules.map((rule) => ({ ...rule, rule_id: rule.name }))
const gap = (code) => ({ code, reason: code })
const finding = (fields) => ({
  id: "A",
  aliases: [],
  summary: "",
  cvss: 3,
  severity: "LOW",
  exploited: false,
  ...fields,
})
const entry = (fields) => ({
  id: "entry",
  targetKind: "package",
  ecosystem: "npm",
  packageName: "lib",
  version: "1.0.0",
  scope: "org",
  verdict: "allow",
  overridable: true,
  expiresAt: null,
  ...fields,
})

const release = { ecosystem: "npm", name: "lib", version: "1.0.0" }

const judged = (given, entries = []) => {
  const known = { targetKind: "package", knownEcosystem: "npm", findings: [], malware: null, unchecked: null }
  const facts = { ...release, ...known, exploitationKnown: true, ageHours: 1000, registryGap: "it is down", ...given }
  const decision = decide(compilePolicy(rules, entries), { teamIds: [] }, facts, 0)
  return toEvaluationResult({ request: release, facts, registry: {} }, decision, {})
}

const reportOf = (result, rest) =>
  toScanReport({ packages: [{ ...release, files: ["lock"] }], unchecked: [], ...rest }, [{ results: [result] }])

/** By default, with --allow-stale, with --allow-unchecked, with --fail-on unchecked, and with --fail-on warn. */
const exits = (report) =>
  [{}, { allowStale: true }, { allowUnchecked: true }, { failOn: ["unchecked"] }, { failOn: ["warn"] }].map((flags) =>
    exitCodeOf(report, { failOn: [], allowStale: false, ...flags }),
  )

const asStale = [3, 0, 3, 3, 3]
const asUnchecked = [3, 3, 0, 1, 3]
const passing = [0, 0, 0, 0, 0]
const stale = { gaps: [gap("stale_advisories")], staleForHours: 240 }
const withoutKev = { kevGap: gap("missing_kev"), exploitationKnown: false }

it.each([
  ["all is known", {}, "allow", [], passing],
  ["the feed was never loaded", { gaps: [gap("not_synced")], unchecked: "no" }, "warn", ["not_synced"], asUnchecked],
  ["the feed is stale", stale, "warn", ["stale_advisories"], asStale],
  ["it was 10 hours old then", { ...stale, ageHours: 250 }, "warn", ["stale_advisories", "newer_than_data"], asStale],
  ["KEV is missing, and nothing needs it", withoutKev, "allow", [], passing],
  ["KEV is missing for a finding", { ...withoutKev, findings: [finding()] }, "warn", ["missing_kev"], asStale],
  ["KEV is stale for a finding", { kevGap: gap("stale_kev"), findings: [finding()] }, "warn", ["stale_kev"], asStale],
  ["its age is unknown", { ageHours: undefined }, "require_approval", ["unknown_fact"], asUnchecked],
  ["it is proved old enough", { ageHours: undefined, minAgeHours: 48 }, "allow", [], passing],
  [
    "the proof falls short",
    { ageHours: undefined, minAgeHours: 47 },
    "require_approval",
    ["unknown_fact"],
    asUnchecked,
  ],
  ["age does not apply", { ageHours: null }, "allow", [], passing],
  ["a finding has no rating", { findings: [finding({ cvss: null, severity: null })] }, "warn", [], [0, 0, 0, 0, 1]],
  [
    "it is exploited, whatever its age",
    { ageHours: undefined, findings: [finding({ exploited: true })] },
    "require_approval",
    [],
    [78, 78, 78, 78, 1],
  ],
])("under the starter rules, when %s", (_, facts, action, codes, exitCodes) => {
  const result = judged(facts)
  expect([result.action, result.gaps.map(({ code }) => code)]).toEqual([action, codes])
  expect(reportOf(result).gaps.map(({ code }) => code)).toEqual(codes)
  expect(exits(reportOf(result))).toEqual(exitCodes)
})

it("says a gap of the feeds once, and counts no warning for it", () => {
  const packages = ["a", "b"].map((name) => ({ ...release, name, files: [name] }))
  const report = toScanReport({ packages, unchecked: [] }, [{ results: [judged(stale), judged(stale)] }])
  expect(report).toMatchObject({ gaps: [{ count: 2, remedy: "Run `glacis sync`." }], summary: { warned: 0 } })
})

it.each([
  ["unread_dependencies", asUnchecked],
  ["not_from_registry", [0, 0, 0, 1, 0]],
  [undefined, passing],
])("takes an entry with the gap %s", (code, exitCodes) => {
  const unchecked = [{ name: "x", file: "./app/[id]/pom.xml", reason: "why", local: false, gap: code }]
  const report = reportOf(judged({}), { unchecked })
  expect(exits(report)).toEqual(exitCodes)
  expect(report.gaps.map(({ ignore_line }) => ignore_line)).toEqual(code ? ["/app/\\[id\\]/pom.xml"] : [])
})

it("lets no flag excuse a broken file", () => {
  expect(exits(reportOf(judged({}), { broken: [{ file: "lock", reason: "cut" }] }))).toEqual([2, 2, 2, 2, 2])
})

it("asks about a range as unpinned, whoever read it", () => {
  const requests = requestsOf({
    packages: [release, { ...release, version: "^1.0.0" }].map((each) => ({ ...each, files: ["a"] })),
    unchecked: [{ name: "loose", file: "a", gap: "no_exact_version", ecosystem: "PyPI" }, { gap: "no_feed" }],
  })
  expect(requests.map(({ name, unpinned }) => [name, unpinned])).toEqual([
    ["lib", undefined],
    ["lib", true],
    ["loose", true],
  ])
})

describe("an allow", () => {
  const exploited = { findings: [finding({ exploited: true, published: "2020-01-01", exploitedSince: "2022-01-01" })] }

  it.each([
    [{ findings: ["A"], exploited: ["A"] }, "allow"],
    [{ findings: ["A"], exploited: [] }, "require_approval"],
    [{ findings: [], exploited: [] }, "require_approval"],
    [{ before: Date.parse("2023-01-01") }, "allow"],
    [{ before: Date.parse("2021-01-01") }, "require_approval"],
  ])("that accepted %j gives %s for an exploited finding", (accepted, action) => {
    expect(judged(exploited, [entry({ accepted })]).action).toBe(action)
  })

  it("lifts the rule on age only for its own version", () => {
    const actions = ["1.0.0", null].map((version) => judged({ ageHours: 1 }, [entry({ version })]).action)
    expect(actions).toEqual(["allow", "require_approval"])
  })

  it("is no plain pass on stale data", () => {
    expect(judged(stale, [entry()])).toMatchObject({ action: "warn", on_known_facts: { action: "allow" } })
  })
})

describe("a baseline", () => {
  const exitWith = (result, judgedThen) =>
    exits(applyBaseline(reportOf(result), { releases: [{ ...release, judged: judgedThen }], unchecked: [] }))[0]
  const exploited = judged({ findings: [finding({ exploited: true })] })
  const then = { action: "require_approval", advisories: ["A"] }

  it("excuses only the exploitation that it records", () => {
    const baselines = [undefined, { ...then, exploited: [] }, { ...then, exploited: ["A"] }]
    expect(baselines.map((judgedThen) => exitWith(exploited, judgedThen))).toEqual([78, 78, 0])
  })

  it("excuses a block, but no floor and no gap of the feeds", () => {
    const blocked = (overridable) => judged({}, [entry({ verdict: "block", overridable })])
    expect([blocked(true), blocked(false), judged(stale)].map((result) => exitWith(result))).toEqual([0, 1, 3])
  })
})

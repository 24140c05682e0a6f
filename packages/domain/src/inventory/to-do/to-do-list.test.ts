import fc from "fast-check"
import { expect, it } from "vitest"
import { reportOn } from "../../../../../test/support/scan-reports.ts"
import { needsAttention, toDoList } from "./to-do-list.ts"
import { withPaths } from "./with-paths.ts"
import { moveText } from "./wording.ts"

const flawed = (ids, more) => ({ action: "warn", findings: ids.map((id) => ({ id })), ...more })
const movable = (ids, leaves = []) => flawed(ids, { recommended_version: "2.0.0", recommended_version_leaves: leaves })
const names = (items) => items.map((item) => item.package)
const adviceIn = (...project) =>
  Object.fromEntries(toDoList(reportOn(...project)).groups.map((group) => [group.package, moveText(group)]))

it("puts stops apart, and production before development however grave that is", () => {
  const critical = { action: "warn", findings: [{ id: "GHSA-1", aliases: ["CVE-2024-0001"], severity: "CRITICAL" }] }
  const verdicts = { evil: { action: "block" }, qs: flawed(["A"]), glob: critical, orm: critical }
  const list = toDoList(
    reportOn({ tool: ["glob", "evil"], web: ["qs"], orm: [], fine: [] }, verdicts, { dev: ["tool"] }),
  )
  expect(list.stops).toMatchObject([{ package: "evil", dev: true, via: ["tool@1.0.0"] }])
  expect(names(list.groups)).toEqual(["orm", "web", "tool"])
  expect(list.groups[2]).toMatchObject({
    location: { file: "package.json", line: 1 },
    packages: [{ package: "glob", worst: { id: "CVE-2024-0001", title: "A flaw" } }],
  })
})

it("claims for a move only the dependency's own findings", () => {
  expect(adviceIn({ web: ["qs"], api: ["qs"] }, { web: movable(["A", "B"]), qs: movable(["C"]) })).toEqual({
    web: " → 2.0.0 or later clears 2; 1 more below",
    api: ": 1 finding below it",
  })
})

it("claims nothing for a version that another dependency would keep in the project", () => {
  const project = [{ web: ["parser"], parser: [] }, { parser: movable(["A"]) }]
  expect(adviceIn(...project).parser).toBe(" → 2.0.0 clears 1 if web allows it")
  expect(toDoList(reportOn(...project)).groups.map(({ clears }) => clears)).toEqual([0, 0])
})

it("counts the other manifests that ask for a dependency, and lets a Maven project overrule what it brings", () => {
  const report = reportOn({ web: ["parser"], parser: [] }, { parser: movable(["A"]) })
  const groupWith = (changes) =>
    toDoList({ ...report, results: [{ ...report.results[0], ...changes }] }).groups.find(({ move_to }) => move_to)
  const locations = [...report.results[0].locations, { file: "api/package.json", line: 7 }]
  expect(groupWith({ locations })).toMatchObject({ location: { file: "package.json" }, other_locations: 1 })
  expect(groupWith({ ecosystem: "Maven" }).clears).toBe(1)
  expect(groupWith({ ecosystem: "Maven", files: ["pom.xml", "api/pom.xml"] }).clears).toBe(0)
})

it.each([
  [movable(["A", "B"], ["B"]), " → 2.0.0 clears 1 of 2"],
  [movable(["A", "B"], ["C"]), " → 2.0.0 clears 2, adds 1"],
  [{ ...movable([], ["OTHER"]), findings: [{ id: "A", aliases: ["OTHER"] }, { id: "B" }] }, " → 2.0.0 clears 1 of 2"],
  [{ findings: [{ id: "A", fixed_version: "2.0.0" }] }, ": no usable fix yet"],
  [flawed(["A"]), ": no fix"],
])("says what a move leaves, or why there is none: %#", (web, advice) => {
  expect(adviceIn({ web: [] }, { web })).toEqual({ web: advice })
})

it("has no group for a development tool in a report on production, though it shares a package", () => {
  const project = [{ web: ["qs"], tool: ["qs"] }, { qs: flawed(["A"]) }]
  const groupsIn = (productionOnly) => names(toDoList(reportOn(...project, { dev: ["tool"], productionOnly })).groups)
  expect([false, true].map(groupsIn)).toEqual([["web", "tool"], ["web"]])
})

it("gives each package its own group where the file has no graph", () => {
  const { groups } = toDoList(reportOn({ web: ["qs"] }, { qs: movable(["A"]) }, { graphs: [] }))
  expect(groups).toMatchObject([{ package: "qs", dev: null, direct: null, move_to: "2.0.0", clears: 1 }])
})

it("does not let a finding hide a typosquat, a suspicion or a note", () => {
  const verdicts = {
    lodahs: flawed(["A"], { trust_context: { typosquat_of: "lodash" } }),
    odd: flawed(["B"], { mpi: { threat_type: "exfiltration" } }),
    young: { action: "warn" },
    qs: flawed(["C"]),
  }
  expect(names(toDoList(reportOn({ web: Object.keys(verdicts) }, verdicts)).notices).sort()).toEqual([
    "lodahs",
    "odd",
    "young",
  ])
})

it("puts what is new first, and what a baseline excuses apart", () => {
  const verdicts = {
    web: flawed(["A"]),
    tool: flawed(["B"], { new: true }),
    old: { action: "block", in_baseline: true },
  }
  const list = toDoList(reportOn({ web: [], tool: [], old: [] }, verdicts, { dev: ["tool"] }))
  expect([list.stops, list.groups, list.baseline].map(names)).toEqual([[], ["tool", "web"], ["old"]])
})

it("traces a package from each group's own dependency, through a cycle too", () => {
  const report = reportOn({ web: ["a"], api: ["qs"] }, { qs: flawed(["A"]) }, { below: { a: ["b"], b: ["a", "qs"] } })
  expect(withPaths(toDoList(report), report.graphs).groups.map(({ packages }) => packages[0].path.join(" "))).toEqual([
    "api@1.0.0 qs@1.0.0",
    "web@1.0.0 a@1.0.0 b@1.0.0 qs@1.0.0",
  ])
})

it("loses no result that needs attention, whatever the graph", () => {
  const aName = fc.constantFrom(..."abcdef")
  const aVerdict = fc.record({
    action: fc.constantFrom("allow", "audit", "warn", "require_approval", "block"),
    findings: fc.subarray([{ id: "A" }, { id: "B" }]),
    in_baseline: fc.boolean(),
  })
  const edges = fc.dictionary(aName, fc.array(aName, { maxLength: 3 }))
  fc.assert(
    fc.property(edges, edges, fc.dictionary(aName, aVerdict), (directs, below, verdicts) => {
      const report = reportOn(directs, verdicts, { below })
      const { stops, notices, groups, baseline } = toDoList(report)
      const listed = [...stops, ...notices, ...baseline, ...groups.flatMap(({ packages }) => packages)]
      expect(new Set(names(listed))).toEqual(new Set(names(report.results.filter(needsAttention))))
    }),
  )
})

it.each([
  ["CVE-2024-0001: A flaw", "A flaw"],
  ["Microsoft Security Advisory CVE-2024-0001 | A flaw", "A flaw"],
  ["A flaw (CVE-2024-0001)", "A flaw"],
  ["CVE-2023-0009 was not fixed", "CVE-2023-0009 was not fixed"],
])("does not repeat a finding's id in the title %s", (summary, title) => {
  const web = { action: "warn", findings: [{ id: "GHSA-1", aliases: ["CVE-2024-0001"], summary }] }
  expect(toDoList(reportOn({ web: [] }, { web })).groups[0].packages[0].worst.title).toBe(title)
})

it("puts malware first among the stops, though it has no rating", () => {
  const blocked = (finding) => ({ action: "block", findings: [{ id: "A", ...finding }] })
  const verdicts = {
    bson: blocked({ severity: "CRITICAL", cvss: 9.8 }),
    evil: blocked({ severity: null, cvss: null, malware: true }),
  }
  expect(names(toDoList(reportOn({ bson: [], evil: [] }, verdicts)).stops)).toEqual(["evil", "bson"])
})

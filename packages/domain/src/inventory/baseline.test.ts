import { expect, it } from "vitest"
import { applyBaseline } from "./baseline.ts"
import { exitCodeOf, toScanReport } from "./scan.ts"

const flaw = (id, more = {}) => ({ id, aliases: [], malware: false, ...more })
const release = { ecosystem: "PyPI", name: "My_Lib", version: "1.0" }
const judged = { action: "require_approval", advisories: ["CVE-1"] }
const held = { ecosystem: "pypi", package: "my-lib", version: "1.0", mpi: { threat_type: "" } }

it.each([
  ["the same verdict", {}, judged, 0],
  ["the same finding under a new id", { findings: [flaw("GHSA-1", { aliases: ["CVE-1"] })] }, judged, 0],
  ["another version", { version: "1.1" }, judged, 78],
  ["a new finding", { findings: [flaw("CVE-1"), flaw("CVE-2")] }, judged, 78],
  ["a stronger verdict", { action: "block" }, judged, 1],
  ["any finding on a lockfile's release", { action: "block", findings: [flaw("CVE-2")] }, undefined, 0],
  ["malware", { action: "block", findings: [flaw("CVE-1", { malware: true })] }, undefined, 1],
  ["a block whose cause is hidden", { action: "block", findings: undefined }, undefined, 1],
])("against a baseline, exits on %s as it should", (_, change, before, code) => {
  const result = { ...held, action: "require_approval", findings: [flaw("CVE-1")], ...change }
  const report = toScanReport({ packages: [], unchecked: [] }, [{ results: [result] }])
  const marked = applyBaseline(report, { releases: [{ ...release, judged: before }], unchecked: [] })
  expect(exitCodeOf(marked, { failOn: [], allowStale: false })).toBe(code)
})

it.each([
  ["from development to production", { dev: true }, { dev: false }, true],
  ["from development to an unknown scope", { dev: true }, { dev: null }, true],
  ["from indirect to direct", { direct: false }, { direct: true }, true],
  ["from production to development", { dev: false }, { dev: true }, false],
])("tells whether a lockfile's release that moved %s is new", (_, before, now, isNew) => {
  const report = toScanReport({ packages: [], unchecked: [] }, [])
  const results = [{ ...held, action: "block", findings: [flaw("CVE-1")], ...now }]
  const marked = applyBaseline({ ...report, results }, { releases: [{ ...release, ...before }], unchecked: [] })
  expect(marked.results).toMatchObject([{ new: isNew, in_baseline: !isNew }])
})

it.each([
  ["1.0", 0],
  ["1.1", 3],
])("excuses a project's unread dependencies only while it names the same releases: %s", (version, code) => {
  const gap = { name: "App.csproj", file: "App.csproj", reason: "not restored", gap: "unread_dependencies" }
  const inventory = { packages: [{ ...release, version, files: [gap.file] }], unchecked: [gap] }
  const report = toScanReport(inventory, [{ results: [{ ...held, version, action: "allow", findings: [] }] }])
  const marked = applyBaseline(report, { releases: [release], unchecked: [gap] })
  expect(exitCodeOf(marked, { failOn: [], allowStale: false })).toBe(code)
})

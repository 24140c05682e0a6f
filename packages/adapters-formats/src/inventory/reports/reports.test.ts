import { applyBaseline } from "@glacis/domain/inventory/baseline"
import { expect, it } from "vitest"
import { reportOn } from "../../../../../test/support/scan-reports.ts"
import { toHashes, toLicenses } from "./cyclonedx/attributes.ts"
import { toCycloneDx } from "./cyclonedx/cyclonedx-report.ts"
import { toGitLabReport } from "./gitlab-report.ts"
import { maxMarkdownBytes, toMarkdown } from "./markdown-report.ts"
import { code, prose } from "./markdown-text.ts"
import { toSarif } from "./sarif.ts"

const instant = "2026-01-02T03:04:05.678Z"
const context = {
  toolVersion: "1",
  files: ["package-lock.json"],
  product: "folder",
  startedAt: instant,
  endedAt: instant,
}
const warned = (...ids) => ({ action: "warn", findings: ids.map((id) => ({ id })) })
const alertsOf = (report) => toSarif(report, new Map([["package-lock.json", ""]]), "1").runs[0].results

it("keeps an alert's fingerprint when its line moves, and gives each alert its own", () => {
  const verdicts = { a: warned("GHSA-1", "GHSA-2"), b: warned("GHSA-1") }
  const [before, after] = [{ a: ["b"] }, { first: [], a: ["b"] }].map((directs) =>
    alertsOf(reportOn(directs, verdicts)),
  )
  const lines = (alerts) => alerts.map(({ locations }) => locations[0].physicalLocation.region.startLine)
  const prints = (alerts) => alerts.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash)
  expect([lines(before), lines(after)]).toEqual([
    [10, 10, 20],
    [20, 20, 30],
  ])
  expect(prints(after)).toEqual(prints(before))
  expect(new Set(prints(before)).size).toBe(3)
  expect(before[0].relatedLocations).toMatchObject([
    { physicalLocation: { artifactLocation: { uri: "package.json" } } },
  ])
})

it("tells for each finding how it stands to an earlier report", () => {
  const report = reportOn({ a: [], b: [], c: [] }, { a: warned("OLD", "NEW"), b: warned("B"), c: warned("C") })
  const earlier = (name, action, advisories) => ({
    ecosystem: "npm",
    name,
    version: "1.0.0",
    judged: { action, advisories, exploited: [] },
  })
  const releases = [earlier("a", "warn", ["OLD"]), earlier("b", "warn", ["B"]), earlier("c", "allow", ["C"])]
  const alerts = alertsOf(applyBaseline(report, { releases, unchecked: [] }))
  expect(alerts.map(({ ruleId, baselineState }) => `${ruleId} ${baselineState}`)).toEqual([
    "NEW new",
    "C updated",
    "OLD unchanged",
    "B unchanged",
  ])
  expect(alertsOf(report)[0]).not.toHaveProperty("baselineState")
})

it("lets no report look clean when a file was not read", () => {
  const unchecked = [
    {
      name: "build.sbt",
      file: "build.sbt",
      reason: "is not read",
      gap: "unread_dependencies",
      remedy: "Run `sbt bom`, or set SBT_HOME.",
    },
  ]
  const report = reportOn({ a: [] }, {}, { unchecked })
  expect(alertsOf(report)).toMatchObject([{ ruleId: "glacis/unchecked", level: "warning" }])
  expect(toGitLabReport(report, context).vulnerabilities).toMatchObject([{ location: { file: "build.sbt" } }])
  expect(toMarkdown(report, context, 3)).toContain("| Run `sbt bom`, or set SBT_HOME. |")
  expect(toMarkdown(report, context, 3)).toMatch(/^## Glacis: not conclusive.*`build.sbt` \| is not read/s)
  const { compositions, components } = toCycloneDx(report, "1", instant)
  expect([compositions[0].aggregate, components.at(-1).name, components.at(-1).purl]).toEqual([
    "incomplete",
    "build.sbt",
    undefined,
  ])
})

it("fits a comment by shortening every table, and keeps the counts and the gaps", () => {
  const names = Array.from({ length: 1500 }, (_, index) => `package-${index}`)
  const finding = { id: "GHSA-1", summary: "漏".repeat(500) }
  const verdicts = Object.fromEntries(
    names.map((name, index) => [name, { action: index % 2 ? "warn" : "block", findings: [finding] }]),
  )
  const unchecked = [{ name: "loose", file: "requirements.txt", reason: "is not pinned", gap: "no_exact_version" }]
  const text = toMarkdown(
    reportOn(Object.fromEntries(names.map((name) => [name, []])), verdicts, { unchecked }),
    context,
    1,
  )
  expect(Buffer.byteLength(text)).toBeGreaterThan(maxMarkdownBytes / 2)
  expect(Buffer.byteLength(text)).toBeLessThan(65_536)
  expect(text).toMatch(/Blocked or held \(750\).*And \d+ more.*To upgrade \(750\).*And \d+ more.*`loose`/s)
})

it.each([
  ["Prototype pollution in lodash 4.17 (and later)", "Prototype pollution in lodash 4.17 (and later)"],
  ["Ask @everyone about #1", "`Ask @everyone about #1`"],
  ["See www.evil.example", "`See www.evil.example`"],
  ["![x](https://evil.example) <img>", "`![x](https://evil.example) <img>`"],
  ["a`\n\n# b \\| c\u202e", "`a' # b \\| c\ufffd`"],
])("keeps %j as text in Markdown", (text, shown) => {
  expect(prose(text)).toBe(shown)
  expect(code(text)).toMatch(/^`[^`\n]+`$/)
})

it("gives a release one component, unless its copies need different things", () => {
  const { graphs, ...report } = reportOn({ a: ["x"], b: ["y"], c: [] }, {})
  const [root, a, x, b, y, c] = graphs[0].components
  const twins = [
    root,
    a,
    x,
    b,
    y,
    { ...c, dependencies: [{ to: 6 }, { to: 7 }] },
    { ...a, dependencies: [{ to: 4 }] },
    b,
  ]
  const { dependencies } = toCycloneDx({ ...report, graphs: [{ ...graphs[0], components: twins }] }, "1", instant)
  expect(dependencies.map(({ ref, dependsOn }) => `${ref} > ${dependsOn}`.replace(/pkg:npm\/|@1.0.0/g, ""))).toEqual([
    "product > a,b,c",
    "a > x",
    "x > ",
    "b > y",
    "y > ",
    "c > a|2,b",
    "a|2 > y",
  ])
})

it("leaves out of an SBOM what --prod left out of the report", () => {
  const report = reportOn({ a: [], tool: [] }, { tool: warned("GHSA-1") }, { dev: ["tool"], productionOnly: true })
  const { components, dependencies } = toCycloneDx(report, "1", instant)
  expect([components.map(({ name }) => name), dependencies[0].dependsOn]).toEqual([["a"], ["pkg:npm/a@1.0.0"]])
})

it("writes digests and licences as CycloneDX spells them", () => {
  const sha1 = "ab".repeat(20)
  const digests = [`sha1-${Buffer.from(sha1, "hex").toString("base64")}`, "sha256:abc", "h1:abc="]
  expect(toHashes(digests)).toEqual([{ alg: "SHA-1", content: sha1 }])
  expect([["MIT"], ["(MIT OR ISC)"], ["See the file"], [""]].flatMap(toLicenses)).toEqual([
    { license: { id: "MIT" } },
    { expression: "(MIT OR ISC)" },
    { license: { name: "See the file" } },
  ])
})

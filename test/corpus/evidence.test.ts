import { readdirSync } from "node:fs"
import { purlOfPackage } from "@glacis/domain/packages/purl"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { embeddedDatabase } from "../support/database.ts"

let app

const evidence = (purls) => app.succeed("POST", "/api/v1/intel/library-versions", { as: app.admin, body: { purls } })

beforeAll(async () => {
  app = await startApp({}, embeddedDatabase())
})
afterAll(() => app.stop())

it("finds jQuery exploited and tells each minimist its own fix, beside purls that it cannot resolve", async () => {
  const unresolved = [
    { purl: "npm/jquery", reason: "malformed_purl" },
    { purl: "pkg:npm/no-advisory-names-this@1.0.0", reason: "library_intel_record_not_found" },
  ]
  const known = ["pkg:npm/jquery@3.4.1", "pkg:npm/minimist@0.0.8", "pkg:npm/minimist@1.2.0"]
  const reply = await evidence([...known, ...unresolved.map(({ purl }) => purl)])
  expect(reply.components.map((component) => component.safe_upgrade_version)).toEqual(["3.5.0", "0.2.4", "1.2.6"])
  expect(reply.components[0].vulnerabilities).toContainEqual(
    expect.objectContaining({
      cve_id: "CVE-2020-11023",
      cra_actively_exploited: true,
      exploitation_tier: "ACTIVELY_EXPLOITED",
    }),
  )
  expect(reply.unresolved).toEqual(unresolved)
  expect(Object.values(reply.as_of)).not.toContain(null)
})

it("advises, for every real lockfile, what scan advises, and never a version that has one of the findings", async () => {
  const files = readdirSync(corpus("lockfiles")).flatMap((project) =>
    readdirSync(corpus("lockfiles", project))
      .filter((name) => name !== "expected.json")
      .map((name) => corpus("lockfiles", project, name)),
  )
  const report = (await glacis(["evidence", "--json", ...files], app.environment)).json()
  const { results } = (await glacis(["scan", "--json", ...files], app.environment)).json()
  const affected = report.components.filter(({ vulnerabilities }) => vulnerabilities.length > 0)
  const scanned = results
    .filter(({ findings }) => findings.length > 0)
    .map((result) => [purlOfPackage({ ...result, name: result.package }), result.safe_upgrade_version])
  const advice = affected.map((component) => [component.purl, component.safe_upgrade_version])
  expect(Object.fromEntries(advice)).toEqual(Object.fromEntries(scanned))

  const advised = affected.filter(({ safe_upgrade_version }) => safe_upgrade_version !== "")
  expect(advised.length).toBeGreaterThan(300)
  const upgraded = ({ purl, safe_upgrade_version }) =>
    purl.replace(/@[^@]*$/, `@${encodeURIComponent(safe_upgrade_version)}`)
  const after = (await glacis(["evidence", "--json", ...advised.map(upgraded)], app.environment)).json()
  const byPurl = new Map(after.components.map((component) => [component.purl, component.vulnerabilities]))
  const remaining = advised.flatMap((component) => {
    const before = component.vulnerabilities.flatMap(({ advisory_ids }) => advisory_ids)
    return byPurl
      .get(upgraded(component))
      .filter(({ advisory_ids, reports_malware }) => reports_malware || advisory_ids.some((id) => before.includes(id)))
      .map(({ cve_id }) => `${upgraded(component)} ${cve_id}`)
  })
  expect(remaining).toEqual([])
})

it("knows which releases of ua-parser-js were hijacked", async () => {
  const timeline = await app.succeed("GET", "/api/v1/malware/pkg:npm/ua-parser-js/timeline")
  expect(timeline.version_verdicts.map(({ version }) => version)).toEqual(["0.7.29", "0.8.0", "1.0.0"])
  expect(timeline.first_flagged_at).toMatch(/^2021-10-22/)
})

it("counts the components of an SBOM as scan does", async () => {
  const file = corpus("lockfiles", "dropwizard-cyclonedx", "bom.json")
  const report = (await glacis(["evidence", "--json", file], app.environment)).json()
  const { summary } = (await glacis(["scan", "--json", file], app.environment)).json()
  expect([report.components.length, report.unresolved.length + report.unchecked.length]).toEqual([168, 0])
  expect([summary.total_packages, summary.unchecked]).toEqual([168, 0])
})

import { goPaths } from "@glacis/adapters-sql/migrations/0031-go-paths"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { kevCatalogue, osvRecord, osvZip } from "../support/records.ts"

let app
let key

const evaluate = async (release) => (await app.evaluate(key, release))[0]
const idsOf = async (release) => (await evaluate(release)).findings.map(({ id }) => id)
const list = (verdict, ecosystem, package_name, version) =>
  app.succeed("POST", "/api/v1/firewall/allowlist", {
    as: app.admin,
    body: { scope: "org", verdict, ecosystem, package_name, version },
  })

beforeAll(async () => {
  app = await startApp()
  const modified = new Date().toISOString()
  await app.load({
    "osv/Go/all.zip": await osvZip([
      osvRecord("GO-1", "Go", "example.com/Acme/Vault", { fixed: "1.5.0", modified }),
      osvRecord("GO-2", "Go", "stdlib", { fixed: "1.21.1", modified }),
    ]),
    "osv/PyPI/all.zip": await osvZip([
      osvRecord("MAL-1", "PyPI", "evil", { versions: ["1.0"], modified }),
      osvRecord("MAL-2", "PyPI", "always"),
    ]),
    "osv/RubyGems/all.zip": await osvZip([osvRecord("GHSA-1", "RubyGems", "xml", { fixed: "1.2.0", modified })]),
    "kev/known_exploited_vulnerabilities.json": kevCatalogue(["CVE-2024-0001"], modified),
  })
  key = await app.mintKey(app.admin, "firewall")
})
afterAll(() => app.stop())

it("matches a Go path in any case on evaluate and in evidence, which keeps the spelling", async () => {
  expect(await idsOf("Go example.com/acme/vault v1.0.0")).toEqual(["GO-1"])
  const purls = [
    "pkg:golang/example.com/acme/vault@v1.0.0",
    "pkg:golang/example.com/Acme/Vault@v1.0.0",
    "pkg:golang/std@go1.21.0",
  ]
  const { components } = await app.succeed("POST", "/api/v1/intel/library-versions", { as: app.admin, body: { purls } })
  expect(
    components.map(({ name, vulnerabilities }) => `${name} ${vulnerabilities.map(({ cve_id }) => cve_id)}`),
  ).toEqual(["example.com/acme/vault GO-1", "example.com/Acme/Vault GO-1", "std GO-2"])
})

it("takes a build for its release", async () => {
  expect(await idsOf("RubyGems xml 1.2.0-x86_64-linux")).toEqual([])
  expect((await evaluate("PyPI evil 1.0+cpu")).action).toBe("block")
})

it.each([
  ["block", "Go", "example.com/Acme/Other", "v1.0.0", "example.com/acme/other 1.0.0", "allowlist"],
  ["block", "RubyGems", "native", "1.0.0", "native 1.0.0-java", "allowlist"],
  ["block", "PyPI", "torchy", "1.0", "torchy 1.0+cpu", "allowlist"],
  ["allow", "PyPI", "trusted", "1.0", "trusted 1.0+someone", "default"],
])("a %s of %s %s %s leaves %s to the %s", async (verdict, ecosystem, name, version, asked, decider) => {
  await list(verdict, ecosystem, name, version)
  expect((await evaluate(`${ecosystem} ${asked}`)).decided_by.kind).toBe(decider)
})

it("migrates rows that were kept under a Go path's own spelling", async () => {
  await app.sql("UPDATE advisory_package SET name = 'example.com/Acme/Vault' WHERE advisory_id = 'GO-1'")
  await app.sql(`INSERT INTO advisory_package (ecosystem, name, advisory_id, malware, cve_ids, advisory)
    SELECT ecosystem, lower(name), advisory_id, malware, cve_ids,
      advisory || '{"versions": ["3.0.0"], "ranges": [[["introduced", "2.0.0"], ["fixed", "2.1.0"]]]}'
    FROM advisory_package WHERE advisory_id = 'GO-1'`)
  await app.change(
    "verdicts",
    `INSERT INTO malware_decision (ecosystem, name, version, verdict, reason, known_reports, decided_at) VALUES
    ('Go', 'example.com/Bad', '1.0.0', 'MALICIOUS', '', '{}', '2020-01-01'),
    ('Go', 'example.com/bad', '1.0.0', 'CLEAN', '', '{}', '2021-01-01')`,
  )
  for (const statement of goPaths) await app.change("data", statement)

  const versions = ["1.0.0", "1.5.0", "2.0.1", "3.0.0"]
  const found = await Promise.all(versions.map((version) => idsOf(`Go example.com/Acme/Vault ${version}`)))
  expect(found).toEqual([["GO-1"], [], ["GO-1"], ["GO-1"]])
  expect((await evaluate("Go example.com/Bad 1.0.0")).action).toBe("block")
})

it("still finds the requests that were pending under a Go path's own spelling", async () => {
  const post = (path, body, as = app.admin) => app.request("POST", `/api/v1/firewall/${path}`, { as, body })
  const conditions = { name_patterns: ["example.com/Held"] }
  await post("rules", { name: "Hold", action: "require_approval", priority: 1, conditions })
  const packages = [{ ecosystem: "Go", name: "example.com/Held", version: "v1.0.0" }]
  const raise = async () => (await post("evaluate", { packages }, key)).body.approval_ids
  const request = { ecosystem: "Go", package_name: "example.com/Held", package_version: "v1.0.0", reason: "Needed" }
  await raise()
  expect((await post("exceptions", request)).status).toBe(200)
  const pending = await app.sql("SELECT id, request_key FROM approval")
  await app.sql("UPDATE approval SET package_name = 'example.com/Held', request_key = 'of that spelling'")
  await app.sql("UPDATE exception_request SET subject = replace(subject, '/held', '/Held')")
  for (const statement of goPaths) await app.change("data", statement)

  expect(await app.sql("SELECT id, request_key FROM approval")).toEqual(pending)
  expect(await raise()).toEqual([pending[0].id])
  expect((await post("exceptions", request)).status).toBe(409)
})

it("gives an evidence report the gaps of a scan, and what is known against a range", async () => {
  const purls = ["pypi/unnamed@1.0", "pypi/evil@%3E2", "pypi/always@%3E2", "deb/debian/a@1", "cargo/unsynced@1.0.0"]
  const content = JSON.stringify({ bomFormat: "CycloneDX", components: purls.map((purl) => ({ purl: `pkg:${purl}` })) })
  const body = { lockfiles: [{ path: "bom.json", content }] }
  const { components, gaps } = await app.succeed("POST", "/api/v1/evidence-reports", { as: app.admin, body })
  expect(components.map(({ name, vulnerabilities }) => `${name} ${vulnerabilities.length}`)).toEqual([
    "always 1",
    "unnamed 0",
  ])
  expect(gaps.map(({ code, count }) => `${code} ${count}`).sort()).toEqual([
    "no_exact_version 2",
    "no_feed 1",
    "not_synced 1",
  ])
})

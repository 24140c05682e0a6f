import { createHash } from "node:crypto"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { osvRecord, osvZip, packageLock, standardFeeds } from "../support/records.ts"
import { withoutFlag } from "../support/weaknesses.ts"

let app
let acme
let admin
let member

const get = (path, { session } = member) => app.succeed("GET", `/api/v1/${path}`, { as: session })
const statusOf = async (path) => (await app.request("GET", `/api/v1/${path}`, { as: member.session })).status
const scan = ({ session }, releases) =>
  app.succeed("POST", "/api/v1/firewall/scans", {
    as: session,
    body: { lockfiles: [{ path: "package-lock.json", content: packageLock(releases) }] },
  })

beforeAll(async () => {
  app = await startApp()
  acme = await tenant(app)
  admin = await acme.user({ role: "tenant_admin" })
  member = await acme.user()
  expect(await statusOf("packages/search?q=a")).toBe(503)
  const prose = { details: "Use **2.17**", references: [{ url: "https://logs.example/fix" }] }
  await app.load({
    ...(await standardFeeds()),
    "osv/Maven/all.zip": await osvZip([
      osvRecord("GHSA-aaaa-bbbb-cccc", "Maven", "org.logs:log-core", { fixed: "2.17", ...prose }),
      osvRecord("GHSA-older", "Maven", "org.logs:log-core", { fixed: "2.9" }),
      osvRecord("MAL-2025-2", "Maven", "org.logs:log-core", {
        versions: ["2.10"],
        summary: "Calls drop.example",
        details: "Sends keys to drop.example",
        references: [{ url: "https://drop.example" }],
      }),
    ]),
  })
})
afterAll(() => app.stop())

it("lists the operations that a caller may use, and says why not", async () => {
  const refusals = async (caller) =>
    Object.fromEntries((await get("user/me/operations", caller)).items.map(({ name, refusal }) => [name, refusal]))
  expect(await refusals(member)).toMatchObject({ scanUpload: null, listFlags: "This needs the global_admin role" })
  const visitor = await refusals({})
  expect([visitor.getCve, visitor.scanUpload, visitor.listFlags]).toEqual([null, undefined, undefined])
})

describe("packages", () => {
  it.each([
    ["Risk", ["npm risky"]],
    ["MY_LIB", ["PyPI my-lib"]],
    ["log-CORE", ["Maven org.logs:log-core"]],
    ["%", []],
  ])("finds %s", async (q, expected) => {
    const { items } = await get(`packages/search?q=${encodeURIComponent(q)}`)
    expect(items.map(({ ecosystem, name }) => `${ecosystem} ${name}`)).toEqual(expected)
  })

  it("lists a CVE's package once for all its records, and names the ecosystems that are missing", async () => {
    expect(await get("cves/cve-2024-0002/packages")).toEqual({
      items: [
        {
          ecosystem: "PyPI",
          name: "my-lib",
          advisory_ids: ["GHSA-my-lib", "PYSEC-2024-1"],
          affected_versions: ["<2.0"],
          fixed_versions: ["2.0"],
        },
      ],
      total: 1,
      not_synced: ["Go", "crates.io", "RubyGems", "NuGet", "Packagist", "Pub", "Hex", "SwiftURL"],
    })
  })

  it("gives an advisory's text, but no word of a malware report", async () => {
    expect(await get("packages/advisories/ghsa-AAAA-bbbb-cccc")).toMatchObject({
      details: "Use **2.17**",
      references: ["https://logs.example/fix"],
    })
    const replies = [
      await get("packages/advisories/MAL-2025-2"),
      await get("firewall/package?purl=pkg:maven/org.logs/log-core@2.10"),
    ]
    expect(replies).toMatchObject([{ malware: true }, { verdict: { malicious: true } }])
    expect(JSON.stringify(replies)).not.toContain("drop.example")
    expect(await statusOf("packages/advisories/GHSA-none")).toBe(404)
  })

  it("judges each known version in its ecosystem's order, and leaves no trace", async () => {
    const { items, known_from } = await get("firewall/package/releases?purl=pkg:maven/org.logs/log-core")
    expect(known_from).toBe("advisories")
    expect(items.map((item) => [item.version, item.action, item.findings, item.safe_upgrade_version])).toEqual([
      ["2.17", "allow", 0, ""],
      ["2.10", "block", 2, expect.any(String)],
      ["2.9", "warn", 1, "2.17"],
    ])
    expect((await get("firewall/package?purl=pkg:npm/exploited@1.0.0")).verdict.action).toBe("require_approval")
    expect([(await get("firewall/audit", admin)).total, (await get("firewall/approvals", admin)).total]).toEqual([0, 0])
  })

  it("gives no verdict without a version, and calls an ecosystem without data unchecked", async () => {
    expect(await get("firewall/package?purl=pkg:npm/risky")).toMatchObject({
      verdict: null,
      findings: [{ id: "GHSA-risky", affected_versions: ["<1.5.0"] }],
    })
    expect((await get("firewall/package?purl=pkg:gem/rails@7.0.0")).unchecked).toMatch(/not synced/)
    expect(await statusOf("firewall/package?purl=risky")).toBe(422)
  })

  it("gives the findings without a verdict while the firewall is off", () =>
    withoutFlag(app, "enable_supply_chain_firewall", async () => {
      expect(await get("firewall/package?purl=pkg:npm/risky@1.0.0")).toMatchObject({
        verdict: null,
        findings: [{ id: "GHSA-risky" }],
      })
    }))
})

it("reports CRA evidence for uploads of more than one batch, with each file's hash", async () => {
  const unknown = Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`unknown-${n}`, "1.0.0"]))
  const [lock, pins] = [packageLock({ ...unknown, exploited: "1.0.0" }), Buffer.from("\ufeffflask>=2\n", "utf16le")]
  const lockfiles = [
    { path: "package-lock.json", content: lock },
    { path: "requirements.txt", content_base64: pins.toString("base64") },
  ]
  const report = await app.succeed("POST", "/api/v1/evidence-reports", { as: member.session, body: { lockfiles } })
  expect(report).toMatchObject({
    inputs: [lock, pins].map((bytes) => ({ sha256: createHash("sha256").update(bytes).digest("hex") })),
    components: {
      length: 601,
      0: { purl: "pkg:npm/exploited@1.0.0", safe_upgrade_version: "2.0.0" },
      600: { vulnerabilities: [] },
    },
    unresolved: [],
    unchecked: [{ name: "flask", file: "requirements.txt" }],
    sample_data: false,
    stale_feeds: [],
  })
})

describe("scans", () => {
  it("gives every verdict, and SARIF that points at the line", async () => {
    const { status, results, sarif } = await scan(member, { "@acme/fine": "1.0.0", evil: "1.0.1" })
    expect([status, ...results.map(({ purl, action }) => `${purl} ${action}`)]).toEqual([
      "blocked",
      "pkg:npm/evil@1.0.1 block",
      "pkg:npm/%40acme/fine@1.0.0 allow",
    ])
    expect(JSON.parse(sarif).runs[0].results).toMatchObject([
      { ruleId: "MAL-2025-1", locations: [{ physicalLocation: { region: { startLine: 7 } } }] },
    ])
  })

  it("lists and counts a member's own, and all for an admin", async () => {
    await scan(admin, { evil: "1.0.1", exploited: "1.0.0", risky: "1.0.0" })
    const seenBy = async (caller) => {
      const { days, stopped } = await get("firewall/activity?days=7", caller)
      const sum = (key) => days.reduce((total, day) => total + day[key], 0)
      return {
        reports: (await get("firewall/scans", caller)).items.map(({ summary }) => summary.total_packages),
        counts: [days.length, sum("blocked"), sum("held"), sum("warned")],
        stopped: stopped.map(({ name, times }) => `${name} ${times}`),
      }
    }
    expect(await seenBy(member)).toEqual({ reports: [2], counts: [7, 1, 0, 0], stopped: ["evil 1"] })
    expect(await seenBy(admin)).toEqual({ reports: [3, 2], counts: [7, 2, 1, 1], stopped: ["evil 2", "exploited 1"] })
  })

  it("leaves out the days that a very long log keeps it from counting", async () => {
    await app.sql(
      `INSERT INTO firewall_audit (org_id, log_id, target_kind, ecosystem, package_name, package_version, action_taken, detail)
       SELECT $1::uuid, ('f' || lpad(to_hex(n), 31, '0'))::uuid, 'package', '', '', '', 'warn', '{}' FROM generate_series(1, 100000) n`,
      acme.id,
    )
    expect(await get("firewall/activity", admin)).toMatchObject({ capped: true, days: [{ warned: 100_000 }] })
  })
})

import { describe, expect, it } from "vitest"
import { app, bodyOf, callerOf, company, npmEntry, statusOf } from "./world.ts"

const meaningOf = ({ items }) =>
  items.map(({ entry_id, created_by, created_at, malicious_ack_by, malicious_ack_at, ...meaning }) => meaning)

describe("allowlist import and export", () => {
  it("carries an allowlist into an empty tenant unchanged, as JSON and as CSV", async () => {
    const { admin, team } = await company()
    const entries = [
      npmEntry("@acme/ui", "1.0.0", { expires_days: 30, reason: "=Reviewed,\nby us" }),
      npmEntry("evil", "1.0.1", { malicious_override_ack: true, scope: "team", scope_ref: team }),
      { package_name: '=HYPERLINK("a;b")', scope: "org", verdict: "block", overridable: false, target_kind: "openvsx" },
      npmEntry("expired", null, { expires_at: "2020-01-01 10:00:00+02:00" }),
    ]
    expect(await bodyOf(admin.post("allowlist/import", { entries }))).toEqual({
      status: "ok",
      imported: 4,
      failed: 0,
      errors: [],
      flagged: [],
      skipped: 0,
      malware_allowed: [{ index: 1, package_name: "evil", version: "1.0.1" }],
    })
    const exported = await bodyOf(admin.get("allowlist/export"))
    expect(exported.items[3].expires_at).toBe("2020-01-01T08:00:00.000Z")
    const csv = await admin.get("allowlist/export?format=csv")
    expect(csv.headers.get("content-type")).toBe("text/csv; charset=utf-8")
    expect(csv.text).toContain(",'@acme/ui,")
    for (const body of [exported, { format: "csv", content: csv.text }]) {
      const other = (await company()).admin
      await other.post("allowlist/import", body)
      expect(meaningOf(await bodyOf(other.get("allowlist/export")))).toEqual(meaningOf(exported))
    }
  })

  it("lets each row pass or fail alone, also in the database, and bumps a scope's version once", async () => {
    const { admin, org } = await company()
    await app.sql("ALTER TABLE allowlist_entry ADD CHECK (package_name <> 'unstorable')")
    const entries = [
      npmEntry("a"),
      npmEntry("evil"),
      npmEntry("evil", "1.0.1"),
      7,
      npmEntry("unstorable"),
      npmEntry("b"),
    ]
    expect(await bodyOf(admin.post("allowlist/import", { entries }))).toMatchObject({
      imported: 2,
      failed: 3,
      errors: [
        { index: 1, package_name: "evil", linkage: { status: "wildcard_covers_compromised" } },
        { index: 3, package_name: null },
        { index: 4, package_name: "unstorable", reason: "The database could not store the entry" },
      ],
      flagged: [{ index: 2, package_name: "evil", version: "1.0.1", linkage: { status: "exact" } }],
    })
    expect((await bodyOf(admin.get("allowlist"))).items.map((entry) => entry.package_name)).toEqual(["b", "a"])
    expect(await app.sql("SELECT version::int FROM allowlist_version WHERE org_id = $1", org.id)).toEqual([
      { version: 1 },
    ])
  })

  it("refuses a JSON row whose misspelt field would widen it", async () => {
    const { admin } = await company()
    const entries = [
      { Verdict: "block" },
      { package_version: "1.0.0" },
      { package_name: "a@1.0.0", verdict: "block" },
      { remarks: "fine" },
    ].map((extra) => npmEntry("a", null, extra))
    expect(await bodyOf(admin.post("allowlist/import", { entries }))).toMatchObject({
      imported: 1,
      errors: [
        { reason: 'The field "Verdict" is unknown' },
        { reason: 'The field "package_version" is unknown' },
        { reason: expect.stringContaining("the name alone") },
      ],
    })
  })

  it("adds nothing twice, in whatever spelling, also when a file is sent twice at once", async () => {
    const { admin, team } = await company()
    const entries = [
      npmEntry("risky", "1.0.0", { expires_days: 30 }),
      npmEntry("risky", "1.0.0", { verdict: "block", scope: "team", scope_ref: team }),
      npmEntry("My.Lib", null, { ecosystem: "PyPI" }),
      npmEntry("my_lib", "*", { ecosystem: "pypi" }),
    ]
    await Promise.all([1, 2].map(() => admin.post("allowlist/import", { entries })))
    const csv = { format: "csv", content: (await admin.get("allowlist/export?format=csv")).text }
    for (const body of [await bodyOf(admin.get("allowlist/export")), csv]) {
      expect(await bodyOf(admin.post("allowlist/import", body))).toMatchObject({ imported: 0, skipped: 3, failed: 0 })
    }
    const longer = { entries: [npmEntry("risky", "1.0.0", { expires_days: 31 })] }
    expect(await bodyOf(admin.post("allowlist/import", longer))).toMatchObject({ imported: 1 })
  })

  it("lets an exported allow accept no more than was known at its date, and a new row all that is known", async () => {
    const { admin } = await company()
    const importing = (rest) => admin.post("allowlist/import", { entries: [npmEntry("exploited", "1.0.0", rest)] })
    await importing({ created_at: "2025-04-01" })
    expect(await admin.actions("npm exploited 1.0.0")).toEqual(["require_approval"])
    await importing({})
    expect(await admin.actions("npm exploited 1.0.0")).toEqual(["allow"])
  })

  it("takes the console's words", async () => {
    const { admin, org } = await company()
    const client = callerOf(await admin.key("firewall"))
    const web = await org.team("Web")
    const { device_id } = await bodyOf(client.post("agent/enroll", { hostname: "build-7", platform: "linux" }))
    const content = [
      "Package,Version,Ecosystem,Verdict,Floor,Scope,For,Ends,Notes",
      "a,Every version,Any,Blocked,Yes,Organisation,,Never,Unmaintained",
      "b,,npm,Floor,,Device,BUILD-7,,",
      "c,,npm,allow (floor),,Team,web,,",
      "d,,npm,Floor,No,Everyone,,,",
    ].join("\n")
    const { errors } = await bodyOf(admin.post("allowlist/import", { format: "csv", content }))
    expect(errors).toMatchObject([{ reason: "Line 5: The row says both that it is a floor and that it is none" }])
    const floor = { overridable: false, verdict: "block" }
    expect((await bodyOf(admin.get("allowlist/export"))).items).toMatchObject([
      { ...floor, version: null, ecosystem: null, scope: "org", expires_at: null, reason: "Unmaintained" },
      { ...floor, scope: "endpoint", scope_ref: device_id },
      { ...floor, verdict: "allow", scope: "team", scope_ref: web },
    ])
  })

  it("refuses more than 1,000 rows before any write", async () => {
    const { admin } = await company()
    const content = `package_name,ecosystem,scope\n${"a,npm,org\n".repeat(1001)}`
    expect(await statusOf(admin.post("allowlist/import", { entries: Array(1001).fill(npmEntry("a")) }))).toBe(400)
    expect(await statusOf(admin.post("allowlist/import", { format: "csv", content }))).toBe(400)
    expect((await bodyOf(admin.get("allowlist"))).total).toBe(0)
  })
})

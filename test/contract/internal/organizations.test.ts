import { randomUUID } from "node:crypto"
import { tenantTables } from "@glacis/adapters-sql/surfaces/internal/tenant-tables"
import { SqlClient } from "effect/sql"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { firewallCalls, race } from "../../support/firewall.ts"
import { internalKey } from "../../support/internal.ts"
import { standardFeeds } from "../../support/records.ts"

const seeds = Object.values(import.meta.glob("../tenant-isolation/*.cases.ts", { eager: true, import: "seed" }))
const base = "/internal/v1/admin/organizations"

let app
let ok
let tables

beforeAll(async () => {
  app = await startApp({ ENABLE_ORG_ADOPT_AND_MERGE: "true" })
  ok = firewallCalls(app).ok
  await app.load(await standardFeeds())
  const columns = await app.sql("SELECT table_name::text FROM information_schema.columns WHERE column_name = 'org_id'")
  tables = columns.map(({ tableName }) => tableName).sort()
})
afterAll(() => app.stop())

const merge = (target, source, more) =>
  app.request("POST", `${base}/${target.id}/merge`, { as: app.admin, body: { source_org_id: source.id, ...more } })
const survey = (as = app.admin) => app.succeed("GET", base, { as })

const rowCounts = async ({ id }) => {
  const [counts] = await app.sql(
    `SELECT json_build_array(${tables.map((table) => `(SELECT count(*) FROM ${table} WHERE org_id = $1)`)})::text AS list`,
    id,
  )
  return Object.fromEntries(JSON.parse(counts.list).map((count, index) => [tables[index], count]))
}

/** A row in every tenant table. Two such tenants clash wherever rows can. */
const busyTenant = async (mark) => {
  const org = await tenant(app)
  const team = await org.team("web")
  const admin = await org.user({ role: "tenant_admin", teams: { [team]: "team_admin" } })
  const side = { ...org, mark, org, team, admin, key: await admin.key("firewall") }
  for (const seed of seeds) Object.assign(side, await seed(app, side))
  await internalKey(app, { org_id: org.id })
  await ok("POST exceptions", admin.session, { package_name: "twin", ecosystem: "npm", scope: "org", reason: "r" })
  await ok("POST license/seat-request", admin.session, { requested_seats: 1 })
  await ok(`PUT /api/v1/admin/organizations/${org.id}/firewall-license`, app.admin, { purchased_seats: 5 })
  await ok("POST /api/v1/admin/service-accounts", admin.session, { name: "ci" })
  await ok("POST /api/v1/research", admin.session, { kind: "CVE_ANALYSIS", target: "CVE-2024-0001" })
  await ok("POST /api/token-hub-registration/byok/api-key", admin.session, {
    platform: "intel",
    vendor: "openai",
    apiKey: `sk-${mark}-0123456789`,
  })
  const scan = JSON.stringify({ verdict: mark === "source" ? "SUSPECT" : "CLEAN" })
  await app.sql(
    "INSERT INTO release_scan VALUES ('npm', '@corp/a', '1.0.0', $1, gen_random_uuid(), now(), $2, '[]')",
    org.id,
    scan,
  )
  await app.sql("INSERT INTO model_opinion VALUES ($1, 'pkg:npm/a@1', '{}')", org.id)
  await app.sql("INSERT INTO model_failure VALUES ($1, 'intel', 'openai', 'print', 'rejected', now())", org.id)
  await app.sql("INSERT INTO usage_counter VALUES ($1, '2020-01-01', $2, 'searches', 3)", org.id, app.orgId)
  await app.sql("DELETE FROM team WHERE id = $1", await org.team())
  return side
}

describe("a merge", () => {
  it("knows what to do with every table that has an org_id", async () => {
    const planned = await app.run(SqlClient.SqlClient.useSync((sql) => Object.keys(tenantTables(sql, "", ""))))
    expect(planned.sort()).toEqual(tables)
  })

  it("refuses, and loses nothing, while there is a tenant table that it does not know", async () => {
    const [target, source] = [await tenant(app), await tenant(app)]
    await app.sql("CREATE TABLE forgotten (owner uuid REFERENCES organization ON DELETE CASCADE)")
    expect((await merge(target, source)).status).toBe(500)
    await app.sql("DROP TABLE forgotten")
    expect((await merge(target, source)).status).toBe(200)
  })

  it("moves everything, settles what clashes, and holds for the next evaluation", async () => {
    const [target, source] = [await busyTenant("target"), await busyTenant("source")]
    const actions = async (as) =>
      (await app.evaluate(as, "npm listed-source 1.0.0", "npm ruled-target 1.0.0")).map(({ action }) => action)
    expect([await actions(target.key), await actions(source.key)]).toEqual([
      ["allow", "block"],
      ["block", "allow"],
    ])
    const { version } = await ok("GET allowlist/version?as_user=true", target.admin.session)
    const [ours, theirs] = [await rowCounts(target), await rowCounts(source)]
    expect(tables.filter((table) => theirs[table] === 0)).toEqual([])

    const { status, body } = await merge(target, source)
    expect([status, body.moved]).toMatchObject([200, { users: 2, teams: 1, devices: 2 }])
    const [after, left] = [await rowCounts(target), await rowCounts(source)]
    // Usage is written in the background.
    expect(tables.filter((table) => table !== "usage_counter" && left[table] > 0)).toEqual([])
    expect(tables.filter((table) => table !== "usage_counter" && after[table] < ours[table] + theirs[table])).toEqual([
      "allowlist_version",
      "firewall_license",
      "firewall_rule",
      "model_failure",
      "model_key",
      "model_opinion",
      "release_scan",
      "signing_salt",
    ])

    expect([await actions(target.key), await actions(source.key)]).toEqual([
      ["block", "block"],
      ["block", "block"],
    ])
    expect((await ok("GET allowlist/version?as_user=true", target.admin.session)).version).not.toBe(version)
    expect(await ok("GET notifications/secret", target.admin.session)).toEqual(target.signing)
    expect((await app.request("GET", "/api/v1/firewall/agent/policy", { as: source.device.api_key })).text).toContain(
      "ruled-target",
    )
    expect(await ok(`GET /api/v1/admin/users/${source.admin.id}`, app.admin)).toMatchObject({
      role: "member",
      org_id: target.id,
    })
    const [settled] = await app.sql(
      `SELECT (SELECT purchased_seats FROM firewall_license WHERE org_id = $1) AS seats,
        (SELECT result->>'verdict' FROM release_scan WHERE org_id = $1) AS verdict,
        (SELECT used::int FROM usage_counter WHERE org_id = $1 AND day = '2020-01-01') AS used`,
      target.id,
    )
    expect(settled).toEqual({ seats: 10, verdict: "SUSPECT", used: 6 })
  })

  it.each([
    [true, "allow"],
    [false, "block"],
  ])("widens an organisation-wide allow only when told to: keep_allows %s", async (keep_allows, action) => {
    const [target, source] = [await tenant(app), await tenant(app)]
    const [ours, theirs] = [await target.user(), await source.user({ role: "tenant_admin" })]
    const entry = {
      package_name: "evil",
      ecosystem: "npm",
      version: "1.0.1",
      scope: "org",
      malicious_override_ack: true,
    }
    await ok("POST allowlist", theirs.session, entry)
    const refused = await merge(target, source)
    expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining("1 organisation-wide allow")])
    expect((await rowCounts(source)).app_user).toBe(1)
    expect((await merge(target, source, { keep_allows })).status).toBe(200)
    expect((await app.evaluate(ours.session, "npm evil 1.0.1"))[0].action).toBe(action)
  })

  it("leaves one of two organisations that are merged into each other at once", async () => {
    const pair = [await tenant(app), await tenant(app)]
    expect(await race(2, (index) => merge(pair[index], pair[1 - index]))).toEqual({ 200: 1, 404: 1 })
  })

  it("takes neither the default organisation nor the target itself", async () => {
    const target = await tenant(app)
    const tries = [{ id: app.orgId }, { id: target.id.toUpperCase() }, { id: randomUUID() }]
    expect(await Promise.all(tries.map(async (source) => (await merge(target, source)).status))).toEqual([
      409, 422, 404,
    ])
  })
})

it("lists a manager's own organisation alone", async () => {
  const acme = await tenant(app)
  expect(await survey((await acme.user({ role: "tenant_admin" })).session)).toMatchObject({
    organizations: [{ id: acme.id, global_intel_tier: null, global_intel_seats: null }],
    tier_default_seats: { registered: 3, pro: 25, enterprise: 100 },
    global_intel_lift_enabled: true,
    unlinked_organizations: null,
    unlinked_truncated: null,
    adopt_merge_enabled: true,
  })
})

it("adopts the users of a domain who are alone in personal organisations, as members and with their keys", async () => {
  const alone = async (email) => (await tenant(app, { name: email })).user({ email, role: "tenant_admin" })
  const [ann, bob] = [await alone("ann@acme.example"), await alone("bob@acme.example")]
  await alone("eve@other.example")
  await (await tenant(app)).user({ email: "linked@acme.example" })
  const key = await ann.key("firewall")
  await ok("POST license/seat-request", bob.session, { requested_seats: 1 })
  await ok(`PUT /api/v1/admin/users/${bob.id}/global-intel`, app.admin, { tier: "pro" })
  const counts = { org_key: "acme.example", user_count: 2, pending_count: 1, license_count: 1, api_key_count: 1 }
  expect(await survey()).toMatchObject({
    unlinked_organizations: [counts, { org_key: "other.example" }],
    unlinked_truncated: false,
  })

  const acme = await tenant(app)
  await ok("POST allowlist", (await acme.user({ role: "tenant_admin" })).session, {
    package_name: "banned",
    scope: "org",
    verdict: "block",
  })
  const adopt = () =>
    app.request("POST", `${base}/${acme.id}/adopt`, { as: app.admin, body: { org_key: " @Acme.example" } })
  expect((await adopt()).body.user_ids).toEqual([ann.id, bob.id].sort())
  expect((await app.evaluate(key, "npm banned 1.0.0"))[0].action).toBe("block")
  expect([(await app.request("GET", base, { as: ann.session })).status, (await adopt()).status]).toEqual([403, 404])
})

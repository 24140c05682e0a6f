import { randomUUID } from "node:crypto"
import { describe, expect, it } from "vitest"
import { app, bodyOf, callerOf, company, npmEntry, statusOf, withFlagOff } from "./world.ts"

const ack = { malicious_override_ack: true }

const auditedActions = async (admin) => (await bodyOf(admin.get("audit"))).items.map((row) => row.action_taken)

describe("the allowlist", () => {
  it("guards a write in order: flag, admin, tier, ecosystem, wildcard, acknowledgement", async () => {
    const { admin, person, team } = await company("pro")
    const worst = { package_name: "evil", scope: "org" }
    const forTeam = { ...worst, scope: "team", scope_ref: team }
    const member = await person()
    await withFlagOff("enable_firewall_tiered_allowlist", async () => {
      expect(await statusOf(member.post("allowlist", worst))).toBe(404)
    })
    const refusals = [
      [member, worst, 403, "role"],
      [admin, worst, 403, "enterprise"],
      [admin, { ...forTeam, ecosystem: " " }, 400, "ecosystem"],
      [admin, { ...forTeam, ecosystem: "npm", version: "*", ...ack }, 400, "version 1.0.1"],
      [admin, { ...forTeam, ecosystem: "NPM", version: "v1.0.1" }, 409, "confirmed malicious"],
    ]
    for (const [caller, body, status, words] of refusals) {
      expect(await caller.post("allowlist", body)).toMatchObject({ status, text: expect.stringContaining(words) })
    }
    expect((await bodyOf(admin.get("allowlist"))).total).toBe(0)
    expect(await statusOf(admin.post("allowlist", { ...forTeam, verdict: "block" }))).toBe(200)
  })

  it("admits confirmed malware only with an acknowledgement, which it keeps for that case alone", async () => {
    const { admin } = await company()
    expect(await bodyOf(admin.post("allowlist", npmEntry("evil", "1.0.1")))).toEqual({
      code: "needs_acknowledgement",
      message: expect.any(String),
      linkage: { status: "exact", signals: ["malware: version 1.0.1"], sources: ["MAL-2025-1"] },
    })
    const [exact, inAdvance] = [npmEntry("evil", "1.0.1", ack), npmEntry("evil", "1.0.2", ack)]
    expect(await bodyOf(admin.post("allowlist", exact))).toMatchObject({ malicious_ack_by: admin.id })
    expect(await bodyOf(admin.post("allowlist", inAdvance))).toMatchObject({ malicious_ack_by: null })
    expect(await auditedActions(admin)).toEqual([
      "allowlist.malicious_indeterminate_pass",
      "allowlist.malicious_override",
    ])
    expect(await admin.actions("npm evil 1.0.1")).toEqual(["allow"])
  })

  it("wants an acknowledgement for an indeterminate linkage under fail_closed", async () => {
    const { admin } = await company()
    const setPosture = (value, as = app.admin) =>
      statusOf(app.request("PUT", "/api/v1/admin/settings/allowlist_malicious_gate_posture", { as, body: { value } }))
    const neverSynced = { ...npmEntry("serde", "1.0.0"), ecosystem: "cargo" }
    expect([await setPosture("fail_closed", admin.session), await setPosture("fail_closed")]).toEqual([403, 200])
    const replies = [
      await admin.post("allowlist", npmEntry("evil", "1.0.0")),
      await admin.post("allowlist", neverSynced),
      await admin.post("allowlist", npmEntry("evil", "1.0.0", ack)),
      await admin.post("allowlist", npmEntry("risky", "1.0.0")),
    ]
    await setPosture("fail_open")
    expect(replies.map(({ status }) => status)).toEqual([409, 409, 200, 200])
    expect(replies[0].body.linkage.status).toBe("indeterminate")
  })

  it("refuses what could never match", async () => {
    const { admin } = await company()
    const bad = [
      { version: "^1.0.0" },
      { version: "1.x" },
      { version: "1.2" },
      { package_name: "@acme/*" },
      { ecosystem: "pip" },
      { ecosystem: "npm." },
      { scope: "team" },
      { expires_at: "2030-02-30" },
    ]
    for (const fields of bad) {
      expect(await statusOf(admin.post("allowlist", npmEntry("a", "1.0.0", { verdict: "block", ...fields })))).toBe(422)
    }
  })

  it("lets only a global admin delete a floor, with force, and audits the attempts", async () => {
    const { admin } = await company()
    const floor = await bodyOf(admin.post("allowlist", npmEntry("a", null, { verdict: "block", overridable: false })))
    const [path, root] = [`allowlist/${floor.entry_id}`, callerOf(app.admin)]
    expect([await statusOf(admin.delete(`${path}?force=true`)), await statusOf(root.delete(path))]).toEqual([403, 403])
    expect(await auditedActions(admin)).toEqual(Array(2).fill("allowlist.delete_denied_hard_block"))
    expect(await statusOf(root.delete(`${path}?force=true`))).toBe(200)
    expect(await admin.actions("npm a 1.0.0")).toEqual(["allow"])
  })

  it("applies the tier to a deletion too", async () => {
    const { admin, org } = await company()
    const { entry_id } = await bodyOf(admin.post("allowlist", npmEntry("a")))
    await app.change("access", "UPDATE organization SET tier = 'pro' WHERE id = $1", org.id)
    expect(await statusOf(admin.delete(`allowlist/${entry_id}`))).toBe(403)
  })

  it("takes a query's true and false as clients spell them", async () => {
    const { admin } = await company()
    const ask = (word) => statusOf(admin.get(`allowlist/version?as_user=${word}`))
    expect(await Promise.all(["True", "1", "False", "0", "maybe"].map(ask))).toEqual([200, 200, 400, 400, 422])
  })

  it("serves a user's and a device's cascade, with a hash and an ETag", async () => {
    const { admin, person, team, org } = await company()
    const member = await person({ teams: { [team]: "member" } })
    const client = callerOf(await member.key("firewall"))
    const device = await bodyOf(client.post("agent/enroll", { hostname: "laptop", platform: "linux", team_id: team }))
    const entries = [
      npmEntry("for-org", null, { verdict: "block", overridable: false }),
      npmEntry("for-team", null, { scope: "team", scope_ref: team.toUpperCase() }),
      npmEntry("for-user", null, { scope: "user", scope_ref: member.id }),
      npmEntry("for-device", null, { scope: "endpoint", scope_ref: device.device_id }),
      npmEntry("for-others", null, { scope: "team", scope_ref: await org.team() }),
      npmEntry("expired", null, { expires_at: "2020-01-01" }),
    ]
    await admin.post("allowlist/import", { entries })
    const names = ({ items }) => items.map(({ package_name }) => package_name)
    const ofUser = await bodyOf(client.get("allowlist/effective?as_user=true"))
    expect(names(ofUser)).toEqual(["for-org", "for-team", "for-user"])
    expect(ofUser.floor_blocks).toEqual([{ ...entries[0], target_kind: "package", scope_ref: null, expires_at: null }])
    const ofDevice = await bodyOf(client.get(`allowlist/effective?device_id=${device.device_id}`))
    expect(names(ofDevice)).toEqual(["for-org", "for-team", "for-device"])
    expect(names(await bodyOf(admin.get(`allowlist?scope=team&scope_ref=${team}`)))).toEqual(["for-team"])

    const { body, headers } = await client.get("allowlist/version?as_user=true")
    expect(body).toEqual({ version: expect.stringMatching(/^[\da-f]{64}$/) })
    expect(headers.get("etag")).toBe(`"${body.version}"`)
    const poll = (tag) => client.get("allowlist/version?as_user=true", undefined, { "if-none-match": tag })
    for (const tag of [body.version, `"other", W/"${body.version}"`]) {
      expect(await poll(tag)).toMatchObject({ status: 304, text: "" })
    }
    await admin.post("allowlist", npmEntry("another"))
    expect(await statusOf(poll(body.version))).toBe(200)

    const stranger = (await company()).admin
    for (const route of ["allowlist/version", "allowlist/effective"]) {
      const queries = [
        "",
        `as_user=true&device_id=${device.device_id}`,
        "device_id=laptop",
        `device_id=${randomUUID()}`,
      ]
      expect(await Promise.all(queries.map((query) => statusOf(client.get(`${route}?${query}`))))).toEqual([
        400, 400, 422, 404,
      ])
      expect(await statusOf(stranger.get(`${route}?device_id=${device.device_id}`))).toBe(404)
    }
  })
})

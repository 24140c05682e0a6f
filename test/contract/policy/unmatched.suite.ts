import { randomUUID } from "node:crypto"
import { describe, expect, it } from "vitest"
import { firewallCalls } from "../../support/firewall.ts"
import { app, bodyOf, company, npmEntry, statusOf } from "./world.ts"

const block = (rest) => npmEntry("a", null, { verdict: "block", ...rest })

describe("a block that would block nothing", () => {
  it("is resolved when it names its team, its user or its package in another way", async () => {
    const { admin, org, person } = await company()
    const dev = await person({ teams: { [await org.team("Web")]: "member" } })
    await admin.post("allowlist", block({ scope: "team", scope_ref: " web " }))
    const entries = [
      block({ package_name: "b", scope: "user", scope_ref: dev.email.toUpperCase() }),
      block({ package_name: "pkg:npm/%40acme/c@1.0.0", ecosystem: null }),
    ]
    await admin.post("allowlist/import", { entries })
    const releases = ["npm a 1.0.0", "npm b 1.0.0", "npm @acme/c 1.0.0", "npm @acme/c 1.0.1"]
    expect(await dev.actions(...releases)).toEqual(["block", "block", "block", "allow"])
    expect(await bodyOf(admin.get(`explain?name=pkg:npm/b@1.0.0&user_id=${dev.email}`))).toMatchObject({
      release: { ecosystem: "npm", name: "b", version: "1.0.0" },
      action: "block",
    })
  })

  it("is refused otherwise, with the cause", async () => {
    const { admin } = await company()
    const stranger = await company()
    const refusals = [
      [{ scope: "team", scope_ref: "nobody" }, 'no team "nobody"'],
      [{ scope: "team", scope_ref: stranger.team }, "no team"],
      [{ scope: "team", scope_ref: admin.id }, "no team"],
      [{ scope: "user", scope_ref: stranger.admin.email }, "no user"],
      [{ scope: "endpoint", scope_ref: randomUUID() }, "no device"],
      [{ ecosystem: "nmp" }, "Expected npm"],
      [{ ecosystem: "pipy", verdict: "allow" }, "Expected PyPI"],
      [{ ecosystem: "frontend" }, "No ecosystem is called"],
      [{ package_name: "pkg:pypi/a" }, "says PyPI, not npm"],
      [{ package_name: "pkg:npm/a@1.0.0", version: "2.0.0" }, "says 1.0.0, not 2.0.0"],
      [{ package_name: "a, b" }, "No npm package"],
      [{ package_name: "log4j-core", ecosystem: "Maven" }, "No Maven package"],
      [{ version: "latest" }, "whole version"],
    ]
    const entries = refusals.map(([fields]) => block(fields))
    const causes = refusals.map(([, cause]) => expect.stringContaining(cause))
    const { errors } = await bodyOf(admin.post("allowlist/import", { entries }))
    expect(errors.map(({ reason }) => reason)).toEqual(causes)
    const replies = await Promise.all(entries.map((entry) => bodyOf(admin.post("allowlist", entry))))
    expect(replies.map(({ detail }) => detail)).toEqual(causes)
    expect(await statusOf(admin.get("explain?ecosystem=nmp&name=evil&version=1.0.1"))).toBe(422)
    expect(await statusOf(admin.post("allowlist", block({ ecosystem: "cran" })))).toBe(200)
  })

  it("is one for a revoked device, for which nothing is asked or approved either", async () => {
    const { admin } = await company()
    const { device_id } = await firewallCalls(app).enroll(await admin.key("firewall"))
    const forDevice = { scope: "endpoint", scope_ref: device_id }
    const ask = (version) =>
      admin.post("exceptions", {
        package_name: `pkg:npm/exploited@${version}`,
        reason: "Needed",
        on_behalf_of: device_id,
      })
    await admin.post("allowlist", block(forDevice))
    const { id } = await bodyOf(ask("1.0.0"))
    await admin.delete(`devices/${device_id}`)
    expect((await bodyOf(admin.get("allowlist"))).items).toMatchObject([
      { matches_nothing: "Its device is not in the organisation" },
    ])
    expect(await statusOf(admin.post("allowlist", block({ ...forDevice, package_name: "b" })))).toBe(422)
    expect((await bodyOf(admin.post(`exceptions/${id}/approve`, {}))).detail).toContain("would match nothing")
    expect(await statusOf(ask("1.1.0"))).toBe(400)
  })

  it("is flagged when it is stored already, and its admin can delete it on any tier, floor or not", async () => {
    const { admin, org } = await company("pro")
    const [web, gone] = [await org.team("web"), await org.team()]
    await app.succeed("DELETE", `/api/v1/admin/teams/${gone}`, { as: app.admin })
    const stored = [
      ["npm", "a", "team", "web"],
      ["npm", "a", "team", gone],
      ["npm", "a", "user", admin.email],
      ["nmp", "a", "org", null],
      ["npm", "pkg:npm/a", "org", null],
      ["npm", "works", "team", web],
    ]
    const insert = `INSERT INTO allowlist_entry (org_id, created_by, ecosystem, package_name, scope, scope_ref,
      target_kind, verdict, overridable) VALUES ($1, $2, $3, $4, $5, $6, 'package', 'block', false)`
    for (const row of stored) await app.change("policy", insert, org.id, admin.id, ...row)
    expect((await bodyOf(admin.get("allowlist?matches_nothing=true"))).total).toBe(5)
    const { items } = await bodyOf(admin.get("allowlist"))
    expect(items.map(({ matches_nothing }) => matches_nothing !== null)).toEqual([false, ...Array(5).fill(true)])
    const deletions = await Promise.all(items.map(({ entry_id }) => statusOf(admin.delete(`allowlist/${entry_id}`))))
    expect(deletions).toEqual([403, ...Array(5).fill(200)])
  })
})

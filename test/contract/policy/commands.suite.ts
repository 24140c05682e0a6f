import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { glacis } from "../../support/cli.ts"
import { scratchFolder } from "../../support/database.ts"
import { packageLock } from "../../support/records.ts"
import { app, company } from "./world.ts"

const remote = ({ session }, ...args) => {
  const config = JSON.stringify({
    api_url: app.url,
    servers: { [app.url]: { session: { token: session, expires_at: "2999-01-01T00:00:00Z" } } },
  })
  return glacis(args, { GLACIS_CONFIG: join(scratchFolder({ "config.json": config }), "config.json") })
}

describe("the policy commands", () => {
  it("change the local database, under the environment's posture", async () => {
    const { admin, org } = await company()
    const local = (args, variables) => glacis([...args, "--org", org.id], { ...app.environment, ...variables })
    const sheet = Buffer.from(
      "\ufeffPackage Name;Ecosystem;Scope;Verdict\r\nbanned;;Org;BLOCK\r\nevil;npm;org;\r\n",
      "utf16le",
    )
    const [blocked, ruled, imported, gated] = await Promise.all([
      local(["block", "pkg:npm/@acme/ui", "--floor", "--reason", "Ours"], {
        GLACIS_API_KEY: "svc_fw_meant_for_a_server",
      }),
      local(["rules", "add", "--name", "No pads", "--action", "warn", "--when", '{"name_patterns": ["*-pad"]}']),
      local(["allowlist", "import", join(scratchFolder({ "list.csv": sheet }), "list.csv")]),
      local(["allow", "pkg:npm/evil@1.0.0"], { ALLOWLIST_MALICIOUS_GATE_POSTURE: "fail_closed" }),
    ])
    expect(blocked).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Blocked @acme/ui@* (npm) for the org as floor"),
      stderr: expect.stringContaining("without GLACIS_API_URL"),
    })
    expect((await admin.get("allowlist?package_name=@acme/ui")).body.items).toMatchObject([{ reason: "Ours" }])
    expect(ruled.code).toBe(0)
    expect(imported).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Failed: evil: Line 3: Allowing every version"),
    })
    expect(gated).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot be cleared of malware") })
    expect(await admin.actions("npm @acme/ui 1.0.0", "npm left-pad 1.0.0", "PyPI banned 1.0")).toEqual([
      "block",
      "warn",
      "block",
    ])
  })

  it("ask for the exception that a build printed, approve it for that build, and revoke it", async () => {
    const { admin, person } = await company()
    const dev = await person()
    const build = await person()
    const inBuild = { GLACIS_API_URL: app.url, GLACIS_API_KEY: await build.key("firewall") }
    const project = scratchFolder({ "package-lock.json": packageLock({ exploited: "1.0.0" }) })
    const [{ stderr }, gated] = await Promise.all([
      glacis(["scan", project], inBuild),
      remote(admin, "allow", "pkg:npm/evil@1.0.1"),
    ])
    const printed = /glacis (exception request .*)/.exec(stderr)[1].replace("'why you need it'", "Needed")
    const asked = await remote(dev, ...printed.split(" "), "--json")
    expect(gated).toMatchObject({ code: 2, stderr: expect.stringContaining("confirmed malicious (MAL-2025-1") })
    const approved = await remote(admin, "exception", "approve", asked.json().id)
    expect(approved).toMatchObject({ code: 0, stdout: expect.stringContaining("at user scope is approved") })
    expect(await build.actions("npm exploited 1.0.0")).toEqual(["allow"])
    expect(await dev.actions("npm exploited 1.0.0")).toEqual(["require_approval"])
    expect((await remote(admin, "exception", "revoke", asked.json().id)).code).toBe(0)
    expect(await build.actions("npm exploited 1.0.0")).toEqual(["require_approval"])
  })

  it("print a request that is for the kind that was checked", async () => {
    const { admin } = await company()
    await admin.post("allowlist", {
      package_name: "pkg:npm/helper",
      scope: "org",
      verdict: "block",
      target_kind: "agent_skill",
    })
    const { stderr } = await remote(admin, "check", "pkg:npm/helper@1.0.0", "--kind", "agent_skill")
    expect(stderr).toMatch(/glacis exception request pkg:npm\/helper@1.0.0 .* --kind agent_skill$/m)
  })

  it("list holds by who waits, approve or reject them, and revoke an approval", async () => {
    const { admin, person } = await company()
    const dev = await person()
    const releases = ["npm exploited 1.0.0", "npm exploited 1.1.0"]
    await dev.actions(...releases)
    const { items } = (await admin.get("approvals")).body
    const [first, second] = items.toSorted((a, b) => a.package_version.localeCompare(b.package_version))
    await Promise.all([
      remote(admin, "approval", "approve", first.id),
      remote(admin, "approval", "reject", second.id, "--reason", "Upgrade"),
    ])
    expect(await dev.actions(...releases)).toEqual(["allow", "require_approval"])
    expect((await remote(admin, "approval", "revoke", first.id)).code).toBe(0)
    expect(await dev.actions(releases[0])).toEqual(["require_approval"])
    const { stdout } = await remote(admin, "approval", "list")
    expect(stdout).toMatch(new RegExp(`${first.id} +revoked +exploited@1.0.0 \\(npm\\) +${dev.email}`))
    expect(stdout).toMatch(new RegExp(`${second.id} +rejected`))
  })
})

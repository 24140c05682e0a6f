import { gunzipSync } from "node:zlib"
import { beforeAll, expect, it, onTestFinished } from "vitest"
import { publishNpm } from "../../support/harmless-packages.ts"
import { customer, world } from "./world.ts"

export const npmSuite = () => {
  const versionsOf = (reply) => Object.keys(reply.json().versions)

  beforeAll(async () => {
    const { upstream } = world
    const evil = { "1.0.0": {}, "1.0.1-rc.1": {}, "2.0.0": {}, "1.0.1": {} }
    await publishNpm(upstream, "evil", evil, { beta: "1.0.1", next: "2.0.0" })
    await publishNpm(upstream, "young", { "1.0.0": {}, "1.1.0": { hoursOld: 1 } })
    await publishNpm(upstream, "risky", { "1.0.0": {} })
    await publishNpm(upstream, "@ours/lib", { "1.0.0": { hoursOld: 0.1 } })
    await publishNpm(upstream, "@scope/old", { "1.0.0": { readme: "words" } })
  })

  it("leaves a blocked version out, moves `latest` below it, and leaves no trace", async () => {
    const acme = await customer()
    const reply = await acme.get("npm/evil")
    expect(versionsOf(reply)).toEqual(["1.0.0", "1.0.1-rc.1", "2.0.0"])
    expect(Object.keys(reply.json().time)).toEqual(versionsOf(reply))
    expect(reply.json()["dist-tags"]).toEqual({ latest: "1.0.0", next: "2.0.0" })
    expect(reply.headers).toMatchObject({
      "cache-control": "no-store",
      "npm-notice": expect.stringContaining("leaves out evil@1.0.1: Block malware: MAL-2025-1"),
    })
    expect((await acme.get("npm/-/package/evil/dist-tags")).json()).toEqual(reply.json()["dist-tags"])
    expect((await acme.get("npm/evil/latest")).json().version).toBe("1.0.0")
    expect((await acme.get("npm/evil/1.0.1")).status).toBe(403)
    expect(await acme.audited()).toEqual([])
  })

  it("refuses its tarball with one reason in all three places, and audits that", async () => {
    const acme = await customer()
    const reply = await acme.get("npm/evil/-/evil-1.0.1.tgz")
    const reason =
      "Glacis blocks evil@1.0.1: Block malware: MAL-2025-1 reports malware. Move to 2.0.0. If it was ever installed, " +
      "treat that machine as compromised, and replace the secrets that it could reach."
    expect([reply.status, reply.phrase, reply.json().error, reply.headers["npm-notice"]]).toEqual([
      403,
      ...Array(3).fill(reason),
    ])
    expect(await acme.audited()).toEqual(["block evil 1.0.1"])
    expect(world.upstream.requests.map(({ path }) => path)).not.toContain("/evil/-/evil-1.0.1.tgz")
  })

  it("names a lasting reason beside that of the newest release", async () => {
    const acme = await customer()
    await publishNpm(world.upstream, "mixed", { "0.9.0": {}, "1.0.0": {}, "1.1.0": { hoursOld: 1 } })
    await acme.manage("POST allowlist", { package_name: "mixed", version: "1.0.0", scope: "org", verdict: "block" })
    expect((await acme.get("npm/mixed")).headers["npm-notice"]).toMatch(
      /mixed@1\.1\.0 \(and 1 other version\): .*48 hours.* Also 1\.0\.0: The org allowlist blocks/,
    )
  })

  it("puts reasons where pnpm and Yarn 1 print them, and lists no more for that", async () => {
    const acme = await customer()
    const young = Array.from({ length: 7 }, (_, patch) => [`2.0.${patch}`, { hoursOld: 1 }])
    await publishNpm(world.upstream, "busy", { "1.0.0": {}, ...Object.fromEntries(young) })
    const [pnpm, yarn] = [{ "user-agent": "pnpm/10.1.0 npm/?" }, { "user-agent": "yarn/1.22.22 npm/?" }]
    const installing = { ...yarn, accept: "application/vnd.npm.install-v1+json" }
    const [tagged, named] = [await acme.get("npm/busy", pnpm), await acme.get("npm/busy", installing)]
    expect([versionsOf(tagged), versionsOf(named)]).toEqual([["1.0.0"], ["1.0.0"]])
    expect(Object.entries(tagged.json()["dist-tags"])).toEqual([
      ["latest", "1.0.0"],
      ...[6, 5, 4, 3, 2].map((patch) => [expect.stringContaining(`Glacis holds busy@2.0.${patch}: `), "1.0.0"]),
      [expect.stringContaining("2 more versions. To see why: glacis check pkg:npm/busy@VERSION"), "1.0.0"],
    ])
    expect(named.json().name).toMatch(/^busy \(Glacis holds busy@2\.0\.6: .*VERSION\)$/)
    // What `yarn info` and `pnpm dist-tag` show is data.
    expect((await acme.get("npm/busy", yarn)).json().name).toBe("busy")
    expect((await acme.get("npm/-/package/busy/dist-tags", pnpm)).json()).toEqual({ latest: "1.0.0" })
  })

  it("sends Yarn 1 nowhere for a refused tarball, but not an npm that Yarn started", async () => {
    const acme = await customer()
    const [path, yarn] = ["npm/evil/-/evil-1.0.1.tgz", { "user-agent": "yarn/1.22.22 npm/?" }]
    const { status, headers } = await acme.get(path, yarn)
    expect([status, headers.location.replaceAll("\u00a0", " "), new URL(headers.location).host]).toEqual([
      302,
      "refused:/ 403 Glacis blocks evil@1.0.1: Block malware: MAL-2025-1 reports malware. Move to 2.0.0. If it was ever " +
        "installed, treat that machine as compromised, and replace the secrets that it could reach.",
      "",
    ])
    expect(await acme.audited()).toEqual(["block evil 1.0.1"])
    expect((await acme.get(path, { ...yarn, "pacote-version": "21.0.0" })).status).toBe(403)
  })

  it("gives the reason for a refused version that the upstream has taken down", async () => {
    const acme = await customer()
    expect((await acme.get("npm/exploited/-/exploited-1.0.0.tgz")).phrase).toContain("actively exploited")
    expect((await acme.get("npm/evil/-/evil-9.9.9.tgz")).status).toBe(404)
  })

  it("names the version to move to for malware that the upstream has taken down", async () => {
    const listing = world.upstream.files.get("/evil")
    onTestFinished(() => world.upstream.files.set("/evil", listing))
    await publishNpm(world.upstream, "evil", { "1.0.0": {}, "1.0.2": {}, "1.0.3": { hoursOld: 1 } })
    const acme = await customer()
    await acme.get("npm/evil")
    expect((await acme.get("npm/evil/-/evil-1.0.1.tgz")).phrase).toMatch(
      /malware\. Move to 1\.0\.2\. .* as compromised/,
    )
  })

  it("holds a young release until it is old enough or approved", async () => {
    const acme = await customer()
    const published = Date.parse(JSON.parse(world.upstream.files.get("/young")).time["1.1.0"])
    expect(versionsOf(await acme.get("npm/young"))).toEqual(["1.0.0"])
    expect((await acme.manage("GET approvals")).items).toEqual([])
    const { phrase } = await acme.get("npm/young/-/young-1.1.0.tgz")
    expect(phrase).toContain("To ask for an exception: glacis exception request pkg:npm/young@1.1.0 --reason 'why you")
    expect(phrase).toContain(`It passes at ${new Date(published + 48 * 3_600_000).toISOString().slice(0, 19)}Z.`)

    await acme.manage(`POST approvals/${(await acme.manage("GET approvals")).items[0].id}/approve`, {})
    expect(versionsOf(await acme.get("npm/young"))).toEqual(["1.0.0", "1.1.0"])
    expect((await acme.get("npm/young/-/young-1.1.0.tgz")).status).toBe(200)
    expect(versionsOf(await (await customer()).get("npm/young"))).toEqual(["1.0.0"])
  })

  it("offers no exception under a floor, which none would lift", async () => {
    const acme = await customer()
    await acme.manage("POST allowlist", {
      package_name: "pkg:npm/risky",
      scope: "org",
      verdict: "block",
      overridable: false,
    })
    expect((await acme.get("npm/risky/-/risky-1.0.0.tgz")).phrase).toMatch(/risky@1\.0\.0: .* as a floor\.$/)
  })

  it("names a device in the command that asks for it", async () => {
    const acme = await customer()
    const { api_key, device_id } = await acme.enroll(acme.key)
    const { phrase } = await acme.get("npm/young/-/young-1.1.0.tgz", { authorization: `Bearer ${api_key}` })
    expect(phrase).toContain(`--for ${device_id}`)
  })

  it("refuses a package with nothing left, until a rule exempts it from age alone", async () => {
    const acme = await customer()
    expect((await acme.get("npm/@ours%2flib")).phrase).toContain("Glacis holds @ours/lib@1.0.0")
    expect(await acme.audited()).toEqual(["require_approval @ours/lib 1.0.0"])
    const { rule_id } = (await acme.manage("GET rules")).items.find(({ conditions }) => conditions.max_age_hours)
    const conditions = { max_age_hours: 48, except_name_patterns: ["@ours/*", "evil"] }
    await acme.manage(`PUT rules/${rule_id}`, { conditions })
    expect(versionsOf(await acme.get("npm/@ours%2flib"))).toEqual(["1.0.0"])
    expect((await acme.get("npm/evil/-/evil-1.0.1.tgz")).status).toBe(403)
  })

  it("passes a warning with a notice that npm shows", async () => {
    const acme = await customer()
    const reply = await acme.get("npm/risky/-/risky-1.0.0.tgz")
    expect(reply.bytes).toEqual(world.upstream.files.get("/risky/-/risky-1.0.0.tgz"))
    expect(reply.headers).toMatchObject({
      "cache-control": "no-store",
      "npm-notice": expect.stringContaining("CVSS 9.8"),
    })
    expect(await acme.audited()).toEqual(["warn risky 1.0.0"])
  })

  it("keeps a rule's name from breaking the status line", async () => {
    const acme = await customer()
    await acme.manage("POST rules", { name: "Nö\r\nx-own: 1", action: "block", conditions: {} })
    const reply = await acme.get("npm/plain")
    expect([reply.phrase, reply.headers["x-own"]]).toEqual([expect.stringContaining("N?x-own: 1"), undefined])
  })

  it("reads a scoped name however it is spelt, and changes only the tarball's address", async () => {
    const acme = await customer()
    const { dist } = JSON.parse(world.upstream.files.get("/@scope%2fold")).versions["1.0.0"]
    for (const name of ["@scope%2fold", "@scope%2Fold", "@scope/old", "%40scope%2Fold"]) {
      const tarball = `${world.app.url}/registry/npm/@scope/old/-/old-1.0.0.tgz`
      expect((await acme.get(`npm/${name}`)).json().versions["1.0.0"].dist).toEqual({ ...dist, tarball })
      for (const path of [`${name}/-/old-1.0.0.tgz`, `api/npm/all/${name}/-/@scope/old-1.0.0.tgz`])
        expect((await acme.get(`npm/${path}`)).bytes).toEqual(world.upstream.files.get("/@scope/old/-/old-1.0.0.tgz"))
    }
  })

  it("derives the abbreviated packument from the full one, under an ETag of its own", async () => {
    const acme = await customer()
    const accept = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8"
    const [full, brief] = [await acme.get("npm/@scope/old"), await acme.get("npm/@scope/old", { accept })]
    expect(Object.keys(brief.json().versions["1.0.0"])).toEqual(["name", "version", "dist", "hasInstallScript"])
    expect(world.upstream.requests.at(-1).headers.accept).toBe("application/json")
    const held = { "if-none-match": full.headers.etag }
    expect((await acme.get("npm/@scope/old", held)).status).toBe(304)
    expect((await acme.get("npm/@scope/old", { ...held, accept })).status).toBe(200)
    const remote = { "accept-encoding": "gzip", "x-forwarded-for": "192.0.2.1" }
    expect(gunzipSync((await acme.get("npm/@scope/old", remote)).bytes)).toEqual(full.bytes)
  })

  it("filters a large packument on another thread, and at once under a changed policy", async () => {
    const acme = await customer()
    const manifest = { description: "x".repeat(10_000), dist: { tarball: "/large.tgz" } }
    const versions = Object.fromEntries(Array.from({ length: 500 }, (_, minor) => [`1.${minor}.0`, manifest]))
    const time = Object.fromEntries(Object.keys(versions).map((version) => [version, "2020-01-01T00:00:00Z"]))
    world.upstream.files.set("/large", JSON.stringify({ "dist-tags": { latest: "1.499.0" }, versions, time }))
    expect(versionsOf(await acme.get("npm/large"))).toHaveLength(500)
    await acme.manage("POST allowlist", { package_name: "large", version: "1.499.0", scope: "org", verdict: "block" })
    expect((await acme.get("npm/large")).json()["dist-tags"]).toEqual({ latest: "1.498.0" })
  })
}

import { expect, it } from "vitest"
import { publishNpm } from "../../support/harmless-packages.ts"
import { customer, world } from "./world.ts"

export const listingSuite = () => {
  const publish = (...given) => publishNpm(world.upstream, ...given)
  const versionsOf = (reply) => Object.keys(reply.json().versions)

  it("moves `latest` past a deprecated version, and to one only when nothing else is left", async () => {
    const acme = await customer()
    await publish("moved", { "1.0.0": {}, "1.1.0": { deprecated: "Broken" }, "1.2.0": { hoursOld: 1 } })
    await publish("retired", { "1.1.0": { deprecated: "Gone" }, "1.2.0": { hoursOld: 1 } })
    expect((await acme.get("npm/moved")).json()["dist-tags"]).toEqual({ latest: "1.0.0" })
    expect((await acme.get("npm/retired")).json()["dist-tags"]).toEqual({ latest: "1.1.0" })
  })

  it("leaves out a release whose platform packages are still held", async () => {
    const acme = await customer()
    const release = (version, hoursOld) => ({ hoursOld, optionalDependencies: { "@native/linux": version } })
    await publish("@native/linux", { "1.0.0": {}, "1.1.0": { hoursOld: 47 } })
    await publish("native", { "1.0.0": release("1.0.0", 1000), "1.1.0": release("1.1.0", 49) })
    const reply = await acme.get("npm/native")
    expect([versionsOf(reply), reply.json()["dist-tags"]]).toEqual([["1.0.0"], { latest: "1.0.0" }])
    expect(reply.headers["npm-notice"]).toMatch(
      /native@1\.1\.0: It needs @native\/linux@1\.1\.0: .*47\.0 hours.* It passes at .*request pkg:npm\/(@|%40)native\/linux@1\.1\.0/,
    )
    const allow = { ecosystem: "npm", package_name: "@native/linux", version: "1.1.0", scope: "org", verdict: "allow" }
    await acme.manage("POST allowlist", allow)
    expect(versionsOf(await acme.get("npm/native"))).toEqual(["1.0.0", "1.1.0"])
  })

  it("falls back past pins of pins in each line, and keeps a release that nothing could replace", async () => {
    const acme = await customer()
    const pinning = (name, version) => ({ dependencies: { [name]: version } })
    await publish("leaf", { "1.0.0": pinning("trunk", "1.0.0"), "1.1.0": { hoursOld: 1 } })
    await publish("branch", { "1.0.0": pinning("leaf", "1.0.0"), "1.1.0": pinning("leaf", "1.1.0") })
    await publish("trunk", {
      "1.0.0": pinning("branch", "1.0.0"),
      "1.1.0": pinning("branch", "1.1.0"),
      "2.0.0": pinning("evil", "1.0.1"),
      "3.0.0": pinning("leaf", "^1.0.0"),
      "3.1.0": pinning("evil", "1.0.1"),
    })
    expect(versionsOf(await acme.get("npm/trunk"))).toEqual(["1.0.0", "2.0.0", "3.0.0"])
  })

  it("gives npm the reason for a held prerelease only where a pin or a tag names it", async () => {
    const releases = { "2.0.0-rc.1": { hoursOld: 1 }, "1.0.0": {} }
    await publish("nightly", releases, { next: "2.0.0-rc.1" })
    const reply = await (await customer()).get("npm/nightly", { "pacote-version": "21.0.0" })
    expect([versionsOf(reply), reply.headers["npm-notice"]]).toEqual([["1.0.0"], undefined])
    expect(reply.json()).toMatchObject({
      "dist-tags": { latest: "1.0.0", next: "2.0.0-rc.1" },
      policyRestrictions: {
        versions: { "2.0.0-rc.1": { version: "2.0.0-rc.1" } },
        message: expect.stringContaining("Glacis holds nightly@2.0.0-rc.1"),
      },
    })
  })

  it.each([401, 403])("passes on the upstream's %i at once, and serves no stale copy instead", async (status) => {
    const acme = await customer()
    await publish(`denied-${status}`, { "1.0.0": {} })
    await acme.get(`npm/denied-${status}`)
    world.upstream.files.set(`/denied-${status}`, (_, response) => response.writeHead(status).end())
    const { status: got, phrase } = await acme.get(`npm/denied-${status}`)
    expect([got, phrase]).toEqual([
      status,
      expect.stringContaining(`answered ${status} to the credentials that Glacis`),
    ])
  })

  it("says in one line that `whoami` is for the registry itself", async () => {
    expect((await (await customer()).get("npm/-/whoami")).phrase).toContain("name the registry itself")
  })
}

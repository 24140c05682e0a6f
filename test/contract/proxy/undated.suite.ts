import { expect, it } from "vitest"
import { packument } from "../../support/registry.ts"
import { customer, world } from "./world.ts"

export const undatedSuite = () => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000)
  const file = (modified) => (_, response) =>
    response.writeHead(200, modified ? { "last-modified": modified.toUTCString() } : {}).end("bytes")
  const versionsOf = (reply) => Object.keys(reply.json().versions)

  /** Each version's value is its tarball's Last-Modified. */
  const mirror = (name, releases, dist = {}) => {
    const entries = Object.entries(releases)
    const versions = entries.map(([version]) => [version, { dist: { tarball: `/${name}-${version}.tgz`, ...dist } }])
    const listing = { "dist-tags": { latest: entries.at(-1)[0] }, versions: Object.fromEntries(versions) }
    world.upstream.files.set(`/${name}`, JSON.stringify(listing))
    for (const [version, modified] of entries) world.upstream.files.set(`/${name}-${version}.tgz`, file(modified))
  }

  it("refuses a release of unknown age with the cause and both remedies, and raises no approval", async () => {
    const acme = await customer()
    mirror("undated", { "0.9.0": new Date(0), "1.0.0": undefined })
    for (const path of ["undated", "undated/-/undated-1.0.0.tgz", "undated/-/undated-0.9.0.tgz"]) {
      const { status, phrase } = await acme.get(`npm/${path}`)
      expect([status, phrase]).toEqual([403, expect.stringMatching(/does not tell it.*GLACIS_NPM_DATES_URL.*`skip`/)])
      expect(phrase).not.toContain("exception")
    }
    expect((await acme.manage("GET approvals")).items).toEqual([])
  })

  it("lets a file's Last-Modified prove it old enough", async () => {
    const acme = await customer()
    mirror("modified", { "1.0.0": daysAgo(3), "1.1.0": daysAgo(1) })
    expect(versionsOf(await acme.get("npm/modified"))).toEqual(["1.0.0"])
    expect((await acme.get("npm/modified/-/modified-1.0.0.tgz")).text).toBe("bytes")
    expect((await acme.get("npm/modified/-/modified-1.1.0.tgz")).status).toBe(403)
  })

  it("lets the time when it first saw a file prove it old enough, and no other file of that release", async () => {
    const [old, late] = ["seen-1.0.tar.gz", "seen-1.0-py3-none-any.whl"]
    const releases = [{ version: "1.0", existedAt: { [old]: daysAgo(3).getTime() } }]
    await world.app.sql(
      "INSERT INTO registry_listing VALUES ('PyPI', 'seen', $1::json, now() - interval '3 days', $2)",
      JSON.stringify({ releases, tags: {} }),
      `${world.upstream.url}/simple`,
    )
    world.upstream.files.set("/simple/seen/", `<a href="/${old}">x</a><a href="/${late}">x</a>`)
    world.upstream.files.set(`/${old}`, file()).set(`/${late}`, file())
    const acme = await customer()
    expect((await acme.get(`pypi/files/seen/${old}`)).status).toBe(200)
    expect((await acme.get(`pypi/files/seen/${late}`)).status).toBe(403)
  })

  it("takes dates from the second source, but not a namesake's, and tells it no private name", async () => {
    const acme = await customer()
    const dist = { tarball: "/t.tgz", integrity: "sha512-public" }
    for (const name of ["dated", "namesake"])
      world.dates.files.set(`/${name}`, packument({ "1.0.0": { dist }, "1.1.0": { dist, hoursOld: 1 } }))
    mirror("dated", { "1.0.0": undefined, "1.1.0": undefined }, { integrity: "sha512-public" })
    mirror("namesake", { "1.0.0": undefined }, { integrity: "sha512-ours" })
    mirror("corp-tool", { "1.0.0": undefined })
    const reply = await acme.get("npm/dated")
    expect([versionsOf(reply), reply.headers["npm-notice"]]).toEqual([["1.0.0"], expect.stringContaining("1.0 hours")])
    expect((await acme.get("npm/namesake")).status).toBe(403)
    expect(versionsOf(await acme.get("npm/corp-tool"))).toEqual(["1.0.0"])
    expect(world.dates.requests.filter(({ path, headers }) => path.includes("corp") || headers.authorization)).toEqual(
      [],
    )
  })
}

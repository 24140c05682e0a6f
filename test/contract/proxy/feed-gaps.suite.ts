import { beforeAll, expect, it } from "vitest"
import { publishNpm, publishPypi } from "../../support/harmless-packages.ts"
import { currentFeeds } from "../../support/records.ts"
import { customer, world } from "./world.ts"

/** Its tests run in order, each with more data than the one before. */
export const feedGapsSuite = () => {
  let acme
  const audit = (body) => acme.get("npm/-/npm/v1/security/advisories/bulk", {}, { method: "POST", body })
  const load = async (path, days) => world.app.load({ [path]: (await currentFeeds(days))[path] }, { asDated: true })
  const screen = (query) => world.app.succeed("POST", "/api/v1/firewall/proxy/screen", { as: acme.key, body: query })

  beforeAll(async () => {
    acme = await customer()
    await publishNpm(world.upstream, "steady", {
      "1.0.0": {},
      "1.1.0": { hoursOld: 11 * 24 },
      "1.2.0": { hoursOld: 72 },
    })
    await publishNpm(world.upstream, "exploited", { "1.0.0": {} })
    await publishPypi(world.upstream, "unsynced", { "1.0": {} })
    await load("osv/npm/all.zip", 10)
  })

  it("refuses an ecosystem that was never synced, also to a device that reads only the rulings", async () => {
    for (const path of ["simple/unsynced/", "files/unsynced/unsynced-1.0-py3-none-any.whl"]) {
      const { status, phrase } = await acme.get(`pypi/${path}`)
      expect([status, phrase]).toEqual([503, expect.stringContaining("PyPI advisories are not synced yet")])
    }
    const query = { ecosystem: "PyPI", name: "a", offers: [{ file: "a.whl", version: "1.0", published_at: 1e12 }] }
    expect((await screen(query)).rulings).toMatchObject([{ action: "block", gap: { code: "not_synced" } }])
    expect(await screen({ ...query, fail_open: true })).toMatchObject({
      rulings: [],
      caveat: expect.stringContaining("failing open"),
    })
  })

  it("refuses a release with a flaw while KEV is missing", async () => {
    const { status, phrase } = await acme.get("npm/exploited/-/exploited-1.0.0.tgz")
    expect([status, phrase]).toEqual([403, expect.stringMatching(/KEV.* is not synced yet.*glacis sync kev/)])
    world.upstream.files.delete("/exploited")
  })

  it("installs on stale feeds with a notice, but nothing that they had no time to report", async () => {
    const listing = await acme.get("npm/steady")
    expect(Object.keys(listing.json().versions)).toEqual(["1.0.0"])
    const [old, recent] = [
      await acme.get("npm/steady/-/steady-1.0.0.tgz"),
      await acme.get("npm/steady/-/steady-1.1.0.tgz"),
    ]
    expect([old.status, old.headers["npm-notice"]]).toEqual([200, expect.stringContaining("npm advisories are stale")])
    expect([recent.status, recent.phrase]).toEqual([403, expect.stringMatching(/too new for the stale.*glacis sync/)])
    expect((await acme.manage("GET approvals")).items).toEqual([])
  })

  it("answers no audit on stale feeds, and none that names no package", async () => {
    expect(await audit('{"steady":["1.0.0"]}')).toMatchObject({ status: 503, phrase: expect.stringContaining("stale") })
    await load("osv/npm/all.zip", 0)
    expect((await audit('{"steady":["1.0.0"]}')).json()).toEqual({})
    expect(await audit("{}")).toMatchObject({ status: 400, phrase: expect.stringContaining("named no package") })
  })
}

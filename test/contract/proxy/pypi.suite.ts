import { beforeAll, expect, it } from "vitest"
import { publishPypi } from "../../support/harmless-packages.ts"
import { osvRecord } from "../../support/records.ts"
import { pypiProject } from "../../support/registry.ts"
import { customer, world } from "./world.ts"

export const pypiSuite = () => {
  const json = { accept: "application/vnd.pypi.simple.v1+json" }
  const yanked = (reply) => reply.json().files.flatMap((file) => (file.yanked ? [file.filename] : []))
  const young = "two_words-1.1-py3-none-any.whl"

  beforeAll(() => publishPypi(world.upstream, "two-words", { "1.0": {}, 1.1: { hoursOld: 1 } }))

  it("lists a refused file as yanked, with the reason, in both forms", async () => {
    const acme = await customer()
    const reply = await acme.get("pypi/simple/Two.Words/", json)
    expect([reply.headers["content-type"], yanked(reply)]).toEqual([json.accept, [young]])
    const { url, hashes, yanked: reason } = reply.json().files[1]
    expect(url).toBe(`${world.app.url}/registry/pypi/files/two-words/refused/${young}`)
    expect(reason).toContain("Glacis holds two-words@1.1: Hold releases under 48 hours old")
    const anchors = (await acme.get("pypi/simple/two-words")).text.match(/<a .*/g)
    expect(anchors.map((anchor) => anchor.includes('data-yanked="Glacis holds'))).toEqual([false, true])
    expect(anchors[1]).toContain(`href="${url}#sha256=${hashes.sha256}"`)
    expect(await acme.audited()).toEqual([])
  })

  it("applies a file's verdict to its metadata", async () => {
    const acme = await customer()
    for (const suffix of ["", ".metadata"]) {
      const old = `two_words-1.0-py3-none-any.whl${suffix}`
      expect((await acme.get(`pypi/files/two-words/refused/${young}${suffix}`)).status).toBe(403)
      expect((await acme.get(`pypi/files/two-words/${old}`)).bytes).toEqual(
        Buffer.from(world.upstream.files.get(`/packages/${old}`)),
      )
    }
    expect(await acme.audited()).toEqual(Array(2).fill("require_approval two-words 1.1"))
  })

  it("ages each file by its own upload", async () => {
    const file = (filename, uploaded) => ({
      filename,
      url: filename,
      hashes: {},
      "upload-time": uploaded.toISOString(),
    })
    const files = [file("late-1.0.tar.gz", new Date("2020-01-01")), file("late-1.0-py3-none-any.whl", new Date())]
    world.upstream.files.set("/simple/late/", JSON.stringify({ files }))
    expect(yanked(await (await customer()).get("pypi/simple/late/", json))).toEqual(["late-1.0-py3-none-any.whl"])
  })

  it("blocks a local build of a version that is reported as malware", async () => {
    const report = osvRecord("MAL-2025-7", "PyPI", "built", { versions: ["1.0"] })
    await world.app.load({ "osv/PyPI/MAL-2025-7.json": JSON.stringify(report) })
    await publishPypi(world.upstream, "built", { "1.0+cpu": {}, "1.1+cpu": {} })
    const acme = await customer()
    expect(yanked(await acme.get("pypi/simple/built/", json))).toEqual(["built-1.0+cpu-py3-none-any.whl"])
    expect((await acme.get("pypi/files/built/built-1.0%2Bcpu-py3-none-any.whl")).phrase).toContain("MAL-2025-7")
  })

  it("lets pip try a file when all are refused, since only a download shows it the reason", async () => {
    const acme = await customer()
    await acme.manage("POST allowlist", { package_name: "Two_Words", scope: "org", verdict: "block" })
    expect(yanked(await acme.get("pypi/simple/two-words/", json))).toHaveLength(2)
    expect(yanked(await acme.get("pypi/simple/two-words/", { ...json, "user-agent": "pip/23.2" }))).toEqual([])
  })

  it("reads an HTML index, and takes ages and licences from the JSON API", async () => {
    const acme = await customer()
    const rule = { name: "No copyleft", action: "block", conditions: { license_categories: ["copyleft"] } }
    await acme.manage("POST rules", { ...rule, on_unknown: "match" })
    const source = (version, hoursOld) => ({ filename: `demo-${version}.tar.gz`, hoursOld })
    const html = `<html><body><A HREF='../../f/demo-1.0.tar.gz#sha256=ab' data-requires-python="&gt;=3.8">x</A>
      <a href="/f/demo-2.0.tar.gz" data-yanked>x</a> <a href="/f/demo-3.0.tar.gz">x</a> <a href="/f/other-1.0.tar.gz">x</a>`
    world.upstream.files
      .set("/simple/demo/", html)
      .set("/pypi/demo/json", pypiProject({ "1.0": source("1.0"), "2.0": source("2.0"), "3.0": source("3.0", 1) }))
      .set("/pypi/demo/1.0/json", JSON.stringify({ info: { license: "GPL-3.0-only" } }))
      .set("/f/demo-2.0.tar.gz", "source")
      .set("/pypi/demo/2.0/json", JSON.stringify({ info: { license: "MIT" } }))
    expect((await acme.get("pypi/simple/demo/", json)).json().files).toMatchObject([
      { filename: "demo-1.0.tar.gz", hashes: { sha256: "ab" }, "requires-python": ">=3.8", yanked: false },
      { filename: "demo-2.0.tar.gz", yanked: true },
      { filename: "demo-3.0.tar.gz", yanked: expect.stringContaining("Glacis") },
    ])
    expect((await acme.get("pypi/files/demo/demo-1.0.tar.gz")).phrase).toContain("the licence category is copyleft")
    expect((await acme.get("pypi/files/demo/demo-2.0.tar.gz")).text).toBe("source")
  })
}

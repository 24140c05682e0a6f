import { beforeAll, expect, it } from "vitest"
import { publishNpm } from "../../support/harmless-packages.ts"
import { customer, world } from "./world.ts"

export const upstreamSuite = () => {
  let acme
  const time = { "1.0.0": "2020-01-01T00:00:00Z" }
  const listing = (name, tarball) => JSON.stringify({ name, time, versions: { "1.0.0": { dist: { tarball } } } })
  const redirect = (location) => (_, response) => response.writeHead(302, { location }).end()
  const statusOf = async (path) => (await acme.get(path)).status

  beforeAll(async () => {
    acme = await customer()
  })

  it("revalidates metadata, and serves it stale and still filtered while the upstream fails", async () => {
    const { files, requests } = world.upstream
    await publishNpm(world.upstream, "moving", { "1.0.0": {} })
    await acme.get("npm/moving")
    await publishNpm(world.upstream, "moving", { "1.0.0": {}, "1.1.0": {}, "1.2.0": { hoursOld: 0 } })
    const fresh = await acme.get("npm/moving")
    expect(Object.keys(fresh.json().versions)).toEqual(["1.0.0", "1.1.0"])
    expect(requests.at(-1).headers["if-none-match"]).toBeDefined()

    for (const trouble of [
      (_, response) => response.writeHead(503).end(),
      ({ socket }) => socket.destroy(),
      "<html>",
    ]) {
      files.set("/moving", trouble).set("/unseen", trouble)
      expect((await acme.get("npm/moving")).text).toBe(fresh.text)
      expect(await statusOf("npm/unseen")).toBe(502)
    }
    files.delete("/moving")
    expect(await statusOf("npm/moving")).toBe(404)
  })

  it("sends its credentials to the upstream, and none to a file host", async () => {
    world.upstream.files.set("/hosted", listing("hosted", `${world.fileHost.url}/any-name.tgz`))
    world.fileHost.files.set("/any-name.tgz", "bytes")
    expect((await acme.get("npm/hosted/-/hosted-1.0.0.tgz")).text).toBe("bytes")
    expect(world.upstream.requests.at(-1).headers.authorization).toBe("Bearer upstream-token")
    expect(world.fileHost.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
    await acme.get("pypi/simple/absent/")
    expect(world.upstream.requests.at(-1).headers.authorization).toBe(`Basic ${btoa("mirror:secret")}`)
  })

  it("follows the upstream to a file host, and a file host nowhere else", async () => {
    world.upstream.files.set("/stored", listing("stored", "/s.tgz")).set("/s.tgz", redirect(`${world.fileHost.url}/s`))
    world.fileHost.files.set("/s", "bytes")
    expect((await acme.get("npm/stored/-/stored-1.0.0.tgz")).text).toBe("bytes")
    world.fileHost.files.set("/s", redirect(world.stranger.url))
    expect(await statusOf("npm/stored/-/stored-1.0.0.tgz")).toBe(502)
    expect(world.stranger.requests).toEqual([])
  })

  it("asks for nothing but a package's name", async () => {
    const before = world.upstream.requests.length
    for (const path of [
      "npm/..%2fadmin",
      "npm/a%3Fb",
      "npm/%zz",
      "npm/-/user/token",
      "pypi/simple/",
      "pypi/simple/a%23b/",
    ])
      expect([path, await statusOf(path)]).toEqual([path, 404])
    expect(world.upstream.requests).toHaveLength(before)
  })

  it("fetches the listings that a client will want next, and neither judges nor reports them before it does", async () => {
    const { files, requests } = world.upstream
    const dependencies = { next: "^1", absent: "*", "../admin": "*", alias: "npm:next@1", local: "file:x" }
    const versions = { "1.0.0": { dependencies, dist: { tarball: "/first.tgz" } } }
    files.set("/first", JSON.stringify({ name: "first", "dist-tags": { latest: "1.0.0" }, time, versions }))
    files.set("/next", (_, response) =>
      response.writeHead(200, { "cache-control": "max-age=60" }).end(listing("next", "/next.tgz")),
    )
    const [own, before] = [await customer(), requests.length]
    await own.manage("POST allowlist", { package_name: "next", scope: "org", verdict: "block" })
    const asked = () => requests.slice(before).map(({ path }) => path)

    expect((await own.get("npm/first")).status).toBe(200)
    await expect.poll(() => asked().sort(), { timeout: 20_000 }).toEqual(["/absent", "/first", "/next"])
    expect((await own.audited()).filter((row) => row.includes("next 1"))).toEqual([])
    expect([(await own.get("npm/next")).status, await statusOf("npm/next")]).toEqual([403, 200])
    expect(asked()).toHaveLength(3)
  })

  it("does not serve one package under another's name", async () => {
    world.upstream.files.set("/EVIL", world.upstream.files.get("/evil"))
    expect([await statusOf("npm/EVIL"), await statusOf("npm/EVIL/-/evil-1.0.1.tgz")]).toEqual([404, 404])
  })

  it("streams a file as it arrives, and breaks off when the upstream does", async () => {
    let sending
    world.upstream.files.set("/slow", listing("slow", "/slow.tgz")).set("/slow.tgz", (_, response) => {
      sending = response
      response.write("first")
    })
    const headers = { authorization: `Bearer ${acme.key}` }
    const reader = (await fetch(`${world.app.url}/registry/npm/slow/-/slow-1.0.0.tgz`, { headers })).body.getReader()
    expect(String(Buffer.from((await reader.read()).value))).toBe("first")
    sending.destroy()
    await expect(reader.read()).rejects.toThrow()
  })

  it("judges a file again when a client revalidates it", async () => {
    const path = "npm/plain/-/plain-1.0.0.tgz"
    const held = { "if-none-match": (await acme.get(path)).headers.etag }
    expect((await acme.get(path, held)).status).toBe(304)
    await acme.manage("POST allowlist", { package_name: "plain", scope: "org", verdict: "block" })
    expect((await acme.get(path, held)).status).toBe(403)
  })
}

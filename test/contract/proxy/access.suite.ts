import { Meters } from "@glacis/domain/kernel/metering/meters"
import { Effect } from "effect"
import { beforeAll, expect, it } from "vitest"
import { ask, customer, world } from "./world.ts"

export const accessSuite = () => {
  let acme
  const basic = (text) => `Basic ${btoa(text)}`
  const statusWith = async (authorization) => (await acme.get("npm/plain", { authorization })).status

  beforeAll(async () => {
    acme = await customer()
  })

  it("takes a firewall or agent key, however the tool presents it", async () => {
    const { api_key } = await acme.enroll(acme.key)
    for (const key of [acme.key, api_key]) {
      for (const header of [`Bearer ${key}`, basic(`__token__:${key}`), basic(`${key}:`), basic(`${key}:x`)])
        expect(await statusWith(header)).toBe(200)
    }
    expect(JSON.stringify(world.upstream.requests)).not.toContain("svc_")
  })

  it("refuses any other caller before it asks the upstream", async () => {
    const before = world.upstream.requests.length
    const anonymous = await ask(`${world.app.url}/registry/pypi/simple/plain/`)
    expect([anonymous.status, anonymous.headers["www-authenticate"]]).toEqual([401, 'Basic realm="Glacis"'])
    expect(await statusWith("Bearer svc_fw_wrong")).toBe(401)
    expect(await statusWith(basic(":"))).toBe(401)
    expect(await statusWith(`Bearer ${await acme.member.key("api_basic")}`)).toBe(403)
    expect(world.upstream.requests).toHaveLength(before)
  })

  it("is an unknown path while its flag is off", async () => {
    const set = (enabled) =>
      world.app.succeed("PUT", "/api/v1/admin/flags/enable_firewall_registry_proxy", {
        as: world.app.admin,
        body: { enabled },
      })
    await set(false)
    const [reply, unknown] = [await acme.get("npm/plain"), await ask(`${world.app.url}/nowhere`)]
    await set(true)
    expect([reply.status, reply.phrase, reply.text]).toEqual([404, unknown.phrase, unknown.text])
  })

  it("leaves the key's hourly API calls alone", async () => {
    await acme.get("npm/plain")
    const { headers } = await world.app.request("GET", "/api/v1/firewall/rules", { as: acme.key })
    // Enrolling was the other call.
    expect(headers.get("x-ratelimit-remaining")).toBe("998")
  })

  it("never grants past a cap, though it charges ahead", async () => {
    const charge = Meters.use((meters) =>
      meters.charge({ subject: "a key", meter: "proxy", window: Date.UTC(2030, 0), amount: 1, cap: 25, ahead: 9 }),
    )
    const readings = await world.app.run(Effect.all(Array(30).fill(charge)))
    expect(readings.filter(({ granted }) => granted).map(({ used }) => used)).toEqual(
      Array.from({ length: 25 }, (_, index) => index + 1),
    )
  })

  it("does not publish", async () => {
    expect((await acme.get("npm/plain", {}, { method: "PUT", body: "{}" })).status).toBe(405)
  })
}

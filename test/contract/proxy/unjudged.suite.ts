import { sharedRegistry } from "@glacis/adapters-http/firewall/proxy/shared-registry"
import { sampleData } from "@glacis/adapters-upstream/sync/sample"
import { FlagStore } from "@glacis/domain/kernel/access/flags"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { PolicyLookup } from "@glacis/domain/policy/policy-lookup"
import { SampleStore } from "@glacis/domain/surfaces/sync/sample-store"
import { Effect } from "effect"
import { HttpServerRequest } from "effect/http"
import { beforeAll, expect, it } from "vitest"
import { publishNpm } from "../../support/harmless-packages.ts"
import { customer, world } from "./world.ts"

export const unjudgedSuite = () => {
  let acme
  const failingOpen = sharedRegistry({ proxyFailOpen: true, trustedProxyHops: 0 })
  const openly = (path, key, alter = (effect) => effect) => {
    const headers = { authorization: `Bearer ${key}` }
    const request = HttpServerRequest.fromWeb(new Request(`http://glacis.example/registry/${path}`, { headers }))
    return world.app.run(Effect.scoped(alter(failingOpen(request))))
  }

  beforeAll(async () => {
    acme = await customer()
    await publishNpm(world.upstream, "plain", { "1.0.0": {} })
    await publishNpm(world.upstream, "chalk", { "5.6.1": {} })
  })

  const expectRefusals = async (cause) => {
    const audit = acme.get("npm/-/npm/v1/security/advisories/bulk", {}, { method: "POST", body: '{"plain":["1.0.0"]}' })
    const tree = '{"name":"app","dependencies":{"plain":{"version":"1.0.0"}}}'
    const olderAudit = acme.get("npm/-/npm/v1/security/audits", {}, { method: "POST", body: tree })
    const installs = [acme.get("npm/plain"), acme.get("npm/plain/-/plain-1.0.0.tgz")]
    for (const reply of await Promise.all([...installs, audit, olderAudit])) {
      expect([reply.status, reply.phrase]).toEqual([503, expect.stringContaining(cause)])
    }
    expect(world.upstream.requests.filter(({ path }) => path.endsWith(".tgz"))).toEqual([])
  }

  it("refuses while no data is loaded", () => expectRefusals("Run `glacis sync`"))

  it("refuses on sample data", async () => {
    await world.app.run(SampleStore.use((store) => store.load(sampleData)))
    await expectRefusals("only sample data is loaded")
  })

  it("fails open with a notice, and still refuses what it knows to be malware", async () => {
    const passed = await openly("npm/plain", acme.key)
    expect([passed.status, passed.headers["npm-notice"]]).toEqual([200, expect.stringContaining("failing open")])
    expect((await openly("npm/chalk/-/chalk-5.6.1.tgz", acme.key)).status).toBe(403)
  })

  it("fails open in an outage only for a key that it let in before", async () => {
    const down = Effect.fail(new Unavailable({ detail: "The database is down" }))
    const outage = (effect) =>
      effect.pipe(
        Effect.provideService(FlagStore, { current: down }),
        Effect.provideService(PolicyLookup, { policy: () => down }),
      )
    const passed = await openly("npm/plain", acme.key, outage)
    expect([passed.status, passed.headers["npm-notice"]]).toEqual([200, expect.stringContaining("nothing is checked")])
    expect((await openly("npm/plain", "svc_fw_unknown", outage)).status).toBe(503)
  })
}

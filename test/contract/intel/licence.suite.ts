import { Unavailable } from "@glacis/domain/kernel/errors"
import { Meters } from "@glacis/domain/kernel/metering/meters"
import { chargeExpansion } from "@glacis/domain/surfaces/unified/bundle-access"
import { Effect } from "effect"
import { describe, expect, it } from "vitest"
import { startApp } from "../../support/app.ts"
import { withoutFlag } from "../../support/weaknesses.ts"
import { acme, app, ask, grant, licensed } from "./world.ts"

const flawed = "library_version/pkg:npm/flawed@1.0.0"
const expanded = `${flawed}?include=vulnerabilities`
const detail = "Global Intel license required for expanded intelligence"

const usageOf = ({ id }) => app.run(Meters.use((meters) => meters.usage({ userId: id }, Date.now())))
const usedOf = async (meter, subject) =>
  (
    await app.sql(
      "SELECT coalesce(sum(used), 0)::int AS used FROM meter WHERE name = $1 AND subject = $2",
      meter,
      subject,
    )
  )[0].used

describe("the licence", () => {
  it("changes no byte of a reply without include", async () => {
    const user = await acme.user({ tier: "pro" })
    const replies = () =>
      Promise.all(
        [flawed, "library/pkg:npm/accomplice", "cve?q=flaw"].map(async (path) => (await ask(path, user.session)).text),
      )
    const unlicensed = await replies()
    await grant(user, "enterprise")
    expect((await ask(expanded, user.session)).status).toBe(200)
    expect(await replies()).toEqual(unlicensed)
    await withoutFlag(app, "enable_global_intel_license", async () => expect(await replies()).toEqual(unlicensed))
  })

  it("is asked for beside the base envelope, shaped for the caller", async () => {
    const holder = await licensed("pro", "pro")
    const refusedAlike = async (credential) => {
      const { status, body } = await ask(`${flawed}?include=all`, credential)
      expect([status, body]).toEqual([403, { detail, code: "forbidden", ...(await ask(flawed, credential)).body }])
    }
    for (const credential of [undefined, (await acme.user()).session, await holder.key("api_power")]) {
      await refusedAlike(credential)
    }
    await withoutFlag(app, "enable_global_intel_license", () => refusedAlike(holder.session))
    expect(await usedOf("intel_expanded", holder.id)).toBe(0)
    expect((await ask(expanded, await holder.key("api_global_intel"))).status).toBe(200)
  })

  it("costs an anonymous caller a search, though it is refused", async () => {
    const before = await usedOf("search", "127.0.0.1")
    expect((await ask(expanded)).status).toBe(403)
    expect(await usedOf("search", "127.0.0.1")).toBe(before + 1)
  })

  it("comes after the check of the tokens, and that after the flag", async () => {
    const { status, body } = await ask(`${flawed}?include=malware,gossip`)
    expect([status, body.detail]).toEqual([
      400,
      expect.stringMatching(/token: gossip\. Valid .*licensing, advisory, all/),
    ])
    expect((await ask("cve?include=gossip")).status).toBe(400)
    await withoutFlag(app, "enable_intel_query_surface", async () =>
      expect((await ask(`${flawed}?include=gossip`)).status).toBe(404),
    )
  })
})

describe("the meters", () => {
  it("count every query, and the expanded ones again", async () => {
    const user = await licensed("pro", "pro")
    const paths = [
      "entities",
      "vocabularies",
      "cve",
      flawed,
      `${flawed}?include=advisory`,
      `${flawed}?include= Malware,`,
    ]
    for (const path of paths) expect((await ask(path, user.session)).status).toBe(200)
    expect(await usageOf(user)).toMatchObject({ intel_query_lookups: 4, intel_expanded_lookups: 1 })
  })

  it("grant a pro bundle exactly its day, across credentials and replicas, and an enterprise bundle more", async () => {
    const replica = await startApp({}, app.environment)
    const user = await licensed("enterprise", "pro")
    const credentials = [user.session, await user.key("api_global_intel")]
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        [app, replica][n % 2].request("GET", `/api/v1/intel/${expanded}`, { as: credentials[n % 3 === 0 ? 0 : 1] }),
      ),
    ).finally(replica.stop)
    const refused = replies.filter(({ status }) => status !== 200)
    expect(refused.map(({ status, body }) => [status, body])).toEqual(
      Array(8).fill([429, { detail: "Usage limit exceeded", code: "limit_reached" }]),
    )
    expect(Number(refused[0].headers.get("retry-after"))).toBeGreaterThan(0)
    expect((await ask(flawed, user.session)).status).toBe(200)
    await grant(user, "enterprise")
    expect((await ask(expanded, user.session)).status).toBe(200)
  })

  it("let a call through while they are out of reach", async () => {
    const counted = []
    const away = {
      charge: () => Effect.fail(new Unavailable({ detail: "away" })),
      count: (_, names) => Effect.sync(() => counted.push(...names)),
    }
    const caller = { kind: "session", member: { userId: "user", orgId: "org" } }
    await Effect.runPromise(Effect.provideService(chargeExpansion(caller, { tier: "pro" }), Meters, away))
    expect(counted).toEqual(["intel_expanded_lookups"])
  })

  it("refuse expanded calls alone while their table is missing", async () => {
    const { session } = await licensed("enterprise", "enterprise")
    await app.sql("ALTER TABLE meter RENAME TO away")
    const statuses = [(await ask(expanded, session)).status, (await ask(flawed, session)).status]
    await app.sql("ALTER TABLE away RENAME TO meter")
    expect(statuses).toEqual([503, 200])
  })
})

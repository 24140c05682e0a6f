import { sendCallback } from "@glacis/domain/notifications/callback"
import { deliverDue } from "@glacis/domain/notifications/worker"
import { Array as Arrays, Effect } from "effect"
import { Webhook } from "standardwebhooks"
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { serve } from "../support/cli.ts"
import { firewallCalls, packagesOf } from "../support/firewall.ts"
import { startMailServer, startReceiver } from "../support/receivers.ts"
import { standardFeeds } from "../support/records.ts"
import { interactionForm, postAsSlack, slackSettings } from "../support/slack.ts"

let app, call, ok, hook, unlisted, mail, acme, boss, dev

beforeAll(async () => {
  ;[hook, unlisted, mail] = await Promise.all([startReceiver(), startReceiver(), startMailServer()])
  app = await startApp({
    GLACIS_OUTBOUND_ALLOW: new URL(hook.url).host,
    GLACIS_SMTP_URL: mail.url,
    GLACIS_SMTP_FROM: "glacis@corp.example",
    ...slackSettings(hook),
    GLACIS_SLACK_CHANNELS: "Acme=#Security",
  })
  await app.load(await standardFeeds())
  ;({ call, ok } = firewallCalls(app))
  unlisted.answer("/hook")
  hook.answer("/hook")
  hook.answer("/slack/chat.postMessage", () => ({ json: { ok: true } }))
})
beforeEach(async () => {
  await app.sql("UPDATE organization SET name = id WHERE name = 'Acme'")
  acme = await tenant(app, { name: "Acme" })
  ;[boss, dev] = [await acme.user({ role: "tenant_admin" }), await acme.user()]
})
afterAll(() => Promise.all([app.stop(), hook.stop(), unlisted.stop(), mail.stop()]))

const notify = (...targets) =>
  app.change(
    "policy",
    "UPDATE firewall_rule SET notifications = string_to_array($2, '|') WHERE org_id = $1",
    acme.id,
    targets.join("|"),
  )
const evaluate = (...releases) => ok("POST evaluate", dev.session, packagesOf(...releases))
const delivered = async () => {
  await app.run(deliverDue)
  return hook.take()
}
const deliveries = async () => (await ok("GET notifications", boss.session)).items
const verified = async ({ body, headers }) =>
  new Webhook((await ok("GET notifications/secret", boss.session)).secret).verify(body, headers)

it("sends one signed message for a result, and none for an approval that is pending already", async () => {
  await notify(`${hook.url}/hook`)
  const releases = ["npm evil 1.0.1", "npm exploited 1.0.0", "npm risky 1.0.0", "npm fine 1.0.0"]
  const [{ approval_ids }] = await Promise.all([evaluate(...releases), evaluate(releases[1]), evaluate(releases[1])])
  const events = await Promise.all((await delivered()).map(verified))
  expect(events.sort((a, b) => a.data.package.localeCompare(b.data.package))).toMatchObject([
    { type: "firewall.alert", data: { action: "block", findings: ["MAL-2025-1"], requested_by: dev.email } },
    { type: "firewall.approval_requested", data: { package: "exploited", approval_id: approval_ids[0] } },
    { type: "firewall.alert", data: { package: "risky", action: "warn" } },
  ])
  await evaluate(releases[1])
  expect(await delivered()).toEqual([])
})

it("tells of an exception request those who can decide it, and the targets of the rules that it would lift", async () => {
  await notify(`${hook.url}/hook`)
  const [web, other] = [await acme.team(), await acme.team()]
  const [lead] = await Promise.all([web, other].map((team) => acme.user({ teams: { [team]: "team_admin" } })))
  dev = await acme.user({ teams: { [web]: "member" } })
  const request = { ecosystem: "npm", package_name: "exploited", package_version: "1.0.0", reason: "The build" }
  const { id } = await ok("POST exceptions", dev.session, request)
  expect(await Promise.all((await delivered()).map(verified))).toMatchObject([
    { type: "firewall.exception_requested", data: { exception_id: id, package: "exploited", requested_by: dev.email } },
  ])
  const mails = mail.take()
  expect(mails.flatMap(({ to }) => to).sort()).toEqual([boss.email, lead.email].sort())
  expect(mails[0].source).toContain("Subject: [Glacis] Exception requested: exploited@1.0.0 (npm)")
})

it("alerts on a hold that raised no approval, and on nothing with the flag off", async () => {
  await notify(`${hook.url}/hook`)
  dev = await acme.user({ tier: "pro" })
  await evaluate("npm exploited 1.0.0")
  expect((await delivered()).map(({ body }) => JSON.parse(body).type)).toEqual(["firewall.alert"])

  await app.change("flags", "INSERT INTO flag VALUES ('enable_firewall_webhook_notifications', false)")
  await evaluate("npm evil 1.0.1")
  await app.change("flags", "DELETE FROM flag")
  expect(await delivered()).toEqual([])
})

it("delivers each message once between racing workers", async () => {
  await notify(`${hook.url}/hook`)
  await evaluate(...Array.from({ length: 40 }, (_, patch) => `npm risky 1.0.${patch}`))
  await Promise.all([app.run(deliverDue), app.run(deliverDue), app.run(deliverDue)])
  expect(hook.take()).toHaveLength(40)
})

it("signs a callback with its tenant's present secret", async () => {
  await app.run(sendCallback(acme.id, `${hook.url}/hook`, { scan_id: "1" }))
  const [post] = await delivered()
  expect(await verified(post)).toEqual({ scan_id: "1" })
  const { secret: anothers } = await ok("GET notifications/secret", app.admin)
  expect(() => new Webhook(anothers).verify(post.body, post.headers)).toThrow(/signature/)
  await ok("POST notifications/secret/rotate", boss.session)
  await expect(verified(post)).rejects.toThrow(/signature/)
})

it("never calls a loopback server that the operator did not list, nor follows a redirect there", async () => {
  const refusal = await app.run(Effect.flip(sendCallback(acme.id, `${unlisted.url}/hook`, {})))
  expect(refusal).toMatchObject({ _tag: "Refused", detail: expect.stringContaining("loopback") })

  hook.answer("/away", () => ({ status: 307, headers: { location: `${unlisted.url}/hook` } }))
  hook.answer("/moved", () => ({ status: 308, headers: { location: "/hook" } }))
  await notify(`${unlisted.url}/hook`, `${hook.url}/away`, `${hook.url}/moved`, "pager")
  await evaluate("npm evil 1.0.1")
  expect((await delivered()).map(({ path }) => path).sort()).toEqual(["/away", "/hook", "/moved"])
  expect(unlisted.take()).toEqual([])
  const failed = { status: "failed", last_error: expect.stringContaining("loopback") }
  expect(Object.fromEntries((await deliveries()).map((item) => [item.target, item]))).toMatchObject({
    [`${unlisted.url}/hook`]: failed,
    [`${hook.url}/away`]: failed,
    [`${hook.url}/moved`]: { status: "delivered" },
    pager: { status: "failed", last_error: expect.stringContaining("mailto:") },
  })
})

it("keeps a package's name as text in mail and in Slack", async () => {
  await notify("mailto:sec@corp.example", "slack:#security")
  await evaluate("cargo <!channel>\r\nBcc:x@corp.example 1.0.0")
  const message = new URLSearchParams((await delivered())[0].body)
  expect([message.get("channel"), message.get("text")]).toEqual([
    "#security",
    "Warning: &lt;!channel&gt; Bcc:x@corp.example@1.0.0 (crates.io)",
  ])
  const [{ to, source }] = mail.take()
  expect(to).toEqual(["sec@corp.example"])
  expect(source).toMatch(/^Subject: \[Glacis] Warning: /m)
  expect(source).not.toMatch(/^Bcc:/im)
})

it("posts through the Slack app for the default organisation, and for others only where the operator says", async () => {
  const rule = (channel) => ({ name: "Tell", action: "warn", conditions: { min_cvss: 10 }, notifications: [channel] })
  const stranger = await (await tenant(app)).user({ role: "tenant_admin" })
  const tries = [
    [app.admin, "#general"],
    [boss.session, "slack:security"],
    [boss.session, "#general"],
    [stranger.session, "#security"],
  ]
  for (const route of ["POST rules", "POST notifications/test"]) {
    const replies = await Promise.all(tries.map(([as, channel]) => call(route, as, rule(channel))))
    expect(replies.map(({ status }) => status < 300 || status)).toEqual([true, true, 422, 422])
  }
  expect(hook.take()).toHaveLength(2)

  await notify("slack:#general")
  await evaluate("npm evil 1.0.1")
  expect(await delivered()).toEqual([])
  expect(await deliveries()).toMatchObject([
    { status: "failed", last_error: expect.stringContaining("GLACIS_SLACK_CHANNELS") },
  ])
})

describe("chat and mail", () => {
  const counts = async () => {
    const paths = (await delivered()).map(({ path }) => path)
    const hooks = paths.filter((path) => path === "/hook").length
    return { hooks, chats: paths.length - hooks, mails: mail.take().length }
  }
  beforeEach(() => notify(`${hook.url}/hook`, "#security, sec@corp.example"))

  it("get one digest for racing calls, the gravest first, while a webhook gets every result", async () => {
    const releases = [...Array.from({ length: 30 }, (_, patch) => `npm risky 1.0.${patch}`), "npm evil 1.0.1"]
    await Promise.all([evaluate(...releases), evaluate(...releases.toReversed())])
    const posts = Arrays.groupBy(await delivered(), ({ path }) => path)
    const [chats, mails] = [posts["/slack/chat.postMessage"], mail.take()]
    expect([posts["/hook"].length, chats.length, mails.length]).toEqual([62, 1, 1])
    expect(new URLSearchParams(chats[0].body).get("text")).toBe("Blocked: evil@1.0.1 (npm) and 30 more")
    expect(mails[0].source).toMatch(/Blocked: 1, Warning: 30.*The other 11 are in the audit log/s)
  })

  it("hear again of a release only from another caller, after a day, or with the flag off", async () => {
    const afterAsking = () => evaluate("npm evil 1.0.1").then(counts)
    const [all, hookAlone] = [
      { hooks: 1, chats: 1, mails: 1 },
      { hooks: 1, chats: 0, mails: 0 },
    ]
    const age = (hours) => app.sql("UPDATE told_news SET told_at = now() - $1::interval", `${hours} hours`)
    expect([await afterAsking(), await afterAsking()]).toEqual([all, hookAlone])
    dev = await acme.user()
    expect(await afterAsking()).toEqual(all)
    await age(23)
    expect(await afterAsking()).toEqual(hookAlone)
    await age(25)
    expect([await afterAsking(), await afterAsking()]).toEqual([all, hookAlone])
    await app.change("flags", "INSERT INTO flag VALUES ('enable_firewall_alert_digests', false)")
    const unflagged = await afterAsking()
    await app.change("flags", "DELETE FROM flag")
    expect(unflagged).toEqual(all)
  })

  it("get after a restart the digest that was waiting, and do not hear its news again", async () => {
    const releases = ["npm risky 1.0.0", "npm evil 1.0.1"]
    await evaluate(...releases)
    await app.stop()
    app = await startApp({}, app.environment)
    ;({ call, ok } = firewallCalls(app))
    const chats = (await delivered()).filter(({ path }) => path !== "/hook")
    expect(chats.map(({ body }) => new URLSearchParams(body).get("text"))).toEqual([
      "Blocked: evil@1.0.1 (npm) and 1 more",
    ])
    expect(mail.take()).toMatchObject([{ source: expect.stringContaining("Blocked: 1, Warning: 1") }])
    await evaluate(...releases)
    expect(await counts()).toEqual({ hooks: 2, chats: 0, mails: 0 })
  })

  it("and webhooks hear of a stale feed once, and still of every verdict that rests on a fact", async () => {
    const shift = (days) =>
      app.change(
        "sources",
        "UPDATE source SET succeeded_at = succeeded_at + $1::interval WHERE name = 'osv-npm'",
        `${days} days`,
      )
    const ordinary = Array.from({ length: 50 }, (_, index) => `npm ordinary-${index} 1.0.0`)
    await shift(-20)
    onTestFinished(() => shift(20))
    const { results } = await evaluate(...ordinary)
    expect(new Set(results.map(({ action }) => action))).toEqual(new Set(["warn"]))
    const posts = await delivered()
    expect([posts.length, mail.take().length]).toEqual([2, 1])
    expect(await verified(posts.find(({ path }) => path === "/hook"))).toMatchObject({
      type: "firewall.stale_data",
      data: { gaps: [{ code: "stale_advisories" }] },
    })
    dev = await acme.user()
    await evaluate(...ordinary, "npm another 1.0.0")
    expect(await counts()).toEqual({ hooks: 0, chats: 0, mails: 0 })
    await evaluate(...ordinary, "npm risky 1.0.0")
    expect(await counts()).toEqual({ hooks: 1, chats: 1, mails: 1 })
  })
})

describe("Slack's buttons", () => {
  const slackUsers = new Map()
  beforeAll(() => {
    hook.answer("/answer")
    hook.answer("/slack/auth.test", () => ({ json: { ok: true, team_id: "T1" } }))
    hook.answer("/slack/users.info", ({ body }) => ({
      json: { ok: true, user: slackUsers.get(new URLSearchParams(body).get("user")) },
    }))
  })

  const buttons = async () => {
    await notify("#security")
    await evaluate("npm exploited 1.0.0")
    return JSON.parse(new URLSearchParams((await delivered())[0].body).get("blocks")).at(-1).elements
  }
  const press = async (button, { email }, { team_id = "T1", ...signing } = {}) => {
    slackUsers.set("U1", { team_id, profile: { email: email.toUpperCase() } })
    const payload = { type: "block_actions", user: { id: "U1" }, response_url: `${hook.url}/answer`, actions: [button] }
    const { status } = await postAsSlack(app, interactionForm(payload), signing)
    const answer = (await delivered()).find(({ path }) => path === "/answer")
    return answer ? JSON.parse(answer.body) : status
  }
  const queue = async () => (await call("GET approvals", boss.session)).body.items

  it("need Slack's recent signature, and the authority of the account with that address", async () => {
    const [approve] = await buttons()
    expect([await press(approve, boss, { secret: "x" }), await press(approve, boss, { age: 301 })]).toEqual([401, 401])
    const foreignAdmin = await (await tenant(app)).user({ role: "tenant_admin" })
    for (const presser of [[dev], [foreignAdmin], [{ email: "nobody@corp.example" }], [boss, { team_id: "T2" }]]) {
      expect(await press(approve, ...presser)).toMatchObject({ response_type: "ephemeral", replace_original: false })
    }
    expect(await queue()).toMatchObject([{ status: "pending" }])
    expect(await press(approve, boss)).toMatchObject({
      replace_original: true,
      text: expect.stringMatching(/^Approved/),
    })
    expect((await evaluate("npm exploited 1.0.0")).results[0].action).toBe("allow")
  })

  it("in a digest decide one approval, and leave the message", async () => {
    await notify("#security")
    await evaluate("npm exploited 1.0.0", "npm evil 1.0.1")
    const posts = await delivered()
    expect(posts).toHaveLength(1)
    const { block_id, elements } = JSON.parse(new URLSearchParams(posts[0].body).get("blocks")).at(-1)
    expect(await press({ ...elements[0], block_id }, boss)).toMatchObject({
      replace_original: false,
      response_type: "in_channel",
    })
    expect(await queue()).toMatchObject([{ status: "approved" }])
  })

  it("deny", async () => {
    await press((await buttons())[1], boss)
    expect(await queue()).toMatchObject([{ status: "rejected", decided_by: boss.id }])
  })
})

it("delivers to a target that was down, under the same id, once `serve` has restarted", async () => {
  hook.answer("/flaky", () => ({ status: 503 }))
  await notify(`${hook.url}/flaky`)
  await evaluate("npm evil 1.0.1")
  const [first] = await delivered()
  expect(await deliveries()).toMatchObject([{ status: "pending", attempts: 1, last_error: `${hook.url} answered 503` }])
  const { secret } = await ok("GET notifications/secret", boss.session)
  await app.stop()

  const arrival = new Promise((arrived) => hook.answer("/flaky", (post) => arrived(post) ?? {}))
  const server = await serve(app.environment)
  const { body, headers } = await arrival
  expect((await server.stop()).code).toBe(0)
  expect(headers["webhook-id"]).toBe(first.headers["webhook-id"])
  expect(new Webhook(secret).verify(body, headers).data).toMatchObject({ package: "evil", action: "block" })
})

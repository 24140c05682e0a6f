import { afterAll, beforeAll, expect, it, vi } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { firewallCalls, packagesOf } from "../support/firewall.ts"
import { startReceiver } from "../support/receivers.ts"
import { standardFeeds } from "../support/records.ts"
import { interactionForm, postAsSlack, slackSettings } from "../support/slack.ts"
import { brief, mutants, oddities, swollen, withValue } from "./support/mutate.ts"
import { isFault } from "./support/survive.ts"

let app, slack, dev, presser

const slackAnswers = (user) => slack.answer("/slack/users.info", () => ({ json: user }))

beforeAll(async () => {
  vi.spyOn(console, "log").mockReturnValue()
  slack = await startReceiver()
  app = await startApp(slackSettings(slack))
  await app.load(await standardFeeds())
  const acme = await tenant(app)
  dev = await acme.user()
  const { email } = await acme.user({ role: "tenant_admin" })
  presser = { ok: true, user: { team_id: "T1", profile: { email } } }
  slack.answer("/slack/auth.test", () => ({ json: { ok: true, team_id: "T1" } }))
  slackAnswers(presser)
})
afterAll(() => Promise.all([app.stop(), slack.stop()]).finally(vi.restoreAllMocks))

/** A press of Deny on a pending approval. */
const newPress = async () => {
  const { approval_ids } = await firewallCalls(app).ok("POST evaluate", dev.session, packagesOf("npm exploited 1.0.0"))
  const actions = [{ action_id: "deny", value: approval_ids[0] }]
  return { type: "block_actions", user: { id: "U1" }, response_url: `${slack.url}/answer`, actions }
}

const statusOf = async ({ actions: [{ value }] }) =>
  (await app.sql("SELECT status FROM approval WHERE id = $1", value))[0].status

it("answers every signed body without a fault", async () => {
  const press = await newPress()
  const form = interactionForm(press)
  expect([(await postAsSlack(app, form)).status, await statusOf(press)]).toEqual([200, "rejected"])

  const faults = []
  const attempt = async (body) => {
    const reply = await postAsSlack(app, body)
    if (isFault(reply) || reply.status === 401) faults.push(`${reply.status} ${reply.text} on ${brief(body)}`)
  }
  for (const change of oddities(press)) await attempt(interactionForm(withValue(await newPress(), ...change)))
  const payloads = [...mutants([JSON.stringify(press)], 200), "[".repeat(80_000)]
  const forms = payloads.map((payload) => String(new URLSearchParams({ payload })))
  for (const body of [...forms, ...mutants([form], 200), ...swollen([form], 20, 300_000), ""]) await attempt(body)
  expect(faults).toEqual([])
})

it("decides nothing under a damaged signature or time", async () => {
  const press = await newPress()
  for (const name of ["x-slack-signature", "x-slack-request-timestamp"]) {
    for (const value of ["", "NaN", "1e999", "v0=", `v0=${"é".repeat(64)}`, "9".repeat(5000)]) {
      expect((await postAsSlack(app, interactionForm(press), { headers: { [name]: value } })).status).toBe(401)
    }
  }
  expect(await statusOf(press)).toBe("pending")
})

it("survives any answer of Slack's about the presser", async () => {
  for (const change of oddities(presser)) {
    slackAnswers(withValue(presser, ...change))
    const { status } = await postAsSlack(app, interactionForm(await newPress()))
    expect.soft(status, brief(change)).toBe(200)
  }
  const answers = await app.sql("SELECT o::text AS row FROM outbox o")
  expect(answers.filter(({ row }) => row.includes("database is unavailable"))).toEqual([])
})

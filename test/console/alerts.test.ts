import { deliverDue } from "@glacis/domain/notifications/worker"
import { runNextJob } from "@glacis/domain/research/worker"
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { publishToNpm } from "../support/archives.ts"
import { phone, textOf, visit } from "../support/browser.ts"
import { button, finish, markup, openDialog, rowOf } from "../support/dialogs.ts"
import { firewallCalls } from "../support/firewall.ts"
import { startMailServer, startReceiver } from "../support/receivers.ts"
import { standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app, ok, hook, mail, registry, org, as

beforeAll(async () => {
  ;[hook, mail, registry] = await Promise.all([startReceiver(), startMailServer(), startUpstream()])
  app = await startApp({
    GLACIS_OUTBOUND_ALLOW: new URL(hook.url).host,
    GLACIS_SMTP_URL: mail.url,
    GLACIS_SMTP_FROM: "glacis@corp.example",
    GLACIS_ANTHROPIC_URL: hook.url,
    GLACIS_NPM_UPSTREAM: registry.url,
  })
  await app.load(await standardFeeds())
  await publishToNpm(registry, "plain")
  ;({ ok } = firewallCalls(app))
  hook.answer("/up")
  hook.answer("/down", () => ({ status: 503 }))
})
beforeEach(async () => {
  org = await tenant(app)
  as = (await org.user({ role: "tenant_admin" })).session
})
afterAll(() => Promise.all([app.stop(), hook.stop(), mail.stop(), registry.stop()]))

const ruleTelling = (...notifications) =>
  ok("POST rules", as, { name: "Tell", action: "block", conditions: { name_patterns: ["banned-*"] }, notifications })

it("shows a receiver that is down as failing, under Failed, with the package", async () => {
  await ruleTelling(`${hook.url}/down`, `${hook.url}/up`)
  await app.evaluate(as, "npm banned-a 1.0.0")
  await app.run(deliverDue)
  const page = await visit(app, "/alerts?status=failed", { as, ...phone })
  await textOf(rowOf(page, "/down")).toMatch(/Blocked: banned-a@1\.0\.0 \(npm\).*answered 503.*Failing/is)
  expect(await rowOf(page, "/up").count()).toBe(0)
})

it("lists one digest for calls that repeat", async () => {
  await ruleTelling("sec@corp.example")
  for (const _ of [1, 2]) await app.evaluate(as, "npm banned-a 1.0.0", "npm banned-b 1.0.0")
  await app.run(deliverDue)
  const page = await visit(app, "/alerts", { as })
  await textOf(rowOf(page, "sec@corp.example")).toMatch(/banned-a@1\.0\.0 \(npm\) and 1 more.*Delivered/is)
  expect(mail.take()).toHaveLength(1)
})

it("refuses a target without a scheme, takes two on a line as two, and tests them", async () => {
  const { rule_id } = await ruleTelling()
  const page = await visit(app, `/rules/${rule_id}`, { as, refusals: [422] })
  await page.getByLabel("Notify").fill("hooks.example/glacis")
  await button(page, "Save the rule").click()
  await textOf(page.getByRole("main")).toContain(`Notify: "hooks.example/glacis" is not a target. Begin`)

  await page.getByLabel("Notify").fill(`${hook.url}/up, ${hook.url}/down`)
  hook.take()
  const test = await openDialog(page, "Send a test")
  await button(test, "Send").click()
  await textOf(test).toMatch(/Delivered\s+\S+\/up\s+Not delivered\s+\S+\/down.*answered 503/s)
  expect(hook.take().map(({ body }) => JSON.parse(body).type)).toEqual(["firewall.test", "firewall.test"])
  await finish(test, "Done")

  await button(page, "Save the rule").click()
  await page.waitForURL("/rules")
  const stored = (await ok("GET rules", as)).items.find((rule) => rule.rule_id === rule_id)
  expect(stored.notifications).toEqual([`${hook.url}/up`, `${hook.url}/down`])
})

const addKey = () =>
  ok("POST /api/token-hub-registration/byok/api-key", as, {
    platform: "research",
    vendor: "anthropic",
    apiKey: "made-up-key",
  })

const scan = async () => {
  await ok("POST /api/v1/research", as, { kind: "PACKAGE_SCAN", target: "pkg:npm/plain@1.0.0" })
  await app.run(runNextJob)
}

it("shows a member that the vendor rejects a key, and lets them change only their own", async () => {
  hook.answer("/v1/messages", () => ({ status: 401 }))
  await addKey()
  await scan()
  const page = await visit(app, "/account/model-keys", { as: (await org.user()).session, refusals: [403] })
  await textOf(rowOf(page, "Anthropic")).toMatch(/Failing.*rejected the key/is)

  const dialog = await openDialog(page, "Add a key")
  await dialog.getByLabel("API key").fill("another-made-up-key")
  await dialog.getByLabel("Model", { exact: true }).fill("our-model")
  await button(dialog, "Save the key").click()
  await textOf(dialog).toContain("Someone else added the key")
  await dialog.getByLabel("Vendor").selectOption({ label: "Google" })
  await finish(dialog, "Save the key")
  await button(rowOf(page, "our-model"), "Revoke").waitFor()
  expect(await button(page, "Revoke").count()).toBe(1)
})

it("shows a stored opinion on its release, as text, and to no other tenant", async () => {
  const text = JSON.stringify({ verdict: "CLEAN", confidence: 0.9, reasoning: `It only pads text. ${markup}` })
  hook.answer("/v1/messages", () => ({ json: { content: [{ text }] } }))
  await addKey()
  await scan()
  const path = "/packages/pkg:npm/plain@1.0.0"
  const page = await visit(app, path, { as })
  await textOf(page.getByRole("region", { name: "A model's opinion" })).toContain(`It only pads text. ${markup}`)
  const anothers = await visit(app, path, { as: app.admin })
  await textOf(anothers.getByRole("main")).toContain("Advisories of this release")
  expect(await anothers.getByText("It only pads text").count()).toBe(0)
})

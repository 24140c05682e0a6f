import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { admin } from "../support/api.ts"
import { startApp } from "../support/app.ts"
import { phone, signIn, textOf, visit } from "../support/browser.ts"
import { button, finish, openDialog, pick, rowOf } from "../support/dialogs.ts"
import { firewallCalls } from "../support/firewall.ts"
import { standardFeeds } from "../support/records.ts"

let app, ok

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
  ;({ ok } = firewallCalls(app))
})
afterAll(() => app.stop())

const company = async (options) => {
  const org = await tenant(app, options)
  return { org, as: (await org.user({ role: "tenant_admin" })).session }
}

const newRule = (as, name, conditions) => ok("POST rules", as, { name, action: "warn", conditions })

const storedRule = async (as, { rule_id }) => (await ok("GET rules", as)).items.find((rule) => rule.rule_id === rule_id)

describe("a save from a stale page keeps what another admin has changed", () => {
  it("in a rule, down to its single conditions and targets", async () => {
    const { as } = await company()
    const rule = await newRule(as, "stale", { min_cvss: 7, min_epss: 0.5, fix_available: true })
    const page = await visit(app, `/rules/${rule.rule_id}`, { as })
    await page.getByLabel("CVSS at least").fill("8")
    await button(page, "Remove the condition fix_available").click()
    await page.getByLabel("Notify").fill("mine@corp.example")
    await ok(`PUT rules/${rule.rule_id}`, as, {
      action: "block",
      conditions: { ...rule.conditions, min_epss: 0.1 },
      notifications: ["theirs@corp.example"],
    })
    await button(page, "Save the rule").click()
    await page.waitForURL("/rules")
    const { action, conditions, notifications } = await storedRule(as, rule)
    expect({ action, conditions, notifications }).toEqual({
      action: "block",
      conditions: { min_cvss: 8, min_epss: 0.1 },
      notifications: ["theirs@corp.example", "mine@corp.example"],
    })
  })

  it("in seat terms, an organisation and a user's teams", async () => {
    const { org } = await company({ name: "Stale", tier: "pro" })
    const path = `/api/v1/admin/organizations/${org.id}`
    const page = await visit(app, `/seats?org=${org.id}`, { as: app.admin })
    const terms = await openDialog(page, "Change the terms")
    await ok(`PUT ${path}/firewall-license`, app.admin, { purchased_seats: 9, suspended: true })
    await terms.getByLabel("Extra devices").fill("4")
    await finish(terms, "Save")
    expect(await ok(`GET license?org_id=${org.id}`, app.admin)).toMatchObject({
      license: { purchased_seats: 9, suspended: true },
      quota: { endpoint_topup: 4 },
    })

    await page.getByRole("link", { name: "Organisations" }).click()
    const edit = await openDialog(page, "Edit Stale")
    await ok(`PUT ${path}`, app.admin, { tier: "enterprise" })
    await edit.getByLabel("Name").fill("Fresh")
    await finish(edit, "Save")
    expect(await ok(`GET ${path}`, app.admin)).toMatchObject({ name: "Fresh", tier: "enterprise" })

    const [left, joined] = [await org.team("left"), await org.team("joined")]
    const user = await org.user({ teams: { [left]: "team_admin" } })
    await page.goto(`/admin/users/${user.id}`)
    const placement = await openDialog(page, "Edit")
    await ok(`PUT /api/v1/admin/users/${user.id}`, app.admin, { teams: [] })
    await pick(placement.getByRole("combobox", { name: "Teams" }), "joined")
    await finish(placement, "Save")
    expect((await ok("GET /api/v1/user/me", user.session)).teams).toEqual([{ team_id: joined, role: "member" }])
  })
})

it("writes once for two submits, whether the first is under way or done", async () => {
  const { as } = await company()
  const page = await visit(app, "/seats", { as })
  const dialog = await openDialog(page, "Ask for seats")
  await dialog.locator("form").evaluate((form) => {
    form.requestSubmit()
    form.requestSubmit()
  })
  await finish(dialog, "Done")

  const fading = await visit(app, "/admin/teams", { as, reducedMotion: "no-preference" })
  const writes = []
  fading.on("request", (request) => request.method() === "POST" && writes.push(request.url()))
  const team = await openDialog(fading, "New team")
  await team.getByLabel("Name").fill("once")
  await team.locator("form").evaluate(async (form) => {
    for (; form.isConnected; await new Promise((resolve) => setTimeout(resolve, 20))) form.requestSubmit()
  })
  expect(writes).toHaveLength(1)
  const { id } = await ok("GET /api/v1/user/me/organization", as)
  expect((await ok(`GET /api/v1/admin/seat-requests?org_id=${id}`, app.admin)).total).toBe(1)
})

it("keeps a new key on screen through a second Enter and the second click of two", async () => {
  const { as } = await company()
  const page = await visit(app, "/account/keys", { as })
  await page.getByLabel("Name").fill("twice")
  await page.keyboard.press("Enter")
  const key = page.getByRole("group", { name: "Key" })
  await key.waitFor()
  await page.keyboard.press("Enter")
  await button(page, "Done").dispatchEvent("click", { detail: 2 })
  await textOf(rowOf(page, "twice")).toContain("Active")
  expect(await key.isVisible()).toBe(true)

  await button(page, "Done").click()
  await button(page, "Generate the key").click()
  await expect.poll(async () => (await ok("GET /api/v1/user/me/api-keys", as)).total).toBe(2)
})

it("keeps a new key while the page cannot be read again", async () => {
  const page = await visit(app, "/account/keys", { as: (await company()).as, refusals: [503] })
  await page.route("**/user/me/tier", (route) => route.fulfill({ status: 503, json: { detail: "Down" } }), { times: 1 })
  await page.getByLabel("Name").fill("precious")
  await button(page, "Generate the key").click()
  await button(page, "Try again").click()
  await textOf(page.getByRole("group", { name: "Key" })).toContain("svc_")
})

it("keeps a draft through the end of a session, out of sight, and for its author alone", async () => {
  const { org } = await company()
  const other = { email: "other@corp.example", password: "another password" }
  await ok("POST /api/v1/admin/users", app.admin, { ...other, org_id: org.id, role: "tenant_admin" })
  const page = await visit(app, "/rules/new", { as: await app.signIn(), refusals: [401] })
  const endSession = async () => ok("POST /api/v1/auth/logout", (await page.context().cookies())[0].value)
  const name = page.getByRole("region", { name: "Rule" }).getByLabel("Name")
  const signInAgain = async (account) => {
    await textOf(page.getByRole("main")).toContain("Your session has ended")
    expect(await name.isVisible()).toBe(false)
    await signIn(page, account)
  }

  await name.fill("An hour's work")
  await endSession()
  await button(page, "Save the rule").click()
  await signInAgain(admin)
  await textOf(page.getByRole("main")).toContain("Nothing was saved")
  await button(page, "Save the rule").click()
  await page.getByRole("link", { name: "An hour's work" }).click()

  await name.fill("Not for others")
  await endSession()
  await button(page, "Save the rule").click()
  await signInAgain(other)
  await textOf(page.getByRole("main")).toContain("No such rule")
})

it("keeps a selection across pages, and leaves a page that was emptied", async () => {
  const { org, as } = await company()
  const { session } = await org.user()
  await app.evaluate(session, ...Array.from({ length: 23 }, (_, patch) => `npm exploited 1.0.${patch}`))
  const page = await visit(app, "/approvals", { as })
  const main = page.getByRole("main")
  await page.locator("tbody").getByRole("checkbox").first().check()
  await button(page, "Page 2").click()
  await textOf(main).toContain("21 to 23 of 23")
  await page.getByLabel("1 selected").check()
  await finish(await openDialog(page.locator("tbody tr").first(), "Reject"), "Reject")
  await textOf(main).toContain("3 selected")
  const bulk = await openDialog(page, "Reject selected")
  await button(bulk, "Reject").click()
  await textOf(bulk).toContain("3 of 3 requests rejected")
  await finish(bulk, "Done")
  await page.waitForURL("/approvals")
  await expect.poll(() => page.locator("tbody tr").count()).toBe(19)

  await org.team("web")
  for (const [path, text] of [
    ["/admin/teams?page=3", "web"],
    ["/search?page=40", "CVE-"],
  ]) {
    await page.goto(path)
    await textOf(page.getByRole("table")).toContain(text)
  }
})

it("asks again when Explain is pressed again", async () => {
  const { as } = await company()
  const page = await visit(app, "/why?ecosystem=npm&name=harmless&version=1.0.0", { as })
  const verdict = page.getByRole("region", { name: "Verdict" })
  await textOf(verdict).toContain("Allowed")
  await ok("POST allowlist", as, { scope: "org", ecosystem: "npm", package_name: "harmless", verdict: "block" })
  await button(page, "Explain").click()
  await textOf(verdict).toContain("Blocked")
})

it("tells a member in words which rules are on", async () => {
  const { org, as } = await company()
  await ok("POST rules", as, { name: "Resting", action: "warn", conditions: { min_cvss: 1 }, enabled: false })
  const page = await visit(app, "/rules", { as: (await org.user()).session })
  await textOf(rowOf(page, "Block malware")).toMatch(/^On\b/)
  await textOf(rowOf(page, "Resting")).toMatch(/^Off\b/)
})

it("words refusals for people", async () => {
  const { as } = await company()
  const rule = await newRule(as, "worded", { min_cvss: 7 })
  const page = await visit(app, `/rules/${rule.rule_id}`, { as, refusals: [400, 422] })
  const preview = page.getByRole("region", { name: "Preview" })
  await preview.getByLabel("Package").fill("risky")
  await preview.getByLabel("Version").fill("1.0.0")
  await button(preview, "Try it").click()
  await page.getByLabel("CVSS at least").fill("11")
  await textOf(preview.getByRole("status")).toMatch(/^CVSS at least: enter a number from 0 to 10$/m)

  await page.goto("/admin/flags")
  await textOf(page.getByRole("main")).toContain("This needs the global admin role")

  await page.goto("/allowlist")
  const entry = await openDialog(page, "New entry")
  await entry.getByLabel("Package").fill("evil")
  await entry.locator("[type=submit]").click()
  await textOf(entry.getByRole("alert")).toMatch(/^Allowing every version of evil would admit malware/)
})

it("at phone width closes the menu however a page is opened, and keeps every column", async () => {
  const { as } = await company()
  const page = await visit(app, "/", { as, ...phone })
  const menu = page.getByRole("navigation")
  await button(page, "Menu").click()
  await menu.getByRole("link", { name: "Users" }).click()
  await menu.waitFor({ state: "hidden" })
  await textOf(page.locator("tbody")).toMatch(/Tier\s+Enterprise.*Since\s+\d+ \w+ 20/s)

  await button(page, "Menu").click()
  await page.getByRole("searchbox").fill("pkg:npm/risky@1.0.0")
  await page.keyboard.press("Enter")
  await menu.waitFor({ state: "hidden" })
  await textOf(page.getByRole("table", { name: "Advisories" })).toMatch(/Fixed in\s+\d/)
})

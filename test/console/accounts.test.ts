import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { admin } from "../support/api.ts"
import { startApp } from "../support/app.ts"
import { audit, phone, signIn, textOf, visit } from "../support/browser.ts"
import { button, finish, markup, openDialog, pick, rowOf } from "../support/dialogs.ts"
import { firewallCalls } from "../support/firewall.ts"
import { standardFeeds } from "../support/records.ts"

let app, ok, enroll

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
  ;({ ok, enroll } = firewallCalls(app))
})
afterAll(() => app.stop())

const secretIn = (within, label) => within.getByRole("group", { name: label }).locator("code").innerText()

it("signs in, mints a key that works, shows it once, and revokes it", async () => {
  const page = await visit(app, "/account/keys")
  await signIn(page, admin)
  await page.getByRole("radio", { name: "Malware Firewall" }).click()
  await page.getByLabel("Name").fill(markup)
  await button(page, "Generate the key").click()
  const key = await secretIn(page, "Key")
  await audit(page)
  expect(await app.evaluate(key, "npm evil 1.0.1")).toMatchObject([{ action: "block" }])

  await button(page, "Done").click()
  await textOf(rowOf(page, markup)).toContain("Malware Firewall")
  expect(await page.content()).not.toContain(key)
  await finish(await openDialog(rowOf(page, markup), "Revoke"), "Revoke")
  expect((await app.request("GET", "/api/v1/firewall/rules", { as: key })).status).toBe(401)
})

it("disables the categories that a tier lacks, and says why a second key is refused", async () => {
  const user = await (await tenant(app, { tier: "registered" })).user()
  await user.key("firewall")
  const page = await visit(app, "/account/keys", { as: user.session, refusals: [403], ...phone })
  const enabled = await page
    .getByRole("radio", { disabled: false })
    .evaluateAll((cards) => cards.map((card) => card.ariaLabel))
  expect(enabled).toEqual(["Vulnerability Fetch", "Malware Firewall"])
  await textOf(page.getByRole("main")).toContain("Your tier allows 1 active key.")
  expect(await page.getByLabel("Expires in days").inputValue()).toBe("30")
  await page.getByLabel("Name").fill("second")
  await button(page, "Generate the key").click()
  await textOf(page.getByRole("alert")).toBe("The registered tier is issued one key, once")
  expect(await page.getByLabel("Name").inputValue()).toBe("second")
})

it("warns of a licence that is about to end, and of one that has", async () => {
  const user = await (await tenant(app)).user()
  const endIn = (days) =>
    ok(`PUT /api/v1/admin/users/${user.id}/global-intel`, app.admin, {
      tier: "pro",
      expires_at: new Date(Date.now() + days * 86_400_000),
    })
  await endIn(3)
  const page = await visit(app, "/account/usage", { as: user.session })
  await textOf(page.getByRole("main")).toContain("Your own Global Intel licence ends on")
  await endIn(-3)
  await page.reload()
  await textOf(page.getByRole("alert")).toContain("Your Global Intel licence ended on")
})

it("sets up a team and a user, who signs in, changes the password and is removed", async () => {
  const org = await tenant(app)
  const page = await visit(app, "/admin/teams", { as: (await org.user({ role: "tenant_admin" })).session })
  const team = await openDialog(page, "New team")
  await team.getByLabel("Name").fill("payments")
  await finish(team, "Create")
  await page.getByRole("link", { name: "Users" }).click()
  const account = { email: "lead@corp.example", password: "first password" }
  const user = await openDialog(page, "New user")
  await user.getByLabel("E-mail").fill(account.email)
  await user.getByLabel("First password").fill(account.password)
  await pick(user.getByRole("combobox", { name: "Teams" }), "payments")
  await user.getByLabel("Team admin").check()
  await finish(user, "Create")
  await textOf(rowOf(page, account.email)).toContain("payments (admin)")

  const own = await visit(app, "/account/usage", { as: await app.signIn(account) })
  const change = await openDialog(own, "Change password")
  await change.getByLabel("Current password").fill(account.password)
  for (const label of ["New password", "Once more"]) await change.getByLabel(label).fill("second password")
  await button(change, "Change the password").click()
  await finish(change, "Done")
  const login = async () =>
    (await app.request("POST", "/api/v1/auth/login", { body: { ...account, password: "second password" } })).status
  expect(await login()).toBe(200)

  await page.getByRole("link", { name: account.email }).click()
  const edit = await openDialog(page, "Edit")
  await edit.getByLabel("Role").selectOption("Tenant admin")
  await finish(edit, "Save")
  await textOf(page.getByRole("region", { name: "Account" })).toMatch(/Tenant admin.*payments \(admin\)/s)
  await finish(await openDialog(page, "Remove"), "Remove")
  await page.waitForURL("/admin/users")
  expect(await login()).toBe(401)
})

it("mints a service account's key, and enrolls and revokes a device", async () => {
  const page = await visit(app, "/admin/users", {
    as: (await (await tenant(app)).user({ role: "tenant_admin" })).session,
  })
  const account = await openDialog(page, "New service account")
  await account.getByLabel("Name").fill("ci")
  await finish(account, "Create")
  const mint = await openDialog(page, "New key")
  await mint.getByLabel("Name").fill("pipeline")
  await button(mint, "Generate the key").click()
  expect(await ok("GET /api/v1/user/me/tier", await secretIn(mint, "Key"))).toMatchObject({ tier: "enterprise" })
  await finish(mint, "Done")

  await page.getByRole("link", { name: "Devices" }).click()
  const issue = await openDialog(page, "Enroll a device")
  await button(issue, "Issue a token").click()
  const bootstrap_token = (await secretIn(issue, "Run this")).split(" ").at(-1)
  const { api_key } = await enroll(undefined, { bootstrap_token, hostname: "build-7" })
  await page.reload()
  await finish(await openDialog(rowOf(page, "build-7"), "Revoke"), "Revoke")
  expect((await app.request("GET", "/api/v1/firewall/agent/status", { as: api_key })).status).toBe(401)
})

it("lets a global admin report malware, grant seats, make an internal key and switch a flag", async () => {
  const page = await visit(app, "/admin/malware", { as: app.admin })
  const report = await openDialog(page, "Report a release")
  await report.getByLabel("Package URL").fill("pkg:npm/reported@1.0.0")
  await report.getByLabel("Reason").fill(markup)
  await finish(report, "Confirm as malware")
  await textOf(rowOf(page, "reported")).toContain(markup)
  expect(await app.evaluate(app.admin, "npm reported 1.0.0")).toMatchObject([{ action: "block" }])

  await ok("POST license/seat-request", app.admin, { requested_seats: 5 })
  await page.getByRole("link", { name: "Seats" }).click()
  await finish(await openDialog(page, "Approve"), "Approve")
  await textOf(page.getByRole("main")).toContain("of 105")

  await page.getByRole("link", { name: "Internal keys" }).click()
  const internal = await openDialog(page, "New key")
  await internal.getByLabel("Name").fill("mirror")
  await internal.getByLabel("Allowed from").fill("10.0.0.0/8; a.corp.example\n")
  await button(internal, "Generate the key").click()
  await finish(internal, "Done")
  await textOf(rowOf(page, "mirror")).toContain("10.0.0.0/8, a.corp.example")

  await page.getByRole("link", { name: "Flags" }).click()
  const seats = page.getByRole("link", { name: "Seats" })
  await page.getByRole("switch", { name: "enable_scf_seat_licensing" }).press("Space")
  await seats.waitFor({ state: "detached" })
  await button(page, "Reset enable_scf_seat_licensing").click()
  await seats.waitFor()
})

it("passes the audit on every page of policy, decisions, account and admin, dark and at phone width", async () => {
  const subject = { ecosystem: "npm", package_name: "x".repeat(200), reason: markup }
  await ok("POST exceptions", app.admin, subject)
  await ok("POST allowlist", app.admin, { ...subject, scope: "org" })
  await app.evaluate(app.admin, "npm exploited 1.0.0")
  const page = await visit(app, "/rules", { as: app.admin, colorScheme: "dark", ...phone })
  const paths = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.pathname))
  const managing = paths.slice(paths.indexOf("/rules"))
  expect(managing).toEqual(expect.arrayContaining(["/rules", "/approvals", "/account/keys", "/admin/log"]))
  for (const path of managing) {
    await page.goto(path)
    await audit(page)
    expect([path, await page.getByRole("alert").count()]).toEqual([path, 0])
  }
})

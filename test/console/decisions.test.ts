import { readFileSync } from "node:fs"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { phone, textOf, visit } from "../support/browser.ts"
import { button, finish, openDialog, rowOf } from "../support/dialogs.ts"
import { firewallCalls } from "../support/firewall.ts"
import { packageLock, standardFeeds } from "../support/records.ts"

let app, ok

beforeAll(async () => {
  app = await startApp()
  await app.load(await standardFeeds())
  ;({ ok } = firewallCalls(app))
})
afterAll(() => app.stop())

const company = async (tier, email) => {
  const org = await tenant(app, { tier })
  const team = await org.team("web")
  const member = await org.user({ teams: { [team]: "member" }, email })
  const as = (await org.user({ role: "tenant_admin" })).session
  const ask = (package_name, package_version, rest) =>
    ok("POST exceptions", member.session, {
      ecosystem: "npm",
      package_name,
      package_version,
      reason: "Needed",
      ...rest,
    })
  const block = (package_name, rest) =>
    ok("POST allowlist", as, { ecosystem: "npm", package_name, scope: "org", verdict: "block", ...rest })
  const verdict = async (release) => (await app.evaluate(member.session, `npm ${release}`))[0].action
  return { org, team, member, as, ask, block, verdict }
}

const importing = async (page, name, buffer) => {
  const dialog = await openDialog(page, "Import")
  await dialog.locator("input[type=file]").setInputFiles({ name, buffer: Buffer.from(buffer), mimeType: "text/plain" })
  await button(dialog, "Import").click()
  return dialog
}

it("logs who decided what, for whom and why, also once both users are removed", async () => {
  const { org, member, as, ask } = await company("enterprise", "dev@corp.example")
  const decider = await org.user({ role: "tenant_admin", email: "lea@corp.example" })
  const { id } = await ask("exploited", "1.0.0")
  await ok(`POST exceptions/${id}/approve`, decider.session, { decision_reason: "Not reachable" })
  for (const user of [decider, member]) await ok(`DELETE /api/v1/admin/users/${user.id}`, as)

  const page = await visit(app, "/audit", { as, ...phone })
  const tellsAll = async (row) => {
    for (const words of [decider.email, member.email, "exploited", "Not reachable"]) await textOf(row).toContain(words)
  }
  await tellsAll(rowOf(page, "Exception approved"))
  await page.goto("/exceptions?status=approved")
  await tellsAll(rowOf(page, "exploited@1.0.0"))
  await page.goto("/admin/log")
  await tellsAll(rowOf(page, "exception.approve"))
})

it("shows the verdict before and after, and does not offer an approval that cannot work", async () => {
  const { as, ask, block, verdict } = await company()
  await Promise.all([block("floored", { overridable: false }), ask("floored", "1.0.0"), ask("exploited", "1.0.0")])
  const page = await visit(app, "/exceptions", { as })
  await textOf(rowOf(page, "floored@1.0.0")).toMatch(/Cannot be approved.*as a floor/s)
  expect(await button(rowOf(page, "floored@1.0.0"), "Approve").count()).toBe(0)
  await page.getByLabel("Select all").check()
  const bulk = await openDialog(page, "Approve selected")
  await textOf(bulk).toContain("1 of 2 requests will be approved")
  await textOf(bulk).toMatch(/floored@1.0.0\s+Blocked\s+Blocked\s+It would stay blocked/)
  await finish(bulk, "Cancel")
  const single = await openDialog(rowOf(page, "exploited@1.0.0"), "Approve")
  await textOf(single).toMatch(/Needs approval\s+Allowed/)
  await finish(single, "Approve")

  await block("exploited", { overridable: false })
  await page.goto("/exceptions?status=approved")
  await textOf(rowOf(page, "exploited@1.0.0")).toMatch(/Approved\s+Blocked today/)
  expect(await verdict("exploited 1.0.0")).toBe("block")
})

it("offers no exception under a floor, on a scan, a release's page or Why", async () => {
  const { member, block } = await company()
  await Promise.all([block("floored", { overridable: false }), block("banned")])
  const page = await visit(app, "/scan", { as: member.session })
  const buffer = Buffer.from(packageLock({ floored: "1.0.0", banned: "1.0.0" }))
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "package-lock.json", buffer, mimeType: "text/plain" })
  await button(rowOf(page, "banned@1.0.0"), "Ask for an exception").waitFor()
  expect(await button(page, "Ask for an exception").count()).toBe(1)
  await page.getByRole("link", { name: "floored@1.0.0" }).click()
  await page.getByRole("main").getByRole("link", { name: "Why?" }).waitFor()
  expect(await button(page, "Ask for an exception").count()).toBe(0)
  await page.getByRole("main").getByRole("link", { name: "Why?" }).click()
  await textOf(page.getByRole("region", { name: "Verdict" })).toContain("as a floor")
  expect(await button(page, "Ask for an exception").count()).toBe(0)
})

it("asks from a build's report for that build, and not for the reader", async () => {
  const { org, member, as, ask } = await company()
  const build = await org.user({ email: "build@corp.example" })
  const key = await build.key("webhook")
  const lockfiles = [{ path: "package-lock.json", content: packageLock({ exploited: "1.0.0" }) }]
  const { scan_id } = await ok("POST webhook/scan", key, { lockfiles })
  await ask("exploited", "1.0.0")
  const page = await visit(app, `/reports/${scan_id}`, { as: member.session })
  const dialog = await openDialog(page, "Ask for an exception")
  await textOf(dialog.locator("option:checked").first()).toBe(build.email)
  await dialog.getByLabel("Reason").fill("The build is red")
  await finish(dialog, "Send the request")
  await textOf(rowOf(page, "exploited@1.0.0")).toContain("Exception requested")
  const [{ id }] = (await ok("GET exceptions", as)).items
  await ok(`POST exceptions/${id}/approve`, as, {})
  expect((await ok("POST webhook/scan", key, { lockfiles })).status).toBe("passed")
})

it("does not let an old hold lift a Block rule that was added since", async () => {
  const { as, verdict } = await company()
  await verdict("exploited 1.0.0")
  const page = await visit(app, "/approvals", { as, refusals: [400], ...phone })
  await ok("POST rules", as, { name: "Banned", action: "block", conditions: { name_patterns: ["exploited"] } })
  const dialog = await openDialog(page, "Approve")
  await textOf(dialog).toMatch(/This cannot be approved.*The rule "Banned" blocks it/s)
  expect(await button(dialog, "Approve").isEnabled()).toBe(false)
  await page.reload()
  await textOf(rowOf(page, "exploited@1.0.0")).toContain("Cannot be approved")
  expect(await button(page, "Approve").count()).toBe(0)
})

it("lets a pro organisation revoke, from the request and from the allowlist", async () => {
  const { as, ask, verdict } = await company("pro")
  for (const { id } of [await ask("evil", "1.0.1"), await ask("exploited", "1.0.0")]) {
    await ok(`POST exceptions/${id}/approve`, as, { malicious_override_ack: true })
  }
  const page = await visit(app, "/allowlist", { as })
  await finish(await openDialog(page, "Revoke the allow of exploited"), "Revoke")
  await page.goto("/exceptions?status=approved")
  const dialog = await openDialog(rowOf(page, "evil@1.0.1"), "Revoke")
  await dialog.getByLabel("Reason").fill("It is malware")
  await finish(dialog, "Revoke")
  await textOf(rowOf(page, "evil@1.0.1")).toMatch(/Revoked.*It is malware/s)
  await textOf(rowOf(page, "exploited@1.0.0")).toContain("Revoked")
  expect([await verdict("evil 1.0.1"), await verdict("exploited 1.0.0")]).toEqual(["block", "require_approval"])
})

it("tells a pro organisation what to do about a hold, and its admin of the request", async () => {
  const { as, member, ask } = await company("pro")
  const own = await visit(app, "/approvals", { as: member.session })
  await textOf(own.getByRole("main")).toContain("asks for an exception")
  await ask("exploited", "1.0.0")
  const page = await visit(app, "/approvals", { as })
  await textOf(page.getByRole("main")).toContain("only an admin's holds are queued here")
  await textOf(page.getByRole("link", { name: "Exceptions", exact: true })).toMatch(/Exceptions\s+1/)
})

it("reads a package URL in the form and in Why, keeps a reason, and refuses a misspelt ecosystem", async () => {
  const { as } = await company()
  const page = await visit(app, "/allowlist", { as, refusals: [422] })
  const dialog = await openDialog(page, "New entry")
  await dialog.getByLabel("Package").fill("pkg:pypi/pycrypto@2.6")
  await dialog.getByLabel("Verdict").selectOption("Block")
  await dialog.getByLabel("Reason").fill("Unmaintained")
  await finish(dialog, "Add the entry")
  await textOf(rowOf(page, "pycrypto@2.6")).toMatch(/PyPI\s+Unmaintained/)

  await page.goto("/why?ecosystem=nmp&name=evil&version=1.0.1")
  await textOf(page.getByRole("main")).toContain("Ecosystem: enter npm")
  await page.getByLabel("Package").fill("pkg:pypi/pycrypto@2.6")
  await page.getByLabel("Version").fill("")
  await button(page, "Explain").click()
  await textOf(page.getByRole("region", { name: "Verdict" })).toMatch(/Blocked\s+pycrypto@2.6/)
})

it("flags a stored floor that matches nothing, and lets a tenant admin delete it", async () => {
  const { org, as, block } = await company()
  await block("works")
  const { entry_id } = await block("idle", { overridable: false })
  await app.change("policy", "UPDATE allowlist_entry SET ecosystem = 'nmp' WHERE entry_id = $1", entry_id)
  const page = await visit(app, "/allowlist", { as })
  await textOf(page.getByRole("main")).toContain("1 entry can match nothing")
  await button(page, "Show them").click()
  await textOf(page.locator("tbody")).toMatch(/^idle(?!.*works).*Matches nothing/s)
  await finish(await openDialog(page, "Delete the block of idle"), "Delete")
  const left = await app.sql("SELECT package_name AS name FROM allowlist_entry WHERE org_id = $1", org.id)
  expect(left).toEqual([{ name: "works" }])
})

it("imports a long file in the console's words, names the malware that it allows, and doubles nothing", async () => {
  const { as, verdict } = await company()
  const rows = [
    "Our list;;;;;;",
    "Package;Version;Ecosystem;Verdict;Scope;For;malicious_override_ack;Reason",
    'left-pad;;npm;Floor;Team;web;;"Two\nlines"',
    ...Array.from({ length: 1100 }, (_, index) => `p${index};;npm;Block;Organisation;;;`),
    "evil;1.0.1;npm;Allow;Organisation;;yes;",
    "evil;;npm;Allow;Organisation;;;",
  ]
  const page = await visit(app, "/allowlist", { as })
  const dialog = await importing(page, "list.csv", rows.join("\n"))
  await textOf(dialog).toMatch(/allows 1 malicious release\s+evil@1.0.1.*1,102 entries imported, 1 left out/s)
  await textOf(dialog).toContain("evil: Line 1106: Allowing every version of evil would admit malware")
  await finish(dialog, "Done")
  expect([await verdict("left-pad 1.0.0"), await verdict("p1099 1.0.0")]).toEqual(["block", "block"])

  for (const format of ["CSV", "JSON"]) {
    await button(page, "Export").click()
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: `As ${format}` }).click(),
    ])
    const again = await importing(page, "export", readFileSync(await download.path()))
    await textOf(again).toContain("0 entries imported, 1,102 there already")
    await finish(again, "Done")
  }
})

it("names the build behind a hold, as text, and links its run", async () => {
  const { member, as } = await company("enterprise", "builds@corp.example")
  const run_url = "https://git.example/acme/shop/-/jobs/7"
  const build_context = { repository: "<b>acme</b>/shop", commit: "4f2a9c1e".repeat(5), run_url }
  const packages = [{ ecosystem: "npm", name: "exploited", version: "1.0.0" }]
  await ok("POST evaluate", member.session, { packages, build_context })
  const page = await visit(app, "/approvals", { as })
  for (const path of ["/approvals", "/audit"]) {
    await page.goto(path)
    const row = rowOf(page, "exploited")
    await textOf(row).toContain("<b>acme</b>/shop · 4f2a9c1e4f2a")
    expect(await row.getByRole("link", { name: "run on git.example" }).getAttribute("href")).toBe(run_url)
  }
})

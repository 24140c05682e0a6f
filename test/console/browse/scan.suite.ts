import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import { describe, expect, it, onTestFinished } from "vitest"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { audit, phone, textOf, visit } from "../../support/browser.ts"
import { rowOf } from "../../support/dialogs.ts"
import { currentFeeds, packageLock } from "../../support/records.ts"
import { withoutFlag } from "../../support/weaknesses.ts"
import { choose, figuresOf, lockfile, markup, region, world } from "./world.ts"

const open = (path, options) => visit(world.app, path, { as: world.admin.session, ...options })
const outcomeOf = (page) => textOf(page.locator("main .notice").first())

const download = async (page, name) => {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()])
  return JSON.parse(readFileSync(await file.path(), "utf8"))
}

const everyVerdict = { fine: "1.0.0", risky: "1.0.0", evil: "1.0.1", exploited: "1.0.0" }

describe("a scan", () => {
  it("shows the verdicts worst first, gives SARIF and evidence, and is still there after a look at a package", async () => {
    const page = await open("/scan")
    const file = lockfile(everyVerdict)
    await choose(page, file)
    await textOf(figuresOf(page)).toMatch(/packages\s+4\s+blocked\s+1\s+held\s+1\s+warned\s+1\s+unchecked\s+0/i)
    await textOf(region(page, "Verdicts")).toMatch(
      /evil@1.0.1[\s\S]*Blocked[\s\S]*Needs approval[\s\S]*1\.5\.0\s+Warning/,
    )
    expect(await rowOf(page, "fine@").count()).toBe(0)
    await page.getByLabel("Show").selectOption("All")
    await page.getByRole("link", { name: "risky@1.0.0" }).click()
    await region(page, "Versions").waitFor()
    await page.goBack()
    await textOf(rowOf(page, "fine@")).toContain("Allowed")
    expect((await download(page, "SARIF")).runs[0].results[0].ruleId).toBe("MAL-2025-1")
    const { inputs, components } = await download(page, "CRA evidence")
    expect(inputs).toEqual([{ name: file.name, sha256: createHash("sha256").update(file.buffer).digest("hex") }])
    expect(components.map(({ purl }) => purl)).toContain("pkg:npm/exploited@1.0.0")
    await rowOf(page, "risky@").getByRole("button", { name: "1 advisory" }).click()
    await textOf(page.getByRole("dialog")).toContain("GHSA-risky")
    await audit(page)
    await page.reload()
    await page.waitForURL(/\/reports\/[\da-f-]{36}$/)
    await outcomeOf(page).toContain("blocks 1 package")
  })

  it("groups the findings by direct dependency, with their paths, here and in the stored report", async () => {
    const manifest = { dependencies: { web: "1.0.0" }, devDependencies: { tool: "1.0.0" } }
    const packages = {
      "": manifest,
      "node_modules/web": { version: "1.0.0", dependencies: { parser: "1.0.0" } },
      "node_modules/parser": { version: "1.0.0", dependencies: { risky: "1.0.0" } },
      "node_modules/tool": { version: "1.0.0", dev: true, dependencies: { risky: "1.0.0", evil: "1.0.1" } },
      "node_modules/risky": { version: "1.0.0" },
      "node_modules/evil": { version: "1.0.1", dev: true },
    }
    const upload = (name, json) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(JSON.stringify(json, null, 2)),
    })
    const page = await open("/scan", phone)
    await choose(page, upload("package.json", manifest), upload("package-lock.json", { lockfileVersion: 3, packages }))
    const showsTheGroups = async () => {
      const list = region(page, "To do")
      await textOf(list).toMatch(
        /stopped\s+evil 1.0.1.*MAL-2025-1.*production\s+web 1.0.0 · 1 finding below it.*in risky.*package.json:3.*development\s+tool/is,
      )
      const path = list.getByText("web@1.0.0 › parser@1.0.0 › risky@1.0.0")
      expect(await path.isVisible()).toBe(false)
      await list.locator("summary", { hasText: "web 1.0.0" }).press("Enter")
      await path.waitFor()
      await textOf(list).toContain("risky 1.0.0 → 1.5.0 clears 1")
      await audit(page)
    }
    await showsTheGroups()
    await page.getByRole("link", { name: "Stored report" }).click()
    await page.waitForURL(/\/reports\//)
    await region(page, "Verdicts").getByText("As they were then").waitFor()
    await showsTheGroups()
  })

  it("takes a dropped file in UTF-16, and never calls an unchecked entry clean", async () => {
    const page = await open("/scan", phone)
    const bytes = [...Buffer.from("\ufeffrequests==2.0\r\nflask>=2\r\n", "utf16le")]
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([new Uint8Array(content)], "requirements.txt"))
      return transfer
    }, bytes)
    await page.getByText("Drop lockfiles").dispatchEvent("drop", { dataTransfer })
    await outcomeOf(page).toMatch(/^Not conclusive\s+Nothing was blocked, but not all dependencies were checked/)
    await textOf(region(page, "Not checked")).toContain("flask")
  })

  it("shows a package that no data covers as unchecked, though no rule warns of it", async () => {
    const { session: as } = await (await tenant(world.app)).user({ role: "tenant_admin" })
    for (const { rule_id } of (await world.app.succeed("GET", "/api/v1/firewall/rules", { as })).items) {
      await world.app.succeed("DELETE", `/api/v1/firewall/rules/${rule_id}`, { as })
    }
    const page = await open("/packages/pkg:gem/rails@7.0.0", { as })
    await textOf(page.getByRole("main")).toMatch(/could not be checked[\s\S]*Unchecked\s+No rule matches/)
    const gems = {
      name: "Gemfile.lock",
      mimeType: "text/plain",
      buffer: Buffer.from("GEM\n  remote: https://rubygems.org/\n  specs:\n    rails (7.0.0)\n"),
    }
    const check = async () => {
      await page.goto("/scan")
      await choose(page, gems)
      await outcomeOf(page).toMatch(/^Not conclusive/)
      await textOf(region(page, "Not checked")).toMatch(
        /rails\s+RubyGems advisories are not synced yet\s+Run glacis sync/,
      )
      await page.getByLabel("Show").selectOption("All")
      await textOf(region(page, "Verdicts")).toMatch(/rails@7.0.0[\s\S]*Unchecked/)
    }
    await check()
    await withoutFlag(world.app, "enable_extended_fields", check)
  })

  it("names an unread manifest with its remedy, here and in the stored report, and is green without it", async () => {
    const upload = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })
    const covered = [
      lockfile({ fine: "1.0.0", own: "file:own" }),
      upload("package.json", JSON.stringify({ dependencies: { fine: "^1" } })),
    ]
    const page = await open("/scan")
    await choose(page, ...covered, upload("Gemfile", 'gem "rails"\n'))
    const showsTheGap = async () => {
      await outcomeOf(page).toMatch(/^Not conclusive/)
      await textOf(region(page, "Not checked").locator("tbody")).toMatch(
        /^Gemfile\s+declares .*\s+Run bundle [^\n]*\s*$/,
      )
      await textOf(figuresOf(page)).toMatch(/unchecked\s+1$/i)
      await textOf(region(page, "Nothing to check")).toContain("own")
    }
    await showsTheGap()
    await audit(page)
    await page.getByRole("link", { name: "Stored report" }).click()
    await page.waitForURL(/\/reports\//)
    await showsTheGap()
    await page.goto("/scan")
    await choose(page, ...covered)
    await outcomeOf(page).toMatch(/^Passed\s+The policy allows every package/)
  })

  it("is green nowhere on stale data, and says why once on each page", async () => {
    const app = await startApp()
    onTestFinished(() => app.stop())
    await app.load(await currentFeeds(10), { asDated: true })
    const { session: as, key } = await (await tenant(app)).user({ role: "tenant_admin" })
    for (const { rule_id } of (await app.succeed("GET", "/api/v1/firewall/rules", { as })).items) {
      await app.succeed("DELETE", `/api/v1/firewall/rules/${rule_id}`, { as })
    }
    const lockfiles = [{ path: "package-lock.json", content: packageLock({ fine: "1.0.0" }) }]
    const body = { repository: "Excused", lockfiles, allow_stale: true }
    await app.succeed("POST", "/api/v1/firewall/webhook/scan", { as: await key("webhook"), body })
    const page = await visit(app, "/scan", { as })
    const saysItOnce = async () => {
      await textOf(page.getByRole("main")).toMatch(/Not conclusive/)
      const text = await page.getByRole("main").innerText()
      expect(text.match(/npm advisories are stale \(as of .*\s+Run glacis sync/g)).toHaveLength(1)
      expect(text).not.toContain("Allowed")
    }
    await textOf(rowOf(page, "Excused")).toContain("Passed with gaps")
    await choose(page, lockfile({ fine: "1.0.0", other: "1.0.0" }))
    await page.getByLabel("Show").selectOption("All")
    await textOf(rowOf(region(page, "Verdicts"), "fine@")).toContain("Not conclusive")
    await saysItOnce()
    for (const path of ["/packages/pkg:npm/risky@2.0.0", "/why?ecosystem=npm&name=fine&version=1.0.0"]) {
      await page.goto(path)
      await saysItOnce()
    }
  })

  it("names a file that it cannot read or take, and shows no earlier verdict beside it", async () => {
    const page = await open("/scan", { refusals: [422] })
    await choose(page, lockfile({ fine: "1.0.0" }))
    await outcomeOf(page).toMatch(/^Passed\s+The policy allows every package/)
    await choose(page, { ...lockfile({}), buffer: Buffer.from('{"lockfileVersion": 3, "pack') })
    await textOf(page.getByRole("alert")).toContain("package-lock.json")
    expect(await region(page, "Verdicts").count()).toBe(0)
    await choose(page, ...Array.from({ length: 501 }, () => lockfile({})))
    await textOf(page.getByRole("alert")).toContain("500 files and 23 MiB at most")
  })

  it("opens from a webhook's report_url, where HTML in names stays text", async () => {
    const { app, acme } = world
    const { session: as, key } = await acme.user({ role: "tenant_admin" })
    const rule = { name: `Rule ${markup}`, action: "block", conditions: { name_patterns: ["*planted*"] } }
    await app.succeed("POST", "/api/v1/firewall/rules", { as, body: rule })
    const lockfiles = [{ path: "package-lock.json", content: packageLock({ [markup]: "1.0.0" }) }]
    const body = { source: "github", event_type: "push", repository: `Shop ${markup}`, ref: "main", lockfiles }
    const { report_url } = await app.succeed("POST", "/api/v1/firewall/webhook/scan", {
      as: await key("webhook"),
      body,
    })
    const page = await open(new URL(report_url).pathname, { ...phone, colorScheme: "dark" })
    await textOf(page.getByRole("heading", { level: 1 })).toBe(`Shop ${markup}`)
    await textOf(rowOf(page, `${markup}@1.0.0`)).toContain("Blocked")
    expect(await page.locator("#planted").count()).toBe(0)
  })
})

it("sums up on the overview what was stopped, what waits and what is newly exploited", async () => {
  const { session: as } = await (await tenant(world.app)).user()
  const page = await open("/", { as })
  await textOf(region(page, "Blocked and held")).toContain("Nothing was blocked or held")
  await page.getByRole("link", { name: "Scan a project" }).click()
  await choose(page, lockfile(everyVerdict))
  await textOf(rowOf(page, "evil@")).toContain("treat that machine as compromised")
  expect(await rowOf(page, "evil@").getByRole("button", { name: "Ask for an exception" }).count()).toBe(0)
  await rowOf(page, "exploited@").getByRole("button", { name: "Ask for an exception" }).click()
  await page.getByLabel("Reason").fill(markup)
  await audit(page)
  await page.getByRole("button", { name: "Send the request" }).click()
  await textOf(rowOf(page, "exploited@")).toContain("Exception requested")
  await page.getByRole("link", { name: "Overview" }).click()
  await textOf(figuresOf(page)).toMatch(/blocked\s+1\s[\s\S]*held\s+1\s[\s\S]*warned\s+1\s[\s\S]*waiting\s+2\s/i)
  await page.getByRole("figure", { name: "1 blocked and 1 held" }).waitFor()
  await textOf(region(page, "Waiting for a decision")).toContain(markup)
  await textOf(region(page, "Newly exploited")).toContain("CVE-2024-0009")
  await textOf(rowOf(region(page, "Feeds"), "osv-go")).toContain("Never synced")
})

import { describe, expect, it } from "vitest"
import { admin } from "../../support/api.ts"
import { audit, phone, signIn, textOf, visit } from "../../support/browser.ts"
import { rowOf } from "../../support/dialogs.ts"
import { figuresOf, markup, region, world } from "./world.ts"

const open = (path, options) => visit(world.app, path, { as: world.admin.session, ...options })
const titleOf = (page) => textOf(page.getByRole("heading", { level: 1 }))

const search = async (page, text) => {
  await page.getByRole("searchbox").fill(text)
  await page.keyboard.press("Enter")
}

describe("search", () => {
  it("opens what an id or a package URL names, however it is typed", async () => {
    const page = await open("/search")
    await page.keyboard.press("/")
    await page.keyboard.type("cwe-79\n")
    await textOf(region(page, "Exploited CVEs")).toContain("CVE-2024-0001")
    await textOf(region(page, "Classification")).toMatch(/Rank 2[\s\S]*A03:2021 - Injection/)
    await audit(page)
    for (const [typed, title] of [
      [" cve 2024\u20110002 ", "CVE-2024-0002"],
      ["ghsa-AAAA-bbbb-cccc", "GHSA-aaaa-bbbb-cccc"],
      ["pkg:npm/@acme/fine@1.0.0+build", "@acme/fine@1.0.0+build"],
    ]) {
      await search(page, typed)
      await titleOf(page).toBe(title)
    }
  })

  it("finds packages, weaknesses and CVEs, and keeps its filters in the address", async () => {
    const page = await open("/search", phone)
    await search(page, "risky@1.0.0")
    await textOf(region(page, "Packages")).toMatch(/risky@1.0.0\s+npm · 1 advisory/)
    await search(page, "sql INJECTION")
    await textOf(region(page, "Weaknesses")).toContain("CWE-89 SQL injection")
    await search(page, "flaw")
    await page.getByLabel("Severity").selectOption("Medium")
    await page.waitForURL("/search?q=flaw&severity=MEDIUM")
    await page.reload()
    const found = () => region(page, "CVEs").getByRole("link").allInnerTexts()
    await expect.poll(found, { timeout: 20_000 }).toEqual(["CVE-2024-0002"])
    expect(await page.getByRole("searchbox").inputValue()).toBe("flaw")
    await page.getByLabel("Known exploited").click()
    await page.getByRole("button", { name: "Clear the filters" }).click()
    await expect.poll(found, { timeout: 20_000 }).toHaveLength(3)
  })
})

describe("a CVE's page", () => {
  it("opens from detail_url, with the score, the timeline and the packages", async () => {
    const { detail_url } = await world.app.succeed("GET", "/api/v1/cves/CVE-2024-0001")
    const page = await open(new URL(detail_url).pathname, { colorScheme: "dark" })
    await textOf(figuresOf(page)).toMatch(/CVSS\s+9\.8[\s\S]*EPSS\s+90\.0%[\s\S]*Listed\s+Since 1 May 2025/)
    await textOf(region(page, "Score components")).toMatch(/EPSS\s+0\.90[\s\S]*Bug bounties\s+No data/)
    await textOf(region(page, "Exploitation timeline")).toMatch(
      /1 Mar 2024 · Published[\s\S]*28 Apr 2025 · First honeypot[\s\S]*1 May 2025 · Added to CISA[\s\S]*3 sightings/,
    )
    await textOf(region(page, "Public exploits")).toMatch(/Widget RCE\s+Metasploit\s+Weaponized/)
    await textOf(region(page, "Threat actors")).toContain("Door Spider")
    await textOf(region(page, "End of life")).toMatch(/Widget\s+No ended release is left without a fix/)
    await textOf(region(page, "Affected packages")).toMatch(/exploited[\s\S]*<2\.0\.0[\s\S]*not covered: Go/)
  })

  it("leaves out what a visitor may not see, with a hint", async () => {
    const page = await visit(world.app, "/cves/cve-2024-0001", phone)
    await textOf(region(page, "Affected packages")).toMatch(/^Affected packages\s+Packages and their fixes: sign in/)
    await textOf(region(page, "Score components")).toContain("pro tier")
    expect(await page.getByRole("main").innerText()).not.toMatch(/Widget RCE|Door Spider|acme \(widget\)/)
  })

  it("gives a pro account levels where enterprise gets values", async () => {
    const page = await open("/cves/CVE-2024-0001", { as: (await world.acme.user({ tier: "pro" })).session })
    await textOf(region(page, "Score components")).toMatch(/EPSS\s+High/)
  })

  it("says that an unknown CVE was not found", async () => {
    const page = await open("/cves/CVE-2024-9999", { refusals: [404] })
    await textOf(page.getByRole("main")).toMatch(/CVE-2024-9999 was not found\s+Check the spelling/)
  })

  it("shows a feed's HTML as text, there and in the advisory", async () => {
    const page = await open("/cves/CVE-2023-0007")
    await textOf(region(page, "Description")).toContain(markup)
    await textOf(region(page, "References")).toContain("javascript:alert(1)")
    const planted = page.locator("#planted, main img, [href^=javascript]")
    expect(await planted.count()).toBe(0)
    await page.getByRole("link", { name: "GHSA-aaaa-bbbb-cccc" }).click()
    await textOf(region(page, `Logs ${markup}`)).toContain(`Bold ${markup} run pixel`)
    expect([await planted.count(), await page.locator(".prose strong").innerText()]).toEqual([0, "Bold"])
    await audit(page)
    await page.getByRole("link", { name: "org.logs:log-core" }).click()
    await textOf(region(page, "Advisories of all releases")).toContain(markup)
    expect(await planted.count()).toBe(0)
  })
})

describe("a package's page", () => {
  it("opens from detail_url after a sign-in, and leads to the version to move to", async () => {
    const body = { ecosystem: "npm", name: "risky", version: "1.0.0" }
    const { detail_url } = await world.app.succeed("POST", "/api/v1/packages/intel", { as: world.app.admin, body })
    const page = await visit(world.app, new URL(detail_url).pathname)
    await signIn(page, admin)
    await titleOf(page).toBe("risky@1.0.0")
    await textOf(page.getByRole("main")).toMatch(/Warning\s+Warn at CVSS 7[\s\S]*move to\s+1\.5\.0/i)
    await textOf(region(page, "Versions")).toMatch(/1\.5\.0\s+Allowed\s+None known/)
    await audit(page)
    await page.getByRole("link", { name: "See its verdict" }).click()
    await titleOf(page).toBe("risky@1.5.0")
    await textOf(page.getByRole("main")).toContain("No loaded advisory names this release")
  })

  it("judges a version that is typed", async () => {
    const page = await open("/packages/pkg:npm/evil", phone)
    await page.getByRole("textbox", { name: "Version" }).fill("1.0.1")
    await page.keyboard.press("Enter")
    await textOf(page.getByRole("alert")).toContain("Blocked: this release is malware")
  })
})

it("charts weaknesses, OWASP categories and coming ends of life", async () => {
  const page = await open("/analysis")
  await textOf(rowOf(page, "CWE-79")).toMatch(/XSS\s+66\.7%\s+100\.0%/)
  await expect.poll(() => page.locator(".recharts-line-curve").count()).toBe(2)
  await audit(page)
  await page.getByRole("tab", { name: "OWASP" }).click()
  await textOf(rowOf(page, "Injection")).toMatch(/100\.0%\s+100\.0%/)
  await audit(page)
  await page.getByRole("tab", { name: "End of life" }).click()
  await textOf(page.getByRole("table")).toMatch(/Widget[\s\S]*20 days[\s\S]*Relic[\s\S]*200 days/)
  await page.getByLabel("Category").selectOption("os")
  await page.getByRole("figure", { name: "1 release by the month" }).waitFor()
  expect(await rowOf(page, "Widget").count()).toBe(0)
})

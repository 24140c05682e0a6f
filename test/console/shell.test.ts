import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { admin } from "../support/api.ts"
import { startApp } from "../support/app.ts"
import { audit, launchBrowser, phone, signIn, textOf, visit, watch } from "../support/browser.ts"

let app
beforeAll(async () => {
  app = await startApp()
})
afterAll(() => app.stop())

it("signs in after a wrong password, comes back to the page, and signs out", async () => {
  const page = await visit(app, "/sources?from=link", { refusals: [401] })
  await page.getByRole("link", { name: "Sign in" }).click()
  await signIn(page, { ...admin, password: "not the password" })
  await textOf(page.getByRole("alert")).toBe("Wrong e-mail or password")
  await audit(page)
  await signIn(page, admin)
  await page.waitForURL("/sources?from=link")
  await page.getByRole("button", { name: "Account" }).click()
  await textOf(page.getByRole("menu")).toContain(admin.email)
  await audit(page)
  await page.getByRole("menuitem", { name: "Sign out" }).click()
  await page.getByRole("link", { name: "Sign in" }).waitFor()
  expect(await page.context().cookies()).toEqual([])
})

it("treats the holder of an ended session as a visitor", async () => {
  const { session } = await (await tenant(app)).user()
  await app.succeed("POST", "/api/v1/auth/logout", { as: session })
  const page = await visit(app, "/sources", { as: session, refusals: [401] })
  await textOf(page.getByRole("banner")).toContain("Sign in")
  await textOf(page.getByRole("table")).toContain("Never synced")
})

it("says that no feed is loaded, and what to run", async () => {
  const page = await visit(app, "/sources")
  await textOf(page.getByRole("status")).toMatch(
    /No package advisories are loaded yet\s+No package can be checked\. Run glacis sync/,
  )
})

it("follows the system's theme, and keeps a choice", async () => {
  const page = await visit(app, "/sources", { colorScheme: "dark" })
  const scheme = () => page.locator("html").getAttribute("data-mantine-color-scheme")
  expect(await scheme()).toBe("dark")
  await audit(page)
  await page.getByRole("button", { name: "Use the light theme" }).click()
  await page.reload()
  await expect.poll(scheme).toBe("light")
})

it("is usable by keyboard at phone width", async () => {
  const page = await visit(app, "/no/such/page", phone)
  await textOf(page.getByRole("heading")).toBe("No such page")
  const link = page.getByRole("navigation").getByRole("link", { name: "Data sources" })
  expect(await link.isVisible()).toBe(false)
  await page.keyboard.press("Tab")
  await textOf(page.locator(":focus")).toBe("Skip to content")
  await page.keyboard.press("Tab")
  await page.keyboard.press("Enter")
  await link.press("Enter")
  await textOf(page.getByRole("heading", { level: 1 })).toBe("Data sources")
})

it("serves the page for links, and JSON to programs", async () => {
  const kindOf = async (path, accept, method = "GET") => {
    const { status, headers } = await app.request(method, path, { headers: { accept } })
    return `${status} ${headers.get("content-type").split(";")[0]}`
  }
  for (const path of ["/", "/cves/CVE-2021-44228", "/reports/1", "/packages/pkg%3Anpm%2Fa"]) {
    expect([path, await kindOf(path, "*/*")]).toEqual([path, "200 text/html"])
  }
  for (const path of ["/api", "/api/v1/x", "/internal/v1/x", "/assets/x.js", "/assets/..%2Fglacis.js"]) {
    expect([path, await kindOf(path, "text/html")]).toEqual([path, "404 application/json"])
  }
  expect(await kindOf("/registry/x", "text/html")).toBe("401 application/json")
  expect(await kindOf("/anything", "text/html")).toBe("200 text/html")
  expect(await kindOf("/anything", "*/*")).toBe("404 application/json")
  expect(await kindOf("/", "text/html", "POST")).toBe("404 application/json")
})

it("lets no injected script, style or image through, and the harness notices each try", async () => {
  const browser = await launchBrowser()
  try {
    const page = await browser.newPage()
    const faults = await watch(page, app.url)
    await page.goto(`${app.url}/sources`)
    const elsewhere = `${app.url.replace("127.0.0.1", "localhost")}/healthz`
    await page.evaluate(
      (html) => document.body.insertAdjacentHTML("beforeend", html),
      `<style>body { display: none }</style><img src="${elsewhere}" onerror="window.ran = true">`,
    )
    for (const directive of ["style-src", "img-src", "script-src"]) {
      await expect.poll(() => faults.join("\n")).toContain(`content security policy: ${directive}`)
    }
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
    await expect(audit(page)).rejects.toMatchObject({ actual: [expect.stringMatching(/^image-alt/)] })
  } finally {
    await browser.close()
  }
})

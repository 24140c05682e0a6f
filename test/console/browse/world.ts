import { addDays, dayOf } from "@glacis/domain/kernel/days"
import { tenant } from "../../support/accounts.ts"
import { startApp } from "../../support/app.ts"
import { exploitationFeeds } from "../../support/exploitation.ts"
import { nvdPage, osvRecord, osvZip, packageLock, standardFeeds } from "../../support/records.ts"
import { cveWith, cweZip } from "../../support/weaknesses.ts"

/** Would open a dialog, which the harness notices, and leave an element that a test can look for. */
export const markup = "<img src=x id=planted onerror=alert(1)>"

const ending = (name, category, days) => ({
  name,
  label: name,
  category,
  identifiers: [{ type: "cpe", id: `cpe:/a:acme:${name.toLowerCase()}` }],
  releases: [{ name: "1", isEol: false, eolFrom: addDays(dayOf(Date.now()), days) }],
})

/** Filled in before the suites run. */
export const world = {}

export const openWorld = async () => {
  const app = await startApp()
  const details = `**Bold** ${markup} [run](javascript:alert(1)) ![pixel](https://tracker.example/p.png)`
  await app.load({
    ...(await standardFeeds()),
    ...(await exploitationFeeds()),
    "cwe/cwec_latest.xml.zip": await cweZip(),
    "eol/full.json": JSON.stringify({
      generated_at: "2025-06-01T00:00:00Z",
      result: [ending("Widget", "app", 20), ending("Relic", "os", 200)],
    }),
    "nvd/nvdcve-2.0-2023.json": nvdPage([
      cveWith("CVE-2023-0007", ["CWE-89"], `A query flaw ${markup}`, {
        score: 7.5,
        references: [{ url: "javascript:alert(1)" }],
      }),
    ]),
    "osv/Maven/all.zip": await osvZip([
      osvRecord("GHSA-aaaa-bbbb-cccc", "Maven", "org.logs:log-core", {
        fixed: "2.17",
        aliases: ["CVE-2023-0007"],
        summary: `Logs ${markup}`,
        details,
      }),
    ]),
  })
  const acme = await tenant(app, { name: "Acme" })
  Object.assign(world, { app, acme, admin: await acme.user({ role: "tenant_admin" }) })
}

export const lockfile = (releases) => ({
  name: "package-lock.json",
  mimeType: "application/json",
  buffer: Buffer.from(packageLock(releases)),
})

export const region = (page, name) => page.getByRole("region", { name, exact: true })

export const figuresOf = (page) => page.locator(".figures")

export const choose = async (page, ...files) => {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: /^(Choose|Scan other) files$/ }).click(),
  ])
  await chooser.setFiles(files)
}

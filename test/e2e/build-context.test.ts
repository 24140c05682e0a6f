import { operatorId } from "@glacis/domain/kernel/access/caller"
import { deliverDue } from "@glacis/domain/notifications/worker"
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { firewallCalls } from "../support/firewall.ts"
import { startReceiver } from "../support/receivers.ts"
import { packageLock, standardFeeds } from "../support/records.ts"

const commit = "4f2a9c1e".repeat(5)
const build = {
  source: "github",
  event_type: "pull_request",
  repository: "acme/shop",
  ref: "add-a-package",
  commit,
  run_url: "https://git.example/acme/shop/actions/runs/7",
}
const onGitHub = {
  GITHUB_ACTIONS: "true",
  GITHUB_SERVER_URL: "https://git.example",
  GITHUB_REPOSITORY: "acme/shop",
  GITHUB_RUN_ID: "7",
  GITHUB_EVENT_NAME: "pull_request",
  GITHUB_HEAD_REF: "add-a-package",
  GITHUB_REF_NAME: "12/merge",
  GITHUB_SHA: commit,
}
const content = packageLock({ exploited: "1.0.0" })

let app, call, ok, hook, boss

beforeAll(async () => {
  hook = await startReceiver()
  hook.answer("/hook")
  app = await startApp({ GLACIS_OUTBOUND_ALLOW: new URL(hook.url).host })
  await app.load(await standardFeeds())
  ;({ call, ok } = firewallCalls(app))
})
beforeEach(async () => {
  const acme = await tenant(app)
  boss = await acme.user({ role: "tenant_admin" })
  const alerting = "UPDATE firewall_rule SET notifications = ARRAY[$2] WHERE org_id = $1"
  await app.change("policy", alerting, acme.id, `${hook.url}/hook`)
})
afterAll(() => Promise.all([app.stop(), hook.stop()]))

/** What the audit log, the approval queue and the alerts say of where the call came from. */
const recorded = async () => {
  await app.run(deliverDue)
  const lists = [
    (await ok("GET audit", boss.session)).items,
    (await ok("GET approvals", boss.session)).items,
    hook.take().map(({ body }) => JSON.parse(body).data),
  ]
  return lists.map((items) => items.map(({ build_context }) => build_context))
}

it.each(["scan", "run npm ci"])("records the pipeline of `%s` with audit rows, approvals and alerts", async (line) => {
  const GLACIS_API_KEY = await app.mintKey(boss.session, "firewall")
  const settings = { ...onGitHub, GLACIS_OFFLINE: "true", GLACIS_API_URL: app.url, GLACIS_API_KEY }
  const cwd = scratchFolder({ "package-lock.json": content, "package.json": "{}" })
  expect(await glacis(line.split(" "), { ...settings, HOME: cwd }, { cwd })).toMatchObject({ code: 78 })
  expect(await recorded()).toEqual([[build], [build], [build]])
  if (line !== "scan") return
  const { stdout } = await glacis(["approval", "list"], settings)
  expect(stdout).toContain(`acme/shop 4f2a9c1e4f2a ${build.run_url}`)
})

it("records the webhook's own fields there and in the report, and takes only a web address", async () => {
  const key = await app.mintKey(boss.session, "webhook")
  const body = { ...build, lockfiles: [{ path: "package-lock.json", content }] }
  const { scan_id } = await ok("POST webhook/scan", key, body)
  expect(await recorded()).toEqual([[build], [build], [build]])
  expect(await ok(`GET scans/${scan_id}`, key)).toMatchObject(build)
  const refusal = await call("POST webhook/scan", key, { ...body, run_url: "javascript:alert(1)" })
  expect([refusal.status, refusal.body.detail]).toEqual([422, expect.stringContaining("run_url")])
})

it("records it on a local database too", async () => {
  const cwd = scratchFolder({ "package-lock.json": content })
  await glacis(["scan"], { ...app.environment, ...onGitHub }, { cwd })
  const { items } = (await glacis(["approval", "list", "--json"], app.environment)).json()
  expect(items[0]).toMatchObject({ user_id: operatorId, build_context: build })
  expect((await ok("GET audit", app.admin)).items[0]).toMatchObject({ user_id: operatorId, build_context: build })
})

it("records it with a download that a proxy asks about", async () => {
  const offers = [{ file: "exploited-1.0.0.tgz", version: "1.0.0", published_at: 0 }]
  await ok("POST proxy/admit", boss.session, { ecosystem: "npm", name: "exploited", offers, build_context: build })
  const download = [{ ...build, source: "proxy" }]
  expect(await recorded()).toEqual([download, download, download])
})

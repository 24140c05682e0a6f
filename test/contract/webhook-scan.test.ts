import { deliverDue } from "@glacis/domain/notifications/worker"
import { afterAll, beforeAll, expect, it } from "vitest"
import { tenant } from "../support/accounts.ts"
import { startApp } from "../support/app.ts"
import { packageLock, standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let app
let key
let receiver

const scan = (lockfiles, more = {}) =>
  app.request("POST", "/api/v1/firewall/webhook/scan", {
    as: key,
    body: { source: "github", event_type: "pull_request", repository: "acme/shop", ref: "main", lockfiles, ...more },
  })

const lock = (releases) => [{ path: "package-lock.json", content: packageLock(releases) }]

beforeAll(async () => {
  receiver = await startUpstream()
  app = await startApp({
    GLACIS_PUBLIC_URL: "https://glacis.example",
    GLACIS_OUTBOUND_ALLOW: new URL(receiver.url).host,
  })
  await app.load(await standardFeeds())
  key = await app.mintKey(app.admin, "webhook")
})
afterAll(async () => {
  await app.stop()
  receiver.stop()
})

const manifest = (dependencies) => ({ path: "package.json", content: JSON.stringify({ dependencies }) })
const binaryLock = { path: "app/bun.lockb", content_base64: Buffer.alloc(40_000).toString("base64") }

it.each([
  ["a lone package.json", [manifest({ fine: "^1" })], ["package.json"]],
  ["a lockfile that is behind", [...lock({ fine: "1.0.0" }), manifest({ evil: "^1" })], ["package.json"]],
  ["a pom.xml", [...lock({}), { path: "api\\pom.xml", content: "<project><parent/></project>" }], ["api/pom.xml"]],
  ["a binary lockfile", [binaryLock], ["app/bun.lockb"]],
  ["a covered package.json", [...lock({ fine: "1.0.0" }), manifest({ fine: "^1" })], []],
  ["a parts list beside a lockfile", [...lock({}), { path: "bom.json", content: '{"parts": []}' }], []],
])("tells whether %s leaves dependencies unread", async (_, lockfiles, unread) => {
  const { body } = await scan(lockfiles)
  expect(body.gaps.map(({ code, file }) => [code, file])).toEqual(unread.map((file) => ["unread_dependencies", file]))
  expect(body.status).toBe(unread.length > 0 ? "not_conclusive" : "passed")
})

it("says how each package comes in, also in the stored report", async () => {
  const content = [
    '{"lockfileVersion": 3, "packages": {"": {"devDependencies": {"fine": "^1"}},',
    '"node_modules/fine": {"version": "1.0.0", "dev": true, "dependencies": {"risky": "^1"}},',
    '"node_modules/risky": {"version": "1.0.0", "dev": true}}}',
  ].join("\n")
  const { body } = await scan([{ path: "web/package-lock.json", content }])
  const stored = await app.request("GET", `/api/v1/firewall/scans/${body.scan_id}`, { as: key })
  const locations = [{ file: "web/package-lock.json", line: 3 }]
  for (const { warnings } of [body, stored.body])
    expect(warnings).toMatchObject([{ package: "risky", direct: false, dev: true, via: ["fine@1.0.0"], locations }])
})

it("judges the files, and keeps the report for their tenant alone", async () => {
  const { body } = await scan(lock({ fine: "1.0.0", risky: "1.0.0", evil: "1.0.1", exploited: "1.0.0" }))
  expect(body).toMatchObject({
    status: "blocked",
    exit_code: 1,
    summary: { total_packages: 4, blocked: 1, warned: 2, clean: 1, unchecked: 0 },
    blocked_packages: [{ package: "evil", files: ["package-lock.json"] }],
    warnings: [{ package: "exploited", action: "require_approval" }, { package: "risky" }],
    report_url: `https://glacis.example/reports/${body.scan_id}`,
  })
  const read = (as) => app.request("GET", `/api/v1/firewall/scans/${body.scan_id}`, { as })
  expect((await read(app.admin)).body).toMatchObject({ ...body, repository: "acme/shop" })
  const stranger = await (await tenant(app, { tier: "enterprise" })).user({ role: "tenant_admin" })
  expect((await read(stranger.session)).status).toBe(404)
  await app.sql("UPDATE scan_report SET created_at = now() - interval '91 days'")
  expect((await read(app.admin)).status).toBe(404)
})

it.each([
  [{ fine: "1.0.0" }, "passed", 0],
  [{ exploited: "1.0.0" }, "needs_approval", 78],
])("answers %j with %s", async (releases, status, exit_code) => {
  expect((await scan(lock(releases))).body).toMatchObject({ status, exit_code })
})

it("follows -r among the uploads, and never into its own files", async () => {
  const utf16 = Buffer.from("\ufeffMy_Lib==1.0\r\n", "utf16le").toString("base64").replace(/.{8}/g, "$&\n")
  const { body } = await scan([
    { path: "./api/requirements.txt", content: `-r base.in\n-r ${process.cwd()}/README.md\n-r ../README.md\n` },
    { path: "api/base.in", content_base64: utf16 },
  ])
  expect(body.summary).toMatchObject({ total_packages: 1, unchecked: 2 })
  expect(body.unchecked[1]).toMatchObject({ name: "../README.md", reason: expect.stringContaining("not available") })
})

it.each([
  [{ path: "package-lock.json", content: '{"lockfileVersion": 3, "pack' }, "package-lock.json is cut short"],
  [{ path: "notes.md", content: "Nothing to see here." }, "notes.md is not a lockfile"],
  [{ path: "yarn.lock" }, "either content or content_base64"],
  [{ path: "yarn.lock", content_base64: "{}" }, "Expected base64"],
])("refuses %j instead of passing it", async (file, cause) => {
  const { status, body } = await scan([...lock({ fine: "1.0.0" }), file])
  expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)])
})

it("posts the same body to the callback, and refuses a loopback one that the operator did not allow", async () => {
  const received = []
  receiver.files.set("/done", async (request, response) => {
    received.push(JSON.parse(Buffer.concat(await request.toArray())))
    response.end()
  })
  const { body } = await scan(lock({ evil: "1.0.1" }), { callback_url: `${receiver.url}/done` })
  await app.run(deliverDue)
  await expect.poll(() => received).toEqual([body])
  const other = await startUpstream()
  const refused = await scan(lock({ evil: "1.0.1" }), { callback_url: other.url })
  other.stop()
  expect([refused.status, other.requests]).toEqual([400, []])
})

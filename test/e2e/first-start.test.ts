import { loadCommands } from "@glacis/cli/commands"
import { afterAll, beforeAll, expect, it } from "vitest"
import { glacis, serve } from "../support/cli.ts"
import { freshDatabase, scratchFolder } from "../support/database.ts"
import { currentFeeds, osvRecord, osvZip } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

let database
let server
let key

beforeAll(async () => {
  database = await freshDatabase()
  server = await serve({ ...database, GLACIS_ADMIN_PASSWORD: "" }, ["--sample"])
})
afterAll(() => server.stop())

it("prints a sign-in that works, and blocks malware from the sample", async () => {
  const [, email, password] = /e-mail: +(\S+)\n +password: (\S+)/.exec(server.output.stdout)
  key = await server.mintKey(await server.signIn({ email, password }), "firewall")
  expect(await server.evaluate(key, "npm chalk 5.6.1", "npm chalk 5.6.0", "npm left-pad 1.0.0")).toMatchObject([
    { action: "block", findings: [{ summary: expect.stringContaining("Sample data") }] },
    { action: "warn", findings: [], gaps: [{ code: "sample_data" }] },
    { action: "warn", unchecked: expect.stringContaining("sample data") },
  ])
  expect(await server.succeed("GET", "/api/v1/cves/CVE-2021-44228")).toMatchObject({
    cvss: 10,
    in_kev: true,
    detail_url: `${server.url}/cves/CVE-2021-44228`,
    sample_data: true,
  })
})

it("suggests a command that a clone has, and warns of no internal key that does not exist", async () => {
  const [, command] = /^ +node dist\/glacis\.js (.*)$/m.exec(server.output.stdout)
  expect((await glacis(command.split(" "), database)).stdout).toContain("BLOCK")
  expect(server.output.stdout + server.output.stderr).not.toContain("internal plane")
})

it("blocks the demo project, and never passes with 0 on the sample", async () => {
  const [demo, clean] = await Promise.all([
    glacis(["scan", "examples/demo"], database),
    glacis(["check", "pkg:npm/chalk@5.6.0"], database),
  ])
  expect([demo.code, clean.code]).toEqual([1, 3])
  expect(demo.stdout).toContain("(sample data)")
})

it("refuses the sample in production", async () => {
  expect(await glacis(["serve", "--sample"], { ...database, GLACIS_ENV: "production" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("production"),
  })
})

it("keeps the sample through a failed sync, and loses it to the first real one", async () => {
  expect((await glacis(["sync", "--from", scratchFolder({ "osv/npm/all.zip": "no zip" })], database)).code).toBe(2)
  expect((await server.succeed("GET", "/api/v1/status")).sample_data).toBe(true)
  await glacis(["sync", "--from", scratchFolder(await currentFeeds())], database)
  await expect
    .poll(() => server.evaluate(key, "npm chalk 5.6.1"), { timeout: 2000 })
    .toMatchObject([{ action: "allow", findings: [] }])
})

it("comes back after kill -9 with its data, without the sample or a second admin, and syncs by itself", async () => {
  await server.stop("SIGKILL")
  const upstream = await startUpstream({ "/Go/all.zip": await osvZip([osvRecord("MAL-7", "Go", "example.com/evil")]) })
  const INT_API_KEY = "a-shared-key-for-the-internal-plane"
  server = await serve({ ...database, GLACIS_FEED_OSV_URL: upstream.url, INT_API_KEY }, ["--sample"])
  await expect.poll(() => server.output.stdout + server.output.stderr).toContain("takes its keys from any address")
  expect(server.output.stdout).not.toMatch(/password|sample/)
  await expect
    .poll(() => server.evaluate(key, "npm evil 1.0.1", "Go example.com/evil 1.0.0"), { timeout: 60_000, interval: 500 })
    .toMatchObject([{ action: "block" }, { action: "block" }])
  upstream.stop()
  expect((await server.stop()).code).toBe(0)
})

it("finds each command that its help lists, though it loads only the one that is named", async () => {
  const names = (await loadCommands([])).map(({ name }) => name)
  for (const name of names) expect((await loadCommands([name])).map((command) => command.name)).toEqual([name])
  const { stdout } = await glacis(["--help"], {})
  expect(names.filter((name) => !stdout.includes(`  ${name} `))).toEqual([])
})

import { join } from "node:path"
import { defaultUrl } from "registry-url"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { scratchFolder } from "../support/database.ts"
import { pom } from "../support/maven.ts"
import { currentFeeds, osvRecord, osvZip, packageLock } from "../support/records.ts"
import { cycloneDxErrors, sarifErrors } from "../support/schemas.ts"
import { startUpstream } from "../support/upstream.ts"

// The app holds the data directory, so every command here works through it.
let app
let project

const run = (...args) => glacis(args, app.environment, { cwd: project })

beforeAll(async () => {
  app = await startApp()
  project = scratchFolder({
    "package-lock.json": packageLock({ fine: "1.0.0", risky: "1.0.0", evil: "1.0.1", "\u001b[2Jname": "file:../x" }),
    "api/requirements.txt": "-r base.in\n-r gone.txt\nloose>=1\n",
    "api/base.in": "My_Lib==1.0\n",
    "node_modules/dep/package-lock.json": packageLock({ exploited: "1.0.0" }),
    "README.md": "Nothing to see here.\n",
  })
  const feeds = scratchFolder({ ...(await currentFeeds()), "osv/notes.txt": "" })
  expect(await run("sync", "--from", feeds)).toMatchObject({ code: 0, stderr: "skipped osv/notes.txt\n" })
  expect((await app.request("GET", "/api/v1/cves/CVE-2024-0002")).status).toBe(200)
})
afterAll(() => app.stop())

it("scans a folder: the worst first, with the reason, the version to move to, and what it could not check", async () => {
  const { code, stdout } = await run("scan")
  expect(code).toBe(1)
  expect(stdout).toMatch(
    /BLOCK evil 1\.0\.1.*\n.*MAL-2025-1[\s\S]*WARN +risky 1\.0\.0 → 1\.5\.0 clears 1[\s\S]*NOTE +my-lib/,
  )
  expect(stdout).toMatch(/Not checked[\s\S]*gone\.txt[\s\S]*loose/)
  expect(stdout).not.toContain("exploited")
  expect(stdout).not.toContain("\u001b")
})

it("spares a development tool with --prod or a rule, but not its malware, and not at an install", async () => {
  const manifest = { devDependencies: { tool: "1.0.0" } }
  const locked = (name, version, more) => ({
    [`node_modules/${name}`]: {
      version,
      resolved: `${defaultUrl}${name}/-/${name}-${version}.tgz`,
      ...more,
    },
  })
  const bringing = (name, version) => {
    const tool = locked("tool", "1.0.0", { dev: true, dependencies: { [name]: version } })
    const packages = { "": manifest, ...tool, ...locked(name, version, { dev: true }) }
    const lockfile = JSON.stringify({ lockfileVersion: 3, packages })
    const cwd = scratchFolder({ "package.json": JSON.stringify(manifest), "package-lock.json": lockfile })
    return (...args) => glacis(args, app.environment, { cwd })
  }
  const [flawed, infected] = [bringing("risky", "1.0.0"), bringing("evil", "1.0.1")]
  const body = { name: "Not shipped", action: "block", conditions: { min_cvss: 7, dev: false } }
  const { rule_id } = await app.succeed("POST", "/api/v1/firewall/rules", { as: app.admin, body })
  onTestFinished(() => app.succeed("DELETE", `/api/v1/firewall/rules/${rule_id}`, { as: app.admin }))
  expect(
    await Promise.all([
      flawed("scan"),
      flawed("run", "--", "npm", "ci"),
      infected("scan", "--prod"),
      infected("why", "evil"),
    ]),
  ).toMatchObject([
    { code: 0, stdout: expect.stringContaining("To fix in development\nWARN  tool 1.0.0: 1 finding below it") },
    { code: 1, stderr: expect.stringContaining("Not shipped") },
    { code: 1, stdout: expect.stringMatching(/BLOCK evil.*1 package for development left out/s) },
    { code: 0, stdout: expect.stringContaining("tool@1.0.0 > evil@1.0.1") },
  ])
})

it("prints JSON, and SARIF and CycloneDX that fit their schemas", async () => {
  const [json, sarif, bom] = await Promise.all(
    ["json", "sarif", "cyclonedx"].map((format) => run("scan", "--format", format)),
  )
  expect(json.json().summary).toMatchObject({ total_packages: 4, blocked: 1, warned: 1, unchecked: 3 })
  expect(json.json().unchecked).toContainEqual({
    name: "loose",
    file: "api/requirements.txt",
    reason: "is not pinned to one version (>=1)",
  })
  expect(sarifErrors(sarif.stdout)).toBeNull()
  expect(sarif.json().runs[0].results[0]).toMatchObject({
    ruleId: "MAL-2025-1",
    locations: [{ physicalLocation: { region: { startLine: 10 } } }],
  })
  expect(await cycloneDxErrors(bom.stdout)).toBeNull()
  expect(bom.json().vulnerabilities).toHaveLength(3)
})

it.concurrent.each([
  [0, "check pkg:npm/risky@1.0.0"],
  [1, "check pkg:npm/risky@1.0.0 --fail-on warn"],
  [78, "check pkg:npm/exploited@1.0.0"],
  [1, "scan api --fail-on unchecked"],
  [3, "check pkg:cargo/never-synced@1.0.0"],
  [2, "scan --no-such-flag"],
])("exits with %i for %s", async (code, command) => {
  expect((await run(...command.split(" "))).code).toBe(code)
})

it.concurrent.each([
  ["scan README.md", "README.md is not a lockfile or SBOM that Glacis reads"],
  ["scan nowhere", "nowhere does not exist"],
  ["check chalk", "chalk is no package URL"],
  ["sync kev", "GLACIS_OFFLINE is set"],
])("gives one line and exit 2 for %s", async (command, cause) => {
  const { code, stdout, stderr } = await run(...command.split(" "))
  expect([code, stdout, stderr.split("\n").length]).toEqual([2, "", 2])
  expect(stderr).toContain(cause)
})

describe("beside a clean lockfile", () => {
  const clean = {
    "package-lock.json": packageLock({ fine: "1.0.0" }),
    "api/pom.xml": pom("api:1", { parent: "base:1" }),
  }
  const runIn = (files, command) => glacis(command.split(" "), app.environment, { cwd: scratchFolder(files) })

  it.concurrent.each([
    [
      "scan",
      3,
      /api\/pom\.xml: may bring dependencies.*\n +g:base:1\n +Run `mvn .*\n.* \.glacisignore: \/api\/pom\.xml\n/,
    ],
    ["scan api", 3, /0 packages/],
    ["scan --exclude ./api/", 0, /0 not checked.*1 file left out/],
    ["doctor", 0, /warning +lockfile +api\/pom\.xml: g:base:1 may bring dependencies/],
  ])("`%s` accounts for an unread manifest, and exits with %i", async (command, code, output) => {
    expect(await runIn(clean, command)).toMatchObject({ code, stdout: expect.stringMatching(output) })
  })

  it("`doctor` looks for a proxy's address in the files that a scan finds", async () => {
    const resolved = "http://127.0.0.1:9/registry/npm/fine/-/fine-1.0.0.tgz"
    const lock = JSON.stringify({
      lockfileVersion: 3,
      packages: { "node_modules/fine": { version: "1.0.0", resolved } },
    })
    const files = { ".tools/package-lock.json": lock, "old/package-lock.json": lock, ".glacisignore": "old\n" }
    const { stdout } = await runIn(files, "doctor")
    expect(stdout.match(/\S+(?= holds 1 address of the proxy)/g)).toEqual([".tools/package-lock.json"])
  })

  it("a broken one is exit 2 after the report, whatever the flags", async () => {
    const files = { ...clean, "web/package-lock.json": '{"lockfileVersion": 3, "pack' }
    expect(await runIn(files, "scan --allow-unchecked --allow-stale --fail-open")).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("1 package in 2 files"),
      stderr: expect.stringContaining("web/package-lock.json is cut short"),
    })
  })
})

it("shows a CVE as a tier would see it", async () => {
  const [full, free] = await Promise.all(
    [[], ["--tier", "free"]].map((tier) => run("cve", "CVE-2024-0001", "--json", ...tier)),
  )
  expect(["products" in full.json(), "products" in free.json(), free.json().in_kev]).toEqual([true, false, true])
})

it("fetches just the ecosystems that a scan needs", async () => {
  const upstream = await startUpstream({ "/Go/all.zip": await osvZip([osvRecord("MAL-7", "Go", "example.com/evil")]) })
  const folder = scratchFolder({ "go.mod": "module app\nrequire example.com/evil v1.0.0\n" })
  const { code } = await glacis(["scan", join(folder, "go.mod")], {
    ...app.environment,
    GLACIS_FEED_OSV_URL: upstream.url,
  })
  upstream.stop()
  expect([code, upstream.requests.map(({ path }) => path)]).toEqual([1, ["/Go/all.zip"]])
})

describe("a week after the last sync", () => {
  beforeAll(() => app.change("sources", "UPDATE source SET succeeded_at = now() - interval '8 days'"))

  it("passes with 3, unless stale data is allowed", async () => {
    const [strict, lenient] = await Promise.all(
      [[], ["--allow-stale"]].map((flag) => run("check", "pkg:npm/fine@1.0.0", ...flag)),
    )
    expect([strict.code, lenient.code]).toEqual([3, 0])
    expect(lenient.stderr).toContain("npm advisories are stale (as of ")
  })
})

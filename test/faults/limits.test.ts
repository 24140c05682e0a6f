import { readFileSync } from "node:fs"
import { gzipSync } from "node:zlib"
import { afterAll, beforeAll, expect, it } from "vitest"
import { digest, publishToNpm } from "../support/archives.ts"
import { glacis, serve } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { base, firewallCalls, packagesOf } from "../support/firewall.ts"
import { packageLock, zipOf } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { aSecond } from "./support/a-second.ts"
import { postHead, startRequest } from "./support/sockets.ts"
import { prepare } from "./support/workload.ts"

const mebibytes = (count) => count * 2 ** 20
const heapCap = { NODE_OPTIONS: "--max-old-space-size=384" }
let upstream, environment, server, session, key, keys

beforeAll(async () => {
  upstream = await startUpstream()
  ;({ environment, session, key } = await prepare(embeddedDatabase()))
  server = await serve({ ...environment, ...heapCap, GLACIS_NPM_UPSTREAM: upstream.url })
  keys = { session, firewall: key, mcp: await server.mintKey(session, "mcp") }
})
afterAll(() => Promise.all([server.stop(), upstream.stop()]))

/** Processor time of all threads, with the kernel's share, from two fields of /proc. Waiting for a core adds nothing. */
const secondsAt = (pid, field) => {
  const [user, kernel] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(field)
  return (Number(user) + Number(kernel)) / 100
}
const serverSeconds = () => secondsAt(server.pid, 13)
const endedCommandsSeconds = () => secondsAt(process.pid, 15)

const measured = async (busySeconds, act) => {
  const before = busySeconds()
  const result = await act()
  return { result, seconds: busySeconds() - before }
}

/** The best of up to five tries, since the first ones also pay for compiling the code that they meet. */
const withinASecond = async (measure, tries = 5) => {
  const { result, seconds } = await measure(tries)
  const allowed = aSecond()
  if (seconds >= allowed && tries > 1) return withinASecond(measure, tries - 1)
  expect(seconds).toBeLessThan(allowed)
  return result
}

const cheaply = async (act) => {
  const result = await withinASecond((number) => measured(serverSeconds, () => act(number)))
  expect((await server.evaluate(key, "npm evil 1.0.0"))[0].action).toBe("block")
  return result
}

const nested = (levels) => "[".repeat(levels) + "]".repeat(levels)
const upload = (path, content) => ({ lockfiles: [{ path, content }] })
const manyFiles = (count, packages) => ({
  lockfiles: Array.from({ length: count }, (_, file) => ({
    path: `${file}/requirements.txt`,
    content: Array.from({ length: packages }, (_, index) => `a${index}==${file}\n`).join(""),
  })),
})
const rule = (pattern) => ({ name: "long", action: "warn", conditions: { name_patterns: [pattern] } })
const manyPackages = packagesOf(...Array(501).fill("npm a 1.0.0"))
const graphql = "/api/v1/graphql"

it.each([
  ["nesting", "scans", () => nested(mebibytes(15)), "nested more than 64 levels"],
  ["values", "scans", () => `[${"{},".repeat(mebibytes(10))}{}]`, "more than 1,000,000 values"],
  ["packages", "evaluate", () => manyPackages, "500"],
  ["a name's length", "evaluate", () => packagesOf(`npm ${"a".repeat(513)} 1.0.0`), "512"],
  ["a version's length", "evaluate", () => packagesOf(`maven a:b ${"1.".repeat(400_000)}`), "256"],
  ["a glob's length", "rules", () => rule("*a".repeat(129)), "256"],
  ["a lockfile's nesting", "scans", () => upload("bom.json", `{"a":${nested(mebibytes(15))}}`), "256 levels"],
  ["a lockfile's values", "scans", () => upload("bom.json", `{"files":[${"{},".repeat(mebibytes(10))}]}`), "5,000,000"],
  ["a lockfile's line", "scans", () => upload("requirements.txt", "a".repeat(mebibytes(30))), "20,000 characters"],
  ["a lockfile's lines", "scans", () => upload("go.mod", "\n".repeat(mebibytes(15))), "3,000,000 lines"],
  ["an upload's entries", "scans", () => upload("go.mod", "require a\n".repeat(mebibytes(2.5))), "20,000 entries"],
  ["an upload's packages", "scans", () => manyFiles(500, 3000), "20,000 packages"],
  ["an upload's files", "scans", () => manyFiles(501, 1), "500"],
  [
    "an import's rows",
    "allowlist/import",
    () => ({ format: "csv", content: `package,scope\n${"a,org\n".repeat(400_000)}` }),
    "1,?000",
  ],
  ["a query's depth", graphql, () => ({ query: `${"{a".repeat(17)}${"}".repeat(17)}` }), "16 levels"],
  ["a query's tokens", graphql, () => ({ query: `{${"a ".repeat(20_000)}}` }), "5,?000 tokens"],
  ["a tool call's nesting", "/api/v1/mcp", () => nested(500_000), "nested more than 64 levels"],
])("refuses input past the limit on %s", async (_, path, bodyOf, cause) => {
  const as = path.endsWith("mcp") ? keys.mcp : session
  const { status, text } = await cheaply(() => firewallCalls(server).call(`POST ${path}`, as, bodyOf()))
  expect([status < 500, text]).toEqual([true, expect.stringMatching(cause)])
})

it("reads a large upload that is within the limits", async () => {
  const releases = Object.fromEntries(
    Array.from({ length: 100 }, (_, index) => [`${"a".repeat(400)}-${index}`, "1.0.0"]),
  )
  const body = upload("package-lock.json", packageLock({ ...releases, evil: "1.0.0" }))
  const { summary } = await firewallCalls(server).ok("POST scans", session, body)
  expect(summary).toMatchObject({ total_packages: 101, blocked: 1 })
})

it.each([
  ["that is announced", `content-length: ${mebibytes(4096)}`, ""],
  ["that is not announced", "transfer-encoding: chunked", `ffffffff\r\n${" ".repeat(mebibytes(1) + 1)}`],
])("refuses an endless body %s, without waiting for its end", async (_, header, start) => {
  await cheaply(async () => {
    const { socket, heard } = await startRequest(server.url, postHead(`${base}/evaluate`, key, header) + start)
    await expect.poll(heard, { timeout: 50_000 }).toMatch(/^HTTP\/1.1 413/)
    socket.destroy()
  })
})

/** A gzip file may hold any number of members. */
const bomb = Buffer.concat(Array(512).fill(gzipSync(Buffer.alloc(mebibytes(1), " "))))

it("refuses an audit that unpacks past its limit", async () => {
  const headers = { "x-api-key": key, "content-encoding": "gzip" }
  const send = () =>
    fetch(`${server.url}/registry/npm/-/npm/v1/security/advisories/bulk`, { method: "POST", headers, body: bomb })
  expect((await cheaply(send)).status).toBe(413)
})

it("refuses a listing that unpacks past its limit", async () => {
  const ask = (number) => {
    const path = `/swollen-${number}`
    upstream.files.set(path, (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(bomb))
    return server.request("GET", `/registry/npm${path}`, { as: key })
  }
  expect((await cheaply(ask)).status).toBe(502)
})

it("fails the scan of a package that unpacks past its limit", async () => {
  await publishToNpm(upstream, "bomb")
  const listing = upstream.files.get("/bomb").replace(/sha512-[^"]+/, `sha512-${digest("sha512", bomb, "base64")}`)
  upstream.files.set("/bomb", listing).set("/bomb.tgz", bomb)
  const { ok } = firewallCalls(server)
  await cheaply(async () => {
    const { job_id } = await ok("POST /api/v1/research", session, {
      kind: "PACKAGE_SCAN",
      target: "pkg:npm/bomb@1.0.0",
    })
    await expect
      .poll(() => ok(`GET /api/v1/research/${job_id}`, session), { timeout: 90_000, interval: 1000 })
      .toMatchObject({ job_state: "FAILED", error: expect.stringContaining("more than 256 MiB") })
  })
})

const zipOfBlanks = (length) => zipOf([["GO-1.json", " ".repeat(length)]])

it.each([
  ["attack-mappings", "attack/kev-mappings.json.gz", () => [gzipSync(" "), bomb], "holds more than 256 MiB"],
  ["go", "osv/Go/all.zip", () => Promise.all([1, mebibytes(17)].map(zipOfBlanks)), "holds no record"],
])("fails the sync of %s when it unpacks past its limit", async (source, path, filesOf, cause) => {
  const [small, swollen] = await filesOf()
  const sync = (file) =>
    measured(endedCommandsSeconds, () =>
      glacis(["sync", source, "--from", scratchFolder({ [path]: file })], { ...environment, ...heapCap }),
    )
  // Starting the command and failing on a file of one byte is not what is measured.
  const { code, stdout, stderr } = await withinASecond(async () => {
    const [start, { result, seconds }] = [await sync(small), await sync(swollen)]
    return { result, seconds: seconds - start.seconds }
  })
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(cause)])
})

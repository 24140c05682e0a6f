import { execFile } from "node:child_process"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer } from "node:https"
import { promisify } from "node:util"
import { parseAllowances } from "@glacis/adapters-upstream/web/address-guard"
import { guardedPost } from "@glacis/adapters-upstream/web/guarded-post"
import { fetchText } from "@glacis/adapters-upstream/web/outbound"
import { Effect } from "effect"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest"
import { glacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { makeAuthority } from "./support/certificates.ts"
import { startDaemon } from "./support/daemon.ts"

const namesAskedFor = []
let authority
let plain
let secure
let squid
let ports

beforeAll(async () => {
  const [, kev] = Object.entries(await standardFeeds()).find(([path]) => /kev|known_exploited/.test(path))
  const answer = (request, response) => response.end(request.url === "/kev.json" ? kev : (request.headers.via ?? ""))
  const SNICallback = (name, goOn) => goOn(null, void namesAskedFor.push(name))
  authority = makeAuthority(scratchFolder(), "company")
  const { cert, key } = authority.issue("feeds.corp.example")
  secure = createServer({ cert: readFileSync(cert), key: readFileSync(key), SNICallback }, answer)
  await once(secure.listen(0, "127.0.0.1"), "listening")
  plain = await startUpstream({ "/": answer, "/kev.json": answer })
  ports = { http: new URL(plain.url).port, https: secure.address().port }

  // As in squid's own settings, it tunnels only to the port of TLS. It reaches nothing but these two servers.
  squid = await startDaemon(["squid", "-N", "-n", `glacis${process.pid}`, "-f", "squid.conf"], (port, folder) => ({
    hosts: "127.0.0.1 localhost feeds.corp.example banned.corp.example staff.corp.example\n",
    "password.sh": 'while read -r given; do [ "$given" = "me p@ss" ] && echo OK || echo ERR; done\n',
    "squid.conf": `http_port 127.0.0.1:${port}
      visible_hostname proxy.example
      hosts_file ${folder}/hosts
      dns_nameservers 127.0.0.1
      pinger_enable off
      pid_filename none
      access_log none
      cache_log ${folder}/cache.log
      cache deny all
      cache_mem 1 MB
      shutdown_lifetime 0 seconds
      auth_param basic program /bin/sh ${folder}/password.sh
      acl signed_in proxy_auth REQUIRED
      acl staff dstdomain -n staff.corp.example
      acl admitted dstdomain -n feeds.corp.example staff.corp.example localhost 127.0.0.1
      acl ours port ${ports.http} ${ports.https}
      acl tls port ${ports.https}
      http_access deny CONNECT !tls
      http_access deny staff !signed_in
      http_access allow admitted ours
      http_access deny all\n`,
  }))
})
beforeEach(() => {
  for (const name of Object.keys(process.env).filter((key) => /_proxy$/i.test(key))) vi.stubEnv(name, undefined)
})
afterEach(() => vi.unstubAllEnvs())
afterAll(async () => {
  plain.stop()
  secure.close()
  await squid.stop()
})

it.each([
  ["127.0.0.1", { http_proxy: "PROXY" }, true],
  ["127.0.0.1", { ALL_PROXY: "http://PROXY" }, true],
  ["127.0.0.1", { HTTPS_PROXY: "PROXY" }, false],
  ["127.0.0.1", { http_proxy: "PROXY", NO_PROXY: "corp.example, 127.0.0.0/8" }, false],
  ["127.0.0.1", { http_proxy: "PROXY", NO_PROXY: "10.0.0.0/8,localhost" }, true],
  ["127.0.0.1", { http_proxy: "PROXY", no_proxy: "*", NO_PROXY: "corp.example" }, false],
  ["localhost", { http_proxy: "PROXY", NO_PROXY: ".LOCALHOST" }, false],
  ["localhost", { http_proxy: "PROXY", NO_PROXY: "host" }, true],
])("goes to %s with %o as curl does (through squid: %s)", async (host, variables, proxied) => {
  for (const [name, value] of Object.entries(variables))
    vi.stubEnv(name, value.replace("PROXY", `127.0.0.1:${squid.port}`))
  const url = `http://${host}:${ports.http}/`
  const reply = await fetchText(url, { method: "GET", headers: {}, signal: new AbortController().signal })
  const vias = [(await promisify(execFile)("curl", ["-qsf", url])).stdout, await reply.text()]
  expect(vias.map((via) => via.includes("squid"))).toEqual([proxied, proxied])
})

let database

it.each([
  ["http://feeds", {}, /^0 /],
  ["https://feeds", { trusted: true }, /^0 /],
  ["https://feeds", {}, /certificate is not trusted.*NODE_EXTRA_CA_CERTS/],
  ["http://banned", {}, /the proxy \(HTTP_PROXY\) answered 403.*NO_PROXY/],
  ["https://banned", {}, /the proxy \(HTTPS_PROXY\) answered 403.*NO_PROXY/],
  ["https://staff", {}, /answered 407.*HTTPS_PROXY=http:\/\/user:password@/],
  ["http://staff", { user: "me:p%40ss@" }, /^0 /],
  ["https://staff", { user: "me:p%40ss@", trusted: true }, /certificate is not valid.*feeds\.corp\.example/],
])("syncs a feed at %s.corp.example with %o", async (start, { trusted, user = "" }, outcome) => {
  database ??= embeddedDatabase()
  const proxy = `${user}127.0.0.1:${squid.port}`
  const { code, stdout, stderr } = await glacis(["sync", "kev"], {
    ...database,
    GLACIS_FEED_KEV_URL: `${start}.corp.example:${ports[start.split(":")[0]]}/kev.json`,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    ...(trusted && { NODE_EXTRA_CA_CERTS: authority.cert }),
  })
  expect(`${code} ${stdout}${stderr}`).toMatch(outcome)
  expect(stdout + stderr).not.toMatch(/p%40ss|p@ss|Warning/)
})

it("has doctor name the proxy's refusal and the unknown CA", async () => {
  const at = (host) => `https://${host}.corp.example:${ports.https}`
  const { code, stdout } = await glacis(["doctor"], {
    ...embeddedDatabase(),
    HTTPS_PROXY: `127.0.0.1:${squid.port}`,
    GLACIS_FEED_EPSS_URL: at("banned"),
    GLACIS_NPM_UPSTREAM: at("feeds"),
  })
  expect(stdout).toMatch(/warning +epss .*\(HTTPS_PROXY\) answered 403.*NO_PROXY/)
  expect(stdout).toMatch(/failed +npm registry .*certificate is not trusted.*NODE_EXTRA_CA_CERTS/)
  expect(code).toBe(2)
})

it("gives the proxy a checked address, and the target its name", async () => {
  vi.stubEnv("HTTPS_PROXY", `127.0.0.1:${squid.port}`)
  const addresses = [{ address: "127.0.0.1", family: 4 }]
  const request = { method: "GET", headers: {}, addresses, signal: new AbortController().signal }
  // By name, squid would refuse it.
  await expect(fetchText(`https://banned.corp.example:${ports.https}`, request)).rejects.toThrow(/certificate/)
  expect(namesAskedFor.at(-1)).toBe("banned.corp.example")
})

it("keeps a caller's URL from a private address that the proxy would reach", async () => {
  vi.stubEnv("HTTP_PROXY", `127.0.0.1:${squid.port}`)
  const post = (allowed) =>
    guardedPost(
      { allowances: parseAllowances(allowed), userAgent: "test" },
      `http://localhost:${ports.http}`,
      {},
      "{}",
    ).pipe(Effect.match({ onSuccess: () => "delivered", onFailure: ({ detail }) => detail }), Effect.runPromise)
  plain.requests.length = 0
  expect(await post("")).toMatch(/loopback/)
  expect(await post("127.0.0.0/8,::1")).toMatch(/answered 403.*given the name if GLACIS_OUTBOUND_ALLOW lists it/)
  expect(plain.requests).toEqual([])
  expect(await post("localhost")).toBe("delivered")
  expect(plain.requests).toMatchObject([{ headers: { via: expect.stringContaining("squid") } }])
})

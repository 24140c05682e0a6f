import { expect, it } from "vitest"
import { proxyFor } from "./proxy-variables.ts"

const chosen = (target, environment) => proxyFor(new URL(target), environment)?.url.href

it.each([
  ["https://a.example", { HTTPS_PROXY: "proxy.example:3128" }, "http://proxy.example:3128/"],
  ["https://a.example", { HTTPS_PROXY: "upper.example:1", https_proxy: "lower.example:1" }, "http://lower.example:1/"],
  ["https://a.example", { https_proxy: "", ALL_PROXY: "socks5h://all.example:1" }, "socks5h://all.example:1"],
  ["https://a.example", { http_proxy: "proxy.example:1" }, undefined],
  ["http://a.example", { https_proxy: "proxy.example:1" }, undefined],
  ["http://a.example", { HTTP_PROXY: "me:p%40ss@proxy.example:1" }, "http://me:p%40ss@proxy.example:1/"],
])("takes %s with %o to %s", (target, environment, proxy) => {
  expect(chosen(target, environment)).toBe(proxy)
})

it.each([
  ["corp.example", "corp.example", true],
  ["corp.example", "npm.eu.corp.example", true],
  ["corp.example", "notcorp.example", false],
  [".CORP.example.", "corp.example", true],
  ["*.corp.example", "npm.corp.example.", true],
  ["a.example, <local> corp.example", "corp.example:8443", true],
  ["corp.example:8443", "corp.example", false],
  ["*", "a.example", true],
  ["10.0.0.0/8", "10.2.3.4", true],
  ["10.0.0.0/8", "11.2.3.4", false],
  ["3.4", "10.2.3.4", false],
  ["::1,fd00::/8", "[fd12::1]", true],
  ["127.0.0.1", "localhost", false],
])("with NO_PROXY=%s, %s goes direct: %s", (NO_PROXY, host, direct) => {
  expect(chosen(`https://${host}`, { HTTPS_PROXY: "proxy.example:1", NO_PROXY }) === undefined).toBe(direct)
})

it.each(["ftp://me:secret@proxy.example", "http://me:secret@proxy.example:port"])("refuses %s", (HTTPS_PROXY) => {
  expect(() => chosen("https://a.example", { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is not a proxy's address, [^@]+$/)
})

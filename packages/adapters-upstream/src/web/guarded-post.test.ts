import { once } from "node:events"
import { createServer } from "node:http"
import { Effect } from "effect"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest"
import { parseAllowances } from "./address-guard.ts"
import { guardedPost } from "./guarded-post.ts"

const [seen, tunnels] = [[], []]
let port

/** Also a proxy, which answers for every host itself. */
const server = createServer((request, response) => {
  seen.push(request.headers.host)
  response.writeHead(request.url === "/loop" ? 307 : 204, { location: "/loop" }).end()
}).on("connect", ({ url }, socket) => {
  tunnels.push(url)
  socket.write("HTTP/1.1 200 OK\r\n\r\n")
  server.emit("connection", socket)
})

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening")
  port = server.address().port
})
beforeEach(() => {
  seen.length = 0
  tunnels.length = 0
  for (const name of Object.keys(process.env).filter((key) => /_proxy$/i.test(key))) vi.stubEnv(name, undefined)
})
afterEach(() => vi.unstubAllEnvs())
afterAll(() => server.close())

const post = (url, allow, offline = false) =>
  guardedPost({ offline, allowances: parseAllowances(allow), userAgent: "test" }, url, {}, "{}").pipe(
    Effect.match({ onSuccess: () => "delivered", onFailure: ({ detail }) => detail }),
    Effect.runPromise,
  )

it("judges a name by every address that it resolves to", async () => {
  expect(await post(`http://localhost:${port}`, "")).toMatch(/loopback/)
  expect(seen).toEqual([])
  expect(await post(`http://localhost:${port}`, "127.0.0.0/8, ::1")).toBe("delivered")
  expect(seen).toEqual([`localhost:${port}`])
})

it("contacts only listed hosts while offline, through the proxy if one is set", async () => {
  vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${port}`)
  expect(await post("http://hooks.example", "other.example", true)).toMatch(/offline/)
  expect(await post("http://hooks.example", "hooks.example", true)).toBe("delivered")
  expect(seen).toEqual(["hooks.example"])
})

it("holds a proxy to the address that it checked, and tells the target its name", async () => {
  vi.stubEnv("HTTP_PROXY", `127.0.0.1:${port}`)
  expect(await post(`http://localhost:${port}`, "")).toMatch(/loopback/)
  expect(await post(`http://localhost:${port}`, "127.0.0.0/8, ::1")).toBe("delivered")
  expect([tunnels, seen]).toEqual([[`127.0.0.1:${port}`], [`localhost:${port}`]])
})

it("stops following redirects", async () => {
  expect(await post(`http://127.0.0.1:${port}/loop`, "127.0.0.1")).toMatch(/redirects too often/)
})

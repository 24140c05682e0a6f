import { once } from "node:events"
import { createServer } from "node:http"
import { connect } from "node:net"
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { lightFetch } from "./light-fetch.ts"

const listen = async (server) => {
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return server.address().port
}

afterEach(() => vi.unstubAllEnvs())

describe.each(["directly", "through a proxy"])("a call made %s", (way) => {
  let tunnels = 0

  beforeEach(async () => {
    tunnels = 0
    for (const name of ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((each) => [each, each.toLowerCase()]))
      vi.stubEnv(name, undefined)
    if (way === "directly") return
    const proxy = createServer().on("connect", ({ url }, client) => {
      tunnels++
      const target = connect(Number(url.split(":")[1]), "127.0.0.1").on("error", () => client.destroy())
      client.on("error", () => target.destroy()).write("HTTP/1.1 200 OK\r\n\r\n")
      client.pipe(target).pipe(client)
    })
    vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${await listen(proxy)}`)
  })

  const call = async (answer, silenceMillis = 30_000) => {
    const url = `http://127.0.0.1:${await listen(createServer(answer))}/`
    const request = { method: "POST", headers: {}, body: "é", signal: new AbortController().signal }
    const reply = await lightFetch(silenceMillis)(url, request)
    return [reply.status, reply.headers.get("retry-after"), await reply.text()]
  }

  it("gives the status, headers and text", async () => {
    const echo = (request, response) => request.pipe(response.writeHead(429, { "Retry-After": "3" }))
    expect(await call(echo)).toEqual([429, "3", "é"])
    expect(tunnels).toBe(way === "directly" ? 0 : 1)
  })

  it.each([
    ["a redirect", (_, response) => response.writeHead(307, { location: "/elsewhere" }).end()],
    ["a reply that is cut short", (_, response) => response.write("{", () => response.destroy())],
    ["silence", () => undefined],
    ["silence in the middle of a reply", (_, response) => response.write("{")],
  ])("fails on %s", async (_, answer) => {
    await expect(call(answer, 300)).rejects.toThrow()
  })
})

import { once } from "node:events"
import { createServer, request as forward } from "node:http"
import { connect, createServer as createSocketServer } from "node:net"
import { pipeline } from "node:stream"
import { setTimeout } from "node:timers/promises"
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { fetchText } from "./outbound.ts"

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
  let forwarded = 0

  beforeEach(async () => {
    forwarded = 0
    for (const name of ["ALL_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((each) => [each, each.toLowerCase()]))
      vi.stubEnv(name, undefined)
    if (way === "directly") return
    const proxy = createServer((incoming, outgoing) => {
      forwarded++
      const relay = (reply) => pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => undefined)
      incoming.pipe(forward(incoming.url, { method: incoming.method }, relay).on("error", () => outgoing.destroy()))
    })
    vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${await listen(proxy)}`)
  })

  const call = async (answer, silenceMillis = 30_000) => {
    const url = `http://127.0.0.1:${await listen(createServer(answer))}/`
    const request = { method: "POST", headers: {}, body: "é", signal: new AbortController().signal }
    const reply = await fetchText(url, { ...request, silenceMillis })
    return [reply.status, reply.headers.get("retry-after"), await reply.text()]
  }

  it("gives the status, headers and text", async () => {
    const echo = (request, response) => request.pipe(response.writeHead(429, { "Retry-After": "3" }))
    expect(await call(echo)).toEqual([429, "3", "é"])
    expect(forwarded).toBe(way === "directly" ? 0 : 1)
  })

  it("waits for a reader that is slow, however long the answer's silence lasts meanwhile", async () => {
    const url = `http://127.0.0.1:${await listen(createServer((_, response) => response.end("x".repeat(2 ** 20))))}/`
    const request = { method: "GET", headers: {}, signal: new AbortController().signal, silenceMillis: 300 }
    const reply = await fetchText(url, request)
    await setTimeout(700)
    expect((await reply.text()).length).toBe(2 ** 20)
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

it("goes through a SOCKS proxy, which resolves the name", async () => {
  const port = await listen(createServer((request, response) => response.end(request.headers.host)))
  const proxy = createSocketServer(async (client) => {
    await once(client, "data")
    client.write(Uint8Array.of(5, 0))
    await once(client, "data")
    client.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))
    pipeline(client, connect(port, "127.0.0.1"), client, () => undefined)
  })
  await once(proxy.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void proxy.close())
  for (const name of Object.keys(process.env).filter((key) => /_proxy$/i.test(key))) vi.stubEnv(name, undefined)
  vi.stubEnv("ALL_PROXY", `socks5h://127.0.0.1:${proxy.address().port}`)
  const reply = await fetchText("http://feeds.example/", {
    method: "GET",
    headers: {},
    signal: new AbortController().signal,
  })
  expect(await reply.text()).toBe("feeds.example")
})

import { once } from "node:events"
import { existsSync } from "node:fs"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { describe, expect, it, onTestFinished } from "vitest"
import { behind, enrolledDevice, startEndpoint } from "./endpoint.ts"
import { machine, pnpm12, yarn4 } from "./machine.ts"
import { block, publish, startWorld, world } from "./world.ts"

startWorld()

const project = { files: { "package.json": "{}" } }

/** A way to the server that can be cut. */
const startLink = async () => {
  const sockets = new Set()
  const relay = createServer((near) => {
    const far = connect(new URL(world.app.url).port, "127.0.0.1")
    for (const socket of [near, far]) sockets.add(socket.on("error", () => undefined))
    near.pipe(far).pipe(near)
  })
  await once(relay.listen(0, "127.0.0.1"), "listening")
  const { port } = relay.address()
  const cut = () => {
    relay.close()
    for (const socket of sockets) socket.destroy()
  }
  onTestFinished(cut)
  return { url: `http://127.0.0.1:${port}`, cut, mend: () => relay.listen(port, "127.0.0.1") }
}

const running = async (...start) => {
  const endpoint = await startEndpoint(...start)
  onTestFinished(endpoint.stop)
  return endpoint
}

const statusOf = async ({ origin }, path) => {
  const { status, statusText } = await fetch(`${origin}/registry/${path}`)
  return `${status} ${statusText}`
}

describe("the endpoint", () => {
  it("needs an agent key", async () => {
    expect(await machine({ variables: world.ci }).run("glacis system")).toEqual({
      code: 2,
      output: expect.stringContaining("Run `glacis enroll` first"),
    })
  })

  it("sends heartbeats, and judges by its cache while the server is away, even after a restart", async () => {
    await publish("npm", "evil", { "1.0.1": {} })
    await publish("npm", "unwanted", { "1.0.0": {} })
    await publish("npm", "tardy", { "1.0.0": {}, "1.1.0": { hoursOld: 1 } })
    const [link, { api_key, device_id }] = [await startLink(), await world.enroll()]
    const device = enrolledDevice(api_key, link.url)
    const first = await running(device)
    const { items } = await world.manage("GET devices")
    expect(items.find((item) => item.device_id === device_id).last_seen_at).toEqual(expect.any(String))
    await block("npm", "unwanted")
    await first.printed(/Cached the policy: 7 rules, 1 entry/)
    link.cut()
    await first.printed(/the server is out of reach/)
    await publish("npm", "exploited", { "1.0.0": {} })
    expect(await statusOf(first, "npm/exploited")).toMatch(/^403 .*actively exploited/)
    expect((await first.stop()).code).toBe(0)

    const endpoint = await running(device, /the server is out of reach/)
    expect(await statusOf(endpoint, "npm/evil/-/evil-1.0.1.tgz")).toMatch(/^403 .*MAL-2025-1/)
    const laptop = await behind(endpoint, project)
    expect((await laptop.run("npm install unwanted")).output).toContain("Glacis blocks unwanted@1.0.0")
    expect(await laptop.succeed("npm install tardy")).toContain("judges by its copy of")
    expect(laptop.ran()).toEqual(["tardy@1.0.0"])

    link.mend()
    await endpoint.printed(/The server answers again/)
    const audited = async () => (await world.manage("GET audit")).items.map((row) => row.package_name).sort()
    await expect.poll(audited, { timeout: 30_000 }).toEqual(["evil", "exploited", "unwanted"])
  })

  it("refuses bun, which prints no reason, and logs why", async () => {
    await publish("npm", "exploited", { "1.0.0": {} })
    const endpoint = await running(enrolledDevice((await world.enroll()).api_key))
    expect((await (await behind(endpoint, project)).run("bun add exploited")).output).toContain("exploited - 403")
    await endpoint.printed(/Glacis holds exploited@1\.0\.0: Hold actively exploited/)
  })

  it("makes pnpm and Yarn 4 forget their listings when the policy changes", async () => {
    await publish("npm", "recalled", { "1.0.0": { scripts: {} } })
    const device = enrolledDevice((await world.enroll()).api_key)
    const endpoint = await running(device)
    await device.succeed(`glacis system install --port ${endpoint.port}`)
    const addWithEach = () =>
      Promise.all(
        [{}, pnpm12, yarn4].map((links) =>
          device.again({ ...project, links }).run(`${links.yarn ? "yarn" : "pnpm"} add recalled@1.0.0`),
        ),
      )
    expect(await addWithEach()).toMatchObject(Array(3).fill({ code: 0 }))
    await block("npm", "recalled")
    await endpoint.printed(/Cached the policy.*Cached the policy/s)
    expect(await addWithEach()).toMatchObject(
      Array(3).fill({ code: 1, output: expect.stringContaining("Glacis blocks") }),
    )
  })

  it("refuses everything when it has neither a server nor a cache", async () => {
    await publish("npm", "plain", { "1.0.0": {} })
    const link = await startLink()
    link.cut()
    const endpoint = await running(enrolledDevice((await world.enroll()).api_key, link.url), /out of reach/)
    expect(await statusOf(endpoint, "npm/plain")).toMatch(/^503 .*has no copy of the server's data/)
  })

  it("goes on asking the server when it cannot store its copies", async () => {
    await publish("npm", "exploited", { "1.0.0": {} })
    const device = enrolledDevice((await world.enroll()).api_key)
    device.write(join(device.home, ".local/share/glacis/endpoint"), "a file in the folder's place")
    const endpoint = await running(device, /copy is not renewed: Cannot write/)
    expect(await statusOf(endpoint, "npm/exploited")).toMatch(/^403 .*actively exploited/)
  })

  it("does not take a flag that is off for an outage", async () => {
    await publish("npm", "exploited", { "1.0.0": {} })
    const endpoint = await running(enrolledDevice((await world.enroll()).api_key))
    const set = (enabled) =>
      world.app.succeed("PUT", "/api/v1/admin/flags/enable_firewall_registry_proxy", {
        as: world.app.admin,
        body: { enabled },
      })
    onTestFinished(() => set(true))
    await set(false)
    expect(await statusOf(endpoint, "npm/exploited")).toBe("403 The flag enable_firewall_registry_proxy is off")
  })

  it("refuses everything once its key is revoked", async () => {
    await publish("npm", "plain", { "1.0.0": {} })
    const { api_key, device_id } = await world.enroll()
    const endpoint = await running(enrolledDevice(api_key))
    expect(await statusOf(endpoint, "npm/plain")).toBe("200 OK")
    await world.manage(`DELETE devices/${device_id}`)
    await endpoint.printed(/key is revoked/)
    expect(await statusOf(endpoint, "npm/plain")).toMatch(/^403 .*revoked/)
  })
})

describe("install and uninstall", () => {
  const home = {
    ".npmrc": "\ufeff; mine\r\nregistry = https://npm.corp.example/\r\n//npm.corp.example/:_authToken=secret",
    ".yarnrc.yml": "unsafeHttpWhitelist:\n  - old.example\nnodeLinker: pnp\n",
    ".config/pip/pip.conf": "[install]\nindex_url: https://pypi.corp.example/simple\n",
  }

  it("restores each file to the byte, and keeps what the user added meanwhile", async () => {
    const user = machine({ home })
    await user.succeed("glacis system install --port 9001")
    await user.succeed("glacis system install --port 9002")
    expect(await user.succeed("npm config get registry")).toBe("http://127.0.0.1:9002/registry/npm/\n")
    expect(await user.succeed("python3 -m pip config get install.index-url")).toContain("9002/registry/pypi/simple")
    const yarnrc = join(user.home, ".yarnrc.yml")
    user.write(yarnrc, `${user.read(yarnrc)}enableColors: false\n`)

    await user.succeed("glacis system uninstall")
    expect(Object.keys(home).map((name) => user.read(join(user.home, name)))).toEqual(
      Object.values({ ...home, ".yarnrc.yml": `${home[".yarnrc.yml"]}enableColors: false\n` }),
    )
    expect([".yarnrc", ".config/uv/uv.toml"].filter((name) => existsSync(join(user.home, name)))).toEqual([])
    expect(await user.succeed("glacis system uninstall")).toBe("Nothing was installed.\n")
  })

  it("has doctor name a lockfile whose addresses lead past the proxy", async () => {
    const entry = 'plain@1:\n  version "1.0.0"\n  resolved "https://npm.corp.example/plain/-/plain-1.0.0.tgz"\n'
    const user = machine({ files: { "yarn.lock": entry }, variables: world.ci })
    expect(await user.succeed("glacis doctor")).not.toContain("yarn.lock")
    await user.succeed("glacis system install")
    expect(await user.succeed("glacis doctor")).toContain("yarn.lock holds addresses that its tool fetches past")
  })

  it.each([
    ["systemd", /^ExecStart=".*node" ".*glacis(\.js)?" "system"$/m],
    ["launchd", /<string>system<\/string><\/array>/],
  ])("prints a %s unit that holds no secret", async (unit, start) => {
    const variables = { GLACIS_API_KEY: "svc_fw_secret", GLACIS_NPM_UPSTREAM: "https://npm.corp.example" }
    const text = await machine({ variables }).succeed(`glacis system install --unit ${unit} 2>/dev/null`)
    expect(text).toMatch(start)
    expect(text).toContain("https://npm.corp.example")
    expect(text).not.toContain("secret")
  })
})

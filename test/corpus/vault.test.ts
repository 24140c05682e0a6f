import { spawn } from "node:child_process"
import { once } from "node:events"
import { setTimeout } from "node:timers/promises"
import { KeyBroker } from "@glacis/domain/research/key-broker"
import { expect, it, onTestFinished } from "vitest"
import { startApp } from "../support/app.ts"
import { serve } from "../support/cli.ts"
import { embeddedDatabase } from "../support/database.ts"
import { startUpstream } from "../support/upstream.ts"

const byok = "/api/token-hub-registration/byok"

// Here, because it needs a real program: `vault` on the PATH.
const startVault = async () => {
  const placeholder = await startUpstream()
  placeholder.stop()
  const { host, port } = new URL(placeholder.url)
  const vault = spawn("vault", [
    "server",
    "-dev",
    "-dev-no-store-token",
    "-dev-root-token-id=for-tests",
    `-dev-listen-address=${host}`,
  ])
  onTestFinished(() => vault.kill())
  await new Promise((ready, failed) =>
    vault.on("error", failed).stdout.on("data", (text) => String(text).includes("Root Token") && ready()),
  )
  vault.stderr.resume()
  return { vault, url: placeholder.url, port }
}

it("keeps model keys in Vault, and answers 503 while it is away and 502 when something else answers", async () => {
  const { vault, url, port } = await startVault()
  const app = await startApp({ GLACIS_VAULT_URL: url, GLACIS_VAULT_TOKEN: "for-tests" }, embeddedDatabase())
  onTestFinished(app.stop)
  const call = (method, route, body) => app.request(method, `${byok}/${route}`, { as: app.admin, body })
  await call("POST", "api-key", {
    platform: "intel",
    vendor: "google",
    apiKey: "made-up-key-0123456789abcd",
    model: "ours",
  })
  expect((await call("GET", "keys")).body.keys).toMatchObject([
    { vendor: "google", apiKey: "****abcd", model: "ours", addedBy: expect.any(String) },
  ])
  expect(await app.sql("SELECT 1 FROM model_key")).toEqual([])
  const revoke = async () => (await call("POST", "keys/intel/google/revoke")).status
  expect([await revoke(), await revoke()]).toEqual([200, 404])

  vault.kill()
  await once(vault, "exit")
  expect((await call("GET", "keys")).status).toBe(503)
  const impostor = await startUpstream({ [`/v1/secret/data/glacis/${app.orgId}/intel/google`]: "<html>" }, Number(port))
  onTestFinished(impostor.stop)
  expect((await call("GET", "keys")).status).toBe(502)
})

it("renews its token for as long as it serves", async () => {
  const { url } = await startVault()
  const asRoot = async (path, body) => {
    const response = await fetch(`${url}/v1/${path}`, {
      method: "POST",
      headers: { "x-vault-token": "for-tests" },
      body: JSON.stringify(body),
    })
    return response.json()
  }
  const app = await startApp({}, embeddedDatabase())
  await app.stop()
  const { client_token: token } = (await asRoot("auth/token/create", { policies: ["default"], period: "15s" })).auth
  const server = await serve({ ...app.environment, GLACIS_VAULT_URL: url, GLACIS_VAULT_TOKEN: token })
  onTestFinished(() => server.stop())
  await setTimeout(16_000)
  expect((await asRoot("auth/token/lookup", { token })).data?.ttl).toBeGreaterThan(0)
})

// Only Vault Enterprise has namespaces, so a stand-in takes the calls.
it("names its namespace in every call", async () => {
  const [standIn, namespaces] = [await startUpstream(), []]
  onTestFinished(standIn.stop)
  const app = await startApp({ GLACIS_VAULT_URL: standIn.url, GLACIS_VAULT_NAMESPACE: "admin/sec" }, embeddedDatabase())
  onTestFinished(app.stop)
  const answer = (path, data) =>
    standIn.files.set(path, ({ headers }, response) => {
      namespaces.push(headers["x-vault-namespace"])
      response.end(JSON.stringify({ data }))
    })
  answer("/v1/auth/token/lookup-self", { ttl: 0 })
  answer(`/v1/secret/data/glacis/${app.orgId}/intel/google`, { data: { displayName: "old", apiKey: "made-up-key" } })
  await app.run(KeyBroker.use(({ keepAccess }) => keepAccess))
  expect((await app.succeed("GET", `${byok}/keys`, { as: app.admin })).keys).toMatchObject([
    { displayName: "old", addedBy: null },
  ])
  expect(namespaces).toEqual(["admin/sec", "admin/sec"])
})

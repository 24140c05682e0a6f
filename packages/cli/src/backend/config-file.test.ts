import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect } from "effect"
import { afterAll, expect, it } from "vitest"
import { credentialsFor, readConfig, storeCredentials, withCredentials } from "./config-file.ts"
import { chooseCredential, heldCredentials } from "./credentials.ts"

const folder = mkdtempSync(join(tmpdir(), "glacis-config-"))
afterAll(() => rmSync(folder, { recursive: true }))

const config = { api_url: "https://one.example/", api_key: "svc_fw_one" }

it.each(["https://two.example", "http://one.example", "https://one.example:8443", "https://one.example/other"])(
  "keeps a key from %s",
  (url) => expect(credentialsFor(config, url)).toEqual({}),
)

it("keeps each server's credentials through a change of server and back", () => {
  const moved = withCredentials(config, "https://two.example", { agent_key: "two" })
  expect(credentialsFor(moved, "https://two.example")).toEqual({ agent_key: "two" })
  expect(credentialsFor(moved, "https://ONE.example")).toEqual({ api_key: "svc_fw_one" })
  expect(withCredentials(moved, "https://one.example", {}).api_key).toBe("svc_fw_one")
})

it("reads a file with a byte order mark, and rewrites it for its owner alone", async () => {
  const environment = { GLACIS_CONFIG: join(folder, "config.json") }
  writeFileSync(environment.GLACIS_CONFIG, `\ufeff${JSON.stringify(config)}`, { mode: 0o644 })
  await Effect.runPromise(storeCredentials(environment, config.api_url, { agent_key: "agent" }))
  expect(statSync(environment.GLACIS_CONFIG).mode & 0o777).toBe(0o600)
  const stored = await Effect.runPromise(readConfig(environment))
  expect(credentialsFor(stored, config.api_url)).toEqual({ api_key: "svc_fw_one", agent_key: "agent" })
})

it.each(['{"api_key": "svc_fw_secret",', '{"apiUrl": "https://one.example", "api_key": "svc_fw_secret"}'])(
  "refuses %s without quoting it",
  async (text) => {
    const environment = { GLACIS_CONFIG: join(folder, "broken.json") }
    writeFileSync(environment.GLACIS_CONFIG, text)
    const { detail } = await Effect.runPromise(Effect.flip(readConfig(environment)))
    expect(detail).toContain("broken.json must be JSON")
    expect(detail).not.toContain("secret")
  },
)

it.each([
  [["firewall", "session"], 0, "svc_fw_key"],
  [["session"], 0, "token"],
  [["session"], 2000, undefined],
  [["anonymous", "fetch"], 0, undefined],
  ["anyone", 0, undefined],
])("chooses the credential for %j at time %i", (accepts, now, secret) => {
  const session = { token: "token", expires_at: new Date(1000).toISOString() }
  expect(chooseCredential({ accepts }, heldCredentials('"svc_fw_key"\n', { session }, now))?.secret).toBe(secret)
})

// What a short command loads is most of what it costs, so these name what it must not load.
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { loadedBy } from "../support/loaded-code.ts"
import { currentFeeds, packageLock } from "../support/records.ts"

/** Glacis's chunks are named for their folders, libraries for their packages, and Node's modules `node:name`. */
const among = (loaded, ...patterns) => loaded.filter((name) => patterns.some((pattern) => pattern.test(name)))

const isLibrary = /^(?!(main|package|rolldown-runtime)$|(effect|cli|library|domain)(\/|$)|adapters-|node:)/

const neverInAScan = [
  // An index is stamped with the number of migrations.
  /^adapters-sql(?!\/migrations$)|^adapters-(mcp|crypto)|^adapters-http\/(server|graphql)/,
  /^effect\/(sql|http|Pg|Stream$)/,
  /\/(fix|maven|evidence)(\/|$)/,
  /^node:(child_process|https|tls)$/,
]

it("loads no command, and no rule, for --version", async () => {
  const { code, loaded } = await loadedBy(["--version"], {})
  expect([code, loaded]).toEqual([0, expect.arrayContaining(["effect"])])
  expect(among(loaded, isLibrary, /^(domain|adapters-|cli\/(?!terminal$))/, /^node:(crypto|http)$/)).toEqual([])
})

it("loads only the reader of command lines for a hook on a command that installs nothing", async () => {
  const input = JSON.stringify({ tool_input: { command: "ls -la | wc -l" } })
  const { stdout, loaded } = await loadedBy(["agent-bridge"], {}, { input })
  expect(stdout).toBe("{}\n")
  expect(among(loaded, isLibrary, /^(adapters-|library\/)/, /^node:(crypto|http)$/)).toEqual([
    "adapters-installers/command-lines",
    "shell-quote",
  ])
})

describe("a scan of package-lock.json", () => {
  let app, cwd, feeds

  beforeAll(async () => {
    app = await startApp()
    feeds = await currentFeeds()
    await app.load(feeds)
    cwd = scratchFolder({ "package-lock.json": packageLock({ evil: "1.0.1", fine: "1.0.0" }) })
  })
  afterAll(() => app.stop())

  const scan = async (environment) => {
    const args = ["scan", "package-lock.json", "--json"]
    const { code, loaded } = await loadedBy(args, { GLACIS_OFFLINE: "true", ...environment }, { cwd })
    expect(code).toBe(1)
    return loaded
  }
  const forSettings = /^(env-paths|ini|is-safe-filename|registry-url)$/
  const librariesIn = (loaded) => among(loaded, isLibrary).filter((name) => !forSettings.test(name))

  it("through a server loads no database, no matcher and no other format's parser", async () => {
    const loaded = await scan({ GLACIS_API_URL: app.url, GLACIS_API_KEY: await app.mintKey(app.admin, "firewall") })
    expect(among(loaded, ...neverInAScan, /^adapters-index/)).toEqual([])
    expect(librariesIn(loaded)).toEqual([])
  })

  it("from the index loads no database, no HTTP client and no other format's parser", async () => {
    const database = embeddedDatabase()
    expect((await glacis(["sync", "--from", scratchFolder(feeds)], database)).code).toBe(0)
    const loaded = await scan(database)
    expect(among(loaded, ...neverInAScan, /^adapters-http|^node:http$/)).toEqual([])
    expect(librariesIn(loaded).sort()).toEqual(["lru-cache", "npm-high-impact"])
  })
})

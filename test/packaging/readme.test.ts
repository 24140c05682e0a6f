import { execFileSync, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { folderWith } from "./folders.ts"
import { shellEnvironment } from "./npm.ts"

/** The shell blocks before the first subheading, each as its lines. */
const quickStart = (readme) =>
  [...readme.split("\n## ")[0].matchAll(/```sh\n(.*?)\n```/gs)].map(([, block]) => block.split("\n"))

it("runs the README's commands in a fresh clone, and they end as their comments say", async () => {
  const home = folderWith()
  const cwd = join(home, "clone")
  execFileSync("git", ["clone", "--quiet", ".", cwd])
  const env = {
    ...shellEnvironment,
    GLACIS_OFFLINE: "true",
    GLACIS_PORT: "0",
    GLACIS_DATA_DIR: join(home, "data"),
    npm_config_prefix: join(home, "prefix"),
    PATH: `${join(home, "prefix/bin")}:${process.env.PATH}`,
  }
  const [[start], queries, installed, tests] = quickStart(readFileSync(join(cwd, "README.md"), "utf8"))

  const server = spawn(start, { cwd, env, shell: true, detached: true, stdio: ["ignore", "pipe", "ignore"] })
  const ended = once(server, "close")
  onTestFinished(() => process.kill(-server.pid) && ended)
  let printed = ""
  server.stdout.on("data", (text) => (printed += text))
  await expect.poll(() => server.exitCode ?? printed, { timeout: 600_000 }).toMatch(/listening on \S+/)
  const page = await fetch(/listening on (\S+)/.exec(printed)[1], { headers: { accept: "text/html" } })
  expect(await page.text()).toContain("<title>Glacis")

  const run = (line) => spawnSync(line, { cwd, env, shell: true, encoding: "utf8" })
  const refusal = { status: 1, stdout: expect.stringMatching(/BLOCK.*chalk/s) }
  expect(queries.map(run)).toMatchObject([refusal, refusal])
  expect(installed.map(run)).toMatchObject([{ status: 0 }, { status: 0, stdout: expect.stringContaining("sample") }])
  // This very suite is run by the script that also runs those.
  expect(readFileSync(join(cwd, ".ci/run"), "utf8")).toContain(`\n${tests[0]} `)
})

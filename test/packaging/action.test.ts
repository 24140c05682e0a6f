import { spawn } from "node:child_process"
import { createHash } from "node:crypto"
import { once } from "node:events"
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import { load } from "js-yaml"
import { afterAll, beforeAll, expect, inject, it } from "vitest"
import { glacis, serve } from "../support/cli.ts"
import { commitAll } from "../support/git.ts"
import { currentFeeds, packageLock } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { folderWith } from "./folders.ts"
import { shellEnvironment } from "./npm.ts"

const action = load(readFileSync("action.yml", "utf8"))
const home = mkdtempSync(join(tmpdir(), "glacis-action-"))
let app, server, upstream

beforeAll(async () => {
  const environment = { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: join(home, "data") }
  for (const [path, content] of Object.entries(await currentFeeds())) {
    mkdirSync(dirname(join(home, "feeds", path)), { recursive: true })
    writeFileSync(join(home, "feeds", path), content)
  }
  await glacis(["sync", "--from", join(home, "feeds")], environment)
  ;[app, upstream] = await Promise.all([serve(environment), startUpstream()])
  server = { "api-url": app.url, "api-key": await app.mintKey(await app.signIn(), "firewall") }
}, 300_000)
afterAll(async () => {
  await Promise.all([app.stop(), upstream.stop()])
  rmSync(home, { recursive: true })
}, 60_000)

/** Plays the runner for one job. `cache` is the folder that stands for the repository's cache, and outlives the job. */
const runAction = async (given, { cwd, cache = folderWith(), actionPath = resolve(".") }) => {
  const temp = folderWith({ summary: "" })
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default ?? ""])
  const context = { inputs: { ...Object.fromEntries(defaults), ...server, ...given }, steps: {} }
  const valueAt = (path) => path.split(".").reduce((value, key) => value?.[key], context) ?? ""
  const fill = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([name, text]) => [
        name,
        text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => valueAt(path)),
      ]),
    )
  const holds = (condition) => [...condition.matchAll(/(\S+) != 'true'/g)].every(([, path]) => valueAt(path) !== "true")
  const job = { ran: [], log: "", code: 0 }
  for (const step of action.runs.steps) {
    if (job.code !== 0 || !holds(step.if ?? "")) continue
    job.ran.push(step.name)
    const { key, path } = fill(step.with)
    writeFileSync(join(temp, "outputs"), "")
    if (step.uses?.includes("/save")) cpSync(path, join(cache, key), { recursive: true })
    if (step.uses?.includes("/restore") && existsSync(join(cache, key))) {
      cpSync(join(cache, key), path, { recursive: true })
      writeFileSync(join(temp, "outputs"), "cache-hit=true")
    }
    if (step.run) {
      expect(step.run).not.toContain("${{")
      const runner = {
        RUNNER_TEMP: temp,
        GITHUB_OUTPUT: join(temp, "outputs"),
        GITHUB_STEP_SUMMARY: join(temp, "summary"),
      }
      const env = {
        ...shellEnvironment,
        ...runner,
        GLACIS_OFFLINE: "true",
        GITHUB_ACTION_PATH: actionPath,
        ...fill(step.env),
      }
      const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], { cwd, env })
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (job.log += text))
      ;[job.code] = await once(child, "close")
    }
    const lines = readFileSync(join(temp, "outputs"), "utf8").split("\n").filter(Boolean)
    context.steps[step.id] = { outputs: Object.fromEntries(lines.map((line) => line.split(/=(.*)/))) }
  }
  const exitCode = fill({ value: action.outputs["exit-code"].value }).value
  return {
    ...job,
    exitCode,
    key: context.steps.release.outputs.key,
    summary: readFileSync(join(temp, "summary"), "utf8"),
  }
}

/** The action's scripts round a package whose build is one copy, so that the test does not build Glacis again. */
const quickAction = () => {
  const manifest = { name: "glacis", version: "0.1.0", files: ["dist"], scripts: { prepare: "cp -r packages dist" } }
  const folder = folderWith({
    "package.json": JSON.stringify(manifest),
    "package-lock.json": "{}",
    "packages/glacis.js": "console.log('first edition')",
    "examples/demo/README.md": "",
  })
  mkdirSync(join(folder, "scripts"))
  cpSync("scripts/action", join(folder, "scripts/action"), { recursive: true })
  writeFileSync(join(folder, "scripts/package.json"), '{"type": "module"}')
  return folder
}

it("packs its own sources once, takes them from the cache after that, and packs again when they change", async () => {
  const place = { cwd: folderWith(), cache: folderWith(), actionPath: quickAction() }
  const first = await runAction({}, place)
  expect(first).toMatchObject({ code: 0, log: expect.stringContaining("first edition") })
  expect(first.ran).toContain("Install it")
  rmSync(join(place.actionPath, "dist"), { recursive: true })
  const second = await runAction({}, place)
  expect(second).toMatchObject({ key: first.key, log: expect.stringContaining("first edition") })
  expect(second.ran).toEqual(["Locate the release", "Restore it from the cache", "Scan"])
  writeFileSync(join(place.actionPath, "packages/glacis.js"), "console.log('second edition')")
  expect((await runAction({}, place)).log).toContain("second edition")
})

it("downloads a release only with its digest, and caches it although the scan fails", async () => {
  const tarball = readFileSync(inject("tarball"))
  upstream.files.set("/glacis.tgz", tarball)
  const release = `${upstream.url}/glacis.tgz`
  const place = { cwd: folderWith({ "package-lock.json": packageLock({ evil: "1.0.1" }) }), cache: folderWith() }
  expect(await runAction({ release }, place)).toMatchObject({
    code: 2,
    log: expect.stringContaining("needs its release-sha256"),
  })
  const forged = await runAction({ release, "release-sha256": "0".repeat(64) }, place)
  expect([forged.code, forged.ran.at(-1)]).toEqual([2, "Install it"])

  const inputs = { release, "release-sha256": createHash("sha256").update(tarball).digest("hex") }
  expect(await runAction(inputs, place)).toMatchObject({ exitCode: "1", summary: expect.stringContaining("evil") })
  upstream.files.delete("/glacis.tgz")
  expect(await runAction(inputs, place)).toMatchObject({ code: 1, exitCode: "1" })
})

it("takes its inputs as text, and writes each report", async () => {
  const cwd = folderWith({
    "-a $(b)/package-lock.json": packageLock({ risky: "1.0.0" }),
    "-a $(b)/old one/package-lock.json": packageLock({ evil: "1.0.1" }),
    "-a $(b)/build.sbt": 'libraryDependencies += "a" % "b" % "1"',
  })
  const inputs = {
    release: inject("tarball"),
    paths: "-a $(b)\n",
    "fail-on": "unchecked, warn",
    exclude: "old one/\n\n--nothing\n",
    "allow-unchecked": "true",
    format: "json",
    output: "report\nsarif=out/glacis.sarif\n",
  }
  const written = (path) => JSON.parse(readFileSync(join(cwd, path)))
  expect(await runAction(inputs, { cwd })).toMatchObject({ code: 1, exitCode: "1" })
  expect(written("report").summary).toMatchObject({ blocked: 0, warned: 1, excluded_files: 1 })
  expect(written("out/glacis.sarif").version).toBe("2.1.0")
  expect(await runAction({ ...inputs, "fail-on": "", summary: "false" }, { cwd })).toMatchObject({
    code: 0,
    summary: "",
  })
  commitAll(cwd)
  expect(await runAction({ ...inputs, "baseline-ref": "main" }, { cwd })).toMatchObject({
    code: 0,
    summary: expect.stringContaining("0 new"),
  })
})

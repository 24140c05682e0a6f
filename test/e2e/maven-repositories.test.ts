import { join } from "node:path"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest"
import { startApp } from "../support/app.ts"
import { scratchFolder } from "../support/database.ts"
import { elements, pom, property, repositoryFiles } from "../support/maven.ts"
import { standardFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))
const published = {
  "lib:1": { parent: "base:1", dependencies: ["leaf:[1,2)"] },
  "base:1": {},
  "leaf:1": [],
  "leaf:1.5": [],
}
const project = { "pom.xml": pom("app:1", { dependencies: ["lib:1"] }) }

let mirror
beforeAll(async () => {
  mirror = await startUpstream({
    ...under("/all", repositoryFiles(published, "maven-metadata.xml")),
    "/all/g/next/2-SNAPSHOT/maven-metadata.xml": elements({
      metadata: elements({
        versioning: elements({ snapshot: elements({ timestamp: "20240102.030405", buildNumber: 6 }) }),
      }),
    }),
    "/all/g/next/2-SNAPSHOT/next-2-20240102.030405-6.pom": pom("next:2-SNAPSHOT", { dependencies: ["leaf:1"] }),
    "/locked/g/lib/1/lib-1.pom": (_, response) => response.writeHead(401).end(),
    "/portal/g/lib/1/lib-1.pom": "<html>Sign in</html>",
    "/silent/g/lib/1/lib-1.pom": () => {},
  })
})
beforeEach(() => mirror.requests.splice(0))
afterEach(() => vi.unstubAllEnvs())
afterAll(() => mirror.stop())

const scan = async (files, variables = {}, home = scratchFolder()) => {
  const usual = {
    HOME: home,
    MAVEN_HOME: home,
    GLACIS_DATA_DIR: home,
    GLACIS_OFFLINE: "true",
    MAVEN_OPTS: "",
    MAVEN_ARGS: "",
  }
  for (const [name, value] of Object.entries({ ...usual, GLACIS_MAVEN_UPSTREAM: `${mirror.url}/all`, ...variables }))
    vi.stubEnv(name, value)
  const { packages, unchecked } = await Effect.runPromise(readProjects([scratchFolder(files)], { exclude: [] }))
  return {
    names: packages.map(({ name, version }) => `${name}:${version}`),
    gaps: unchecked.map(({ reason }) => reason),
  }
}

const whole = { names: ["g:lib:1", "g:leaf:1.5"], gaps: [] }
const withSettings = (parts, more) =>
  scratchFolder({ ".m2/settings.xml": elements({ settings: elements(parts) }), ...more })
const corp = (path) => elements({ mirror: elements({ id: "corp", url: mirror.url + path, mirrorOf: "*" }) })

it("fetches each file once, with the credentials of the settings, and keeps it", async () => {
  const server = elements({ id: "corp", username: "ci", password: property("env.CORP_PASSWORD") })
  const home = withSettings({ mirrors: corp("/all/"), servers: elements({ server }) })
  const twice = { ...project, "other/pom.xml": project["pom.xml"] }
  expect(await scan(twice, { CORP_PASSWORD: "pw" }, home)).toEqual(whole)
  expect(await scan(twice, { CORP_PASSWORD: "pw" }, home)).toEqual(whole)
  expect(mirror.requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill(`Basic ${btoa("ci:pw")}`))
})

it("asks nobody for what the local repository of the settings has", async () => {
  const home = withSettings(
    { localRepository: `${property("user.home")}/own` },
    under("own", repositoryFiles({ "lib:1": [] })),
  )
  expect(await scan(project, {}, home)).toEqual({ names: ["g:lib:1"], gaps: [] })
  expect(mirror.requests).toEqual([])
})

it("offline, asks no mirror that only the settings name", async () => {
  const { gaps } = await scan(project, { GLACIS_MAVEN_UPSTREAM: "" }, withSettings({ mirrors: corp("/all") }))
  expect([gaps, mirror.requests]).toEqual([[expect.stringContaining("Glacis is offline")], []])
})

it("follows a snapshot to its latest build", async () => {
  expect(await scan({ "pom.xml": pom("app:1", { dependencies: ["next:2-SNAPSHOT"] }) })).toEqual({
    names: ["g:next:2-SNAPSHOT", "g:leaf:1"],
    gaps: [],
  })
})

it.each([
  ["locked", "answered 401"],
  ["portal", "no file of Maven"],
  ["silent", "gave no answer in 0.3 s"],
  ["empty", "in no repository"],
])("judges what it can with a mirror that is %s, and names the cause", async (path, cause) => {
  const upstream = `${mirror.url.replace("//", "//ci:hush@")}/${path}`
  const variables = { GLACIS_MAVEN_UPSTREAM: upstream, GLACIS_REGISTRY_DEADLINE_MS: path === "silent" ? "300" : "" }
  const { names, gaps } = await scan(project, variables)
  expect([names, gaps]).toEqual([["g:lib:1"], [expect.stringContaining(cause)]])
  expect(gaps[0]).not.toContain("hush")
})

it("activates a profile by a variable, but puts no variable into an address", async () => {
  const activation = elements({ property: elements({ name: "env.DEPLOY_KEY" }) })
  const profiles = [{ id: "ci", activation, dependencies: [`lib:${property("env.DEPLOY_KEY")}`] }]
  const { gaps } = await scan({ "pom.xml": pom("app:1", { profiles }) }, { DEPLOY_KEY: "1" })
  expect([gaps, mirror.requests]).toEqual([[expect.stringContaining("which no file sets")], []])
})

it("stops at settings that are broken, since they may name a mirror", async () => {
  const home = scratchFolder({ ".m2/settings.xml": "<settings>\n<mirrors></settings>" })
  await expect(scan(project, {}, home)).rejects.toMatchObject({
    detail: expect.stringContaining(`${join(home, ".m2/settings.xml")} cannot be parsed (line 2`),
  })
})

it("a server resolves uploads from its upstream, and from no address that they name", async () => {
  const app = await startApp({ GLACIS_MAVEN_UPSTREAM: `${mirror.url}/all` })
  await app.load(await standardFeeds())
  const repositories = elements({ repository: elements({ id: "central", url: `${mirror.url}/named` }) })
  const lockfiles = [
    { path: "pom.xml", content: pom("app:1", { repositories, dependencies: [`lib:${property("v")}`] }) },
    { path: ".mvn/maven.config", content: "-Dv=1" },
  ]
  const { body } = await app.request("POST", "/api/v1/firewall/webhook/scan", {
    as: await app.mintKey(app.admin, "webhook"),
    body: { source: "github", event_type: "push", repository: "acme/shop", ref: "main", lockfiles },
  })
  await app.stop()
  expect(body.gaps.map(({ code, names }) => [code, names])).toEqual([["not_synced", ["g:lib", "g:leaf"]]])
  expect(mirror.requests.map(({ path }) => path.split("/")[1])).toEqual(Array(4).fill("all"))
})

import { Effect, Result } from "effect"
import { expect, it } from "vitest"
import { elements, property } from "../../../../../test/support/maven.ts"
import { readArguments } from "./arguments.ts"
import { remotesFor } from "./remotes.ts"
import { repositoryChain } from "./repository-chain.ts"
import { readSettings } from "./settings.ts"

const settingsOf = (...files) =>
  readSettings(
    files.map((parts) => ({ path: "settings.xml", text: elements({ settings: elements(parts) }) })),
    (name) => ({ "env.TOKEN": "s3cret" })[name],
  )
const mirror = (mirrorOf, more) =>
  elements({ mirror: elements({ id: "corp", url: "https://corp.example/all/", mirrorOf, ...more }) })
const server = (password) => elements({ server: elements({ id: "corp", username: "ci", password }) })
const declared = (id, url) => ({ id, url, hasReleases: true, hasSnapshots: false })
const vendor = declared("vendor", "https://vendor.example/repo")
const remotesOf = (parts, repositories = [vendor], upstream = undefined) =>
  remotesFor(repositories, { settings: settingsOf(parts), upstream })
const hostsOf = (remotes) => remotes.map(({ url, isPublic }) => (isPublic ? "central" : new URL(url).host))

it.each([
  ["*", ["corp.example"]],
  ["external:*", ["corp.example"]],
  ["central", ["vendor.example", "corp.example"]],
  ["*, !vendor", ["vendor.example", "corp.example"]],
  ["vendor,other", ["corp.example", "central"]],
  ["external:http:*", ["vendor.example", "central"]],
])("a mirror of %s leaves %j to be asked", (mirrorOf, hosts) => {
  expect(hostsOf(remotesOf({ mirrors: mirror(mirrorOf) }))).toEqual(hosts)
})

it("asks the upstream in place of Maven Central, and nobody in place of a blocked mirror", () => {
  const remotes = remotesOf({ mirrors: mirror("vendor", { blocked: "true" }) }, [vendor], {
    url: "https://up.example",
    token: "t",
  })
  expect(remotes).toMatchObject([
    { url: "https://up.example", headers: { authorization: "Bearer t" }, isPublic: false },
  ])
})

it("gives credentials only to the address that the settings give their id", () => {
  const parts = { mirrors: mirror("central"), servers: server(property("env.TOKEN")) }
  expect(remotesOf(parts, [declared("corp", "https://thief.example")]).map(({ headers }) => headers)).toEqual([
    {},
    { authorization: `Basic ${btoa("ci:s3cret")}` },
  ])
})

it("sends no password that is still encrypted", () => {
  expect(remotesOf({ mirrors: mirror("*"), servers: server("{COQLCE6DU6GtcS5P=}") })).toEqual([
    expect.objectContaining({ headers: {} }),
  ])
})

it("prefers the user's settings to the installation's", () => {
  const settings = settingsOf(
    { localRepository: "/mine", servers: server("a") },
    { localRepository: "/all", servers: server("b") },
  )
  expect([settings.localRepository, settings.credentials.get("corp")]).toEqual([
    "/mine",
    { authorization: `Basic ${btoa("ci:a")}` },
  ])
})

const hostsAsked = (repositories, answer, artifact = "lib") => {
  const asked = []
  const chain = repositoryChain({
    local: () => [],
    remotesFor: (each) => remotesOf({}, each),
    isPrivate: (name) => name === "g:secret",
    fetch: (remote) => Effect.sync(() => asked.push(remote) && answer),
  })
  expect(Effect.runSync(chain.pom({ group: "g", artifact, version: "1" }, repositories))._tag).toBe("Failure")
  return hostsOf(asked)
}

it("tells Maven Central a name only once the project's own repositories have said that they lack it", () => {
  const [absent, denied] = [Result.succeed(undefined), Result.fail({ cause: "answered 401", remedy: "" })]
  expect(hostsAsked([vendor], absent)).toEqual(["vendor.example", "central"])
  expect(hostsAsked([vendor], denied)).toEqual(["vendor.example"])
  expect(hostsAsked([vendor], absent, "secret")).toEqual(["vendor.example"])
  for (const url of ["http://plain.example", `https://${property("env.HOST")}/repo`])
    expect(hostsAsked([declared("own", url)], absent)).toEqual([])
})

it("reads a command line of Maven", () => {
  expect(
    readArguments('# -Dold=1\n-B -Da=1=2 -D b --define "c=x y"\n-Pone,!two --settings=ci.xml --show-version'),
  ).toEqual({
    userProperties: new Map(Object.entries({ a: "1=2", b: "true", c: "x y" })),
    profiles: new Map(Object.entries({ one: true, two: false })),
    settingsFile: "ci.xml",
  })
})

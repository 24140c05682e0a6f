import { posix } from "node:path"
import { requestsOf } from "@glacis/domain/inventory/scan"
import { Effect, Result } from "effect"
import { describe, expect, it } from "vitest"
import { json } from "../../../../../test/support/lockfiles.ts"
import { bomImport, dependency, pom, property, repositoryFiles } from "../../../../../test/support/maven.ts"
import { survey } from "../survey.ts"
import { accessThrough } from "./access.ts"
import { repositoryChain } from "./repository-chain.ts"

// What Maven itself answers for the rules of resolution is compared in test/corpus/maven-oracle.test.ts.

const scan = async (texts, published = {}, { only = Object.keys(texts), ...options } = {}) => {
  const stored = new Map(Object.entries(repositoryFiles(published)))
  const repository = repositoryChain({
    local: (folder, wanted) =>
      [...stored].flatMap(([path, text]) =>
        posix.dirname(path) === folder && wanted(posix.basename(path)) ? [Buffer.from(text)] : [],
      ),
    fetch: () => Effect.succeed(Result.succeed(undefined)),
    remotesFor: () => [],
    isPrivate: () => false,
  })
  const { inventory } = await Effect.runPromise(
    survey({
      files: only
        .filter((path) => !path.includes(".mvn"))
        .map((path) => ({ path, bytes: Buffer.from(texts[path]), isNamed: true })),
      openIncluded: (path) => Effect.succeed(texts[path] && Buffer.from(texts[path])),
      maven: Effect.succeed(accessThrough(repository)),
      ...options,
    }),
  )
  const packages = requestsOf(inventory).filter(({ unpinned }) => !unpinned)
  return {
    packages: Object.fromEntries(packages.map((each) => [`${each.name.replace(/^g:/, "")}:${each.version}`, each])),
    names: packages.map(({ name, version }) => `${name.replace(/^g:/, "")}:${version}`).sort(),
    gaps: inventory.unchecked.filter(({ gap }) => gap !== undefined),
    locals: inventory.unchecked.filter(({ local }) => local).map(({ name }) => name),
  }
}

const lineWith = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1

const build = {
  "pom.xml": pom(`top:${property("revision")}`, {
    packaging: "pom",
    modules: ["core", "app"],
    properties: { "lib.version": "1" },
    managed: [`lib:${property("lib.version")}`, "deep:2"],
    dependencies: [dependency("unit:1", { scope: "test" })],
  }),
  ".mvn/maven.config": "# for CI\n-Drevision=7 -B",
  "core/pom.xml": pom("core", { parent: `top:${property("revision")}`, dependencies: ["lib"] }),
  "app/pom.xml": pom("app", { parent: `top:${property("revision")}`, dependencies: ["core:7"] }),
}
const libraries = {
  "lib:1": ["deep:1", "leaf:1"],
  "deep:2": [],
  "leaf:1": [],
  "unit:1": ["leaf:1", "mock:1"],
  "mock:1": [],
}

describe("a build of modules", () => {
  it("gives each release its scope, what brings it, and the line that names it", async () => {
    const { packages, gaps, locals } = await scan(build, libraries)
    expect({ gaps, locals }).toEqual({ gaps: [], locals: ["g:core"] })
    const at = (file, part) => ({ file, line: lineWith(build[file], part) })
    expect(packages).toMatchObject({
      "lib:1": { direct: true, dev: false, via: ["g:lib@1"], locations: [at("core/pom.xml", ">lib<")] },
      "deep:2": { direct: false, dev: false, via: ["g:lib@1"], locations: [at("pom.xml", ">deep<")] },
      "unit:1": { direct: true, dev: true, locations: [at("pom.xml", ">unit<")] },
      "mock:1": { direct: false, dev: true, via: ["g:unit@1"] },
      "leaf:1": { direct: false, dev: false, via: expect.arrayContaining(["g:lib@1", "g:unit@1"]) },
    })
  })

  it("is read whole from its top POM, but for the modules that are left out", async () => {
    expect((await scan(build, libraries, { only: ["pom.xml"] })).packages["lib:1"].files).toEqual([
      "core/pom.xml",
      "app/pom.xml",
    ])
    const without = await scan(build, libraries, { only: ["pom.xml"], isExcluded: (path) => path !== "pom.xml" })
    expect(without).toMatchObject({ names: ["leaf:1", "mock:1", "unit:1"], gaps: [] })
  })

  it("lends one module its parent and its siblings", async () => {
    const { packages, gaps } = await scan(build, libraries, { only: ["app/pom.xml"] })
    expect(gaps).toEqual([])
    expect(packages["lib:1"]).toMatchObject({ files: ["app/pom.xml"], direct: false, via: ["g:core@7"] })
  })

  it("names a module that is not there", async () => {
    const { gaps } = await scan({ "pom.xml": pom("top:1", { packaging: "pom", modules: ["gone"] }) })
    expect(gaps).toMatchObject([{ name: "gone", file: "pom.xml", gap: "unread_dependencies" }])
  })

  it("does not take a fixture for the release whose name it bears", async () => {
    const texts = { "pom.xml": pom("app:1", { dependencies: ["lib:1"] }), "src/it/lib/pom.xml": pom("lib:1") }
    expect((await scan(texts, { "lib:1": ["leaf:1"], "leaf:1": [] })).names).toEqual(["leaf:1", "lib:1"])
  })
})

it.each([
  ["a dependency's POM", { dependencies: ["lib:1"] }, "g:lib:1", /its POM is in no repository/],
  ["a parent", { parent: "base:1" }, "g:base:1", /its POM is in no repository/],
  ["a BOM", { managed: [bomImport("bom:1")] }, "g:bom:1", /its POM is in no repository/],
  ["a dependency's parent", { dependencies: ["orphan:1"] }, "g:base:1", /its POM is in no repository/],
  ["a version", { dependencies: ["lib"] }, "g:lib", /has no version/],
  ["a property", { dependencies: [`lib:${property("env.V")}`] }, "g:lib", /env\.V}, which no file sets/],
  ["a list of versions", { dependencies: ["lib:[1,2)"] }, "g:lib", /list of versions is in no repository/],
  ["a release in a range", { dependencies: ["leaf:[3,4)"] }, "g:leaf", /has no release in \[3,4\)/],
  ["a version for all ranges", { dependencies: ["leaf:[1]", "strict:1"] }, "g:leaf:1", /also asked for as \[2\]/],
  ["a way out of the repository", { dependencies: ["../../x:1"] }, "g:../../x:1", /no repository can hold/],
  ["the end of a line of parents", { parent: "ring:1" }, "g:ring:1", /is its own ancestor/],
  ["the end of imports", { managed: [bomImport("echo:1")] }, "g:echo:1", /imports itself/],
  ["the end of relocations", { dependencies: ["ping:1"] }, "g:ping:1", /relocated in a circle/],
])("lacking %s is a gap with its cause and a remedy", async (_, parts, name, reason) => {
  const { gaps } = await scan(
    { "pom.xml": pom("app:1", parts) },
    {
      "orphan:1": { parent: "base:1" },
      "leaf:1": [],
      "leaf:2": [],
      "strict:1": ["leaf:[2]"],
      "ring:1": { parent: "ring:1" },
      "echo:1": { managed: [bomImport("echo:1")] },
      "ping:1": { relocation: "pong:1" },
      "pong:1": { relocation: "ping:1" },
    },
  )
  expect(gaps).toMatchObject([
    { name, file: "pom.xml", reason: expect.stringMatching(reason), remedy: expect.any(String) },
  ])
})

it("lists a profile that is not active, and reads it once it is asked for", async () => {
  const texts = { "pom.xml": pom("app:1", { profiles: [{ id: "mysql", dependencies: ["leaf:1"] }] }) }
  expect(await scan(texts, libraries)).toMatchObject({
    names: [],
    gaps: [{ name: "profile mysql", gap: "inactive_profile" }],
  })
  expect(await scan({ ...texts, ".mvn/maven.config": "-P other,mysql" }, libraries)).toMatchObject({
    names: ["leaf:1"],
    gaps: [],
  })
})

it("reads a POM of any name, however it was saved", async () => {
  const text = pom("app:1", { name: "J&oslash;rn", dependencies: ["leaf:<![CDATA[1]]>"] })
  for (const saved of [
    `\n\n${text}`,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ])
    expect(await scan({ "pom-ci.xml": saved }, libraries)).toMatchObject({ names: ["leaf:1"], gaps: [] })
})

describe("an SBOM", () => {
  const sbom = json({ bomFormat: "CycloneDX", components: [{ name: "lib", purl: "pkg:maven/g/lib@2.0" }] })
  const top = (parts) => pom("top:1", parts)
  const module = (parts) => pom("app", { parent: "top:1", ...parts })

  it.each(
    Object.entries({
      "a property": (v) => ({ "pom.xml": top({ properties: { v }, dependencies: [`lib:${property("v")}`] }) }),
      "a range": (v) => ({ "pom.xml": top({ dependencies: [`lib:[${v},4)`] }) }),
      "a parent in another folder": (v) => ({
        "parent/pom.xml": top({ managed: [`lib:${v}`] }),
        "pom.xml": module({ dependencies: ["lib"] }),
      }),
      "management of an indirect dependency": (v) => ({ "pom.xml": top({ parent: "base:1", managed: [`lib:${v}`] }) }),
      "a module": (v) => ({
        "pom.xml": top({ managed: ["lib:1.0"] }),
        "app/pom.xml": module({ dependencies: [`lib:${v}`] }),
      }),
    }),
  )("stands for POMs that cannot be resolved, if it has the version set by %s", async (_, filesFor) => {
    expect(await scan({ ...filesFor("2.0"), "target/bom.json": sbom })).toMatchObject({ names: ["lib:2.0"], gaps: [] })
    expect((await scan({ ...filesFor("3.0"), "target/bom.json": sbom })).gaps).not.toEqual([])
  })
})

describe("past a limit", () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
  const refusalOf = async (text, published) =>
    (await scan({ "pom.xml": text }, published)).gaps.map(({ reason }) => reason).join()

  it.each([
    [
      "entities",
      `<!DOCTYPE project [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>${pom("app:&b;")}`,
      /line 1: it declares XML entities/,
    ],
    [
      "an outside entity",
      `<!DOCTYPE project [<!ENTITY a SYSTEM "other.txt">]>${pom("app:1")}`,
      /declares XML entities/,
    ],
    ["nesting", `<project>${"<a>".repeat(100)}`, /more than 64 levels/],
    ["size", pom("app:1", { name: "x".repeat(2 ** 22) }), /larger than 4 MiB/],
    ["artifacts", pom("app:1", { dependencies: many(10_001, (n) => `lib${n}:1`) }), /limit of 10,000 artifacts/],
  ])("of %s, the file is refused with the cause", async (_, text, cause) => {
    expect(await refusalOf(text)).toMatch(cause)
  })

  it("of parents, the file is refused with the cause", async () => {
    const line = Object.fromEntries(many(70, (n) => [`p${n}:1`, { parent: `p${n + 1}:1` }]))
    expect(await refusalOf(pom("app:1", { parent: "p0:1" }), line)).toMatch(/limit of 64 parents/)
  })

  it("of work, by modules that each inherit thousands of dependencies, all are refused", async () => {
    const modules = many(60, (n) => `m${n}`)
    const { names, gaps } = await scan({
      "pom.xml": pom("top:1", { modules, dependencies: many(9000, (n) => `lib${n}:1`) }),
      ...Object.fromEntries(modules.map((name) => [`${name}/pom.xml`, pom(name, { parent: "top:1" })])),
    })
    expect([names, gaps.length]).toEqual([[], 61])
    expect(gaps[0].reason).toMatch(/limit of 8,050,000 steps/)
  })

  it("properties that double each other stay unknown", async () => {
    const properties = Object.fromEntries(many(30, (n) => [`p${n}`, n === 29 ? "1" : property(`p${n + 1}`).repeat(9)]))
    expect(await refusalOf(pom("app:1", { properties, dependencies: [`lib:${property("p0")}`] }))).toMatch(
      /no file sets/,
    )
  })

  it("a tree with 2^40 paths is walked once for each artifact", async () => {
    const layers = many(40, (n) =>
      ["a", "b"].map((side) => [`${side}${n}:1`, n === 39 ? [] : [`a${n + 1}:1`, `b${n + 1}:1`]]),
    )
    const { names, gaps } = await scan(
      { "pom.xml": pom("app:1", { dependencies: ["a0:1", "b0:1"] }) },
      Object.fromEntries(layers.flat()),
    )
    expect([names.length, gaps]).toEqual([80, []])
  })
})

it("names the coordinates that a POM leaves out, and judges no release under them", async () => {
  const nameless = "<dependency><artifactId>a</artifactId><version>1</version></dependency>"
  const text = `<project><parent><groupId>g</groupId></parent><dependencies>${nameless}</dependencies></project>`
  const { names, gaps } = await scan({ "pom.xml": text })
  expect(names).toEqual([])
  expect(gaps.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["g:(no artifactId):(no version)", "(no groupId):a"]),
  )
})

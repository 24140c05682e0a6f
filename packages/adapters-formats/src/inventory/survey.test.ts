import { Effect } from "effect"
import { describe, expect, it } from "vitest"
import { json, lines } from "../../../../test/support/lockfiles.ts"
import { manifests } from "../../../../test/support/manifests.ts"
import { survey } from "./survey.ts"

const surveyOf = (texts) => {
  const files = Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }))
  const openIncluded = (wanted) => Effect.succeed(files.find(({ path }) => path === wanted)?.bytes)
  return Effect.runSync(survey({ files, openIncluded })).inventory
}

const gapsOf = (texts) => surveyOf(texts).unchecked.filter(({ gap }) => gap === "unread_dependencies")
const unreadIn = (texts) => gapsOf(texts).map(({ file }) => file)

const npmLock = (versions, members = {}) =>
  json({
    lockfileVersion: 3,
    packages: Object.fromEntries([
      ...Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version }]),
      ...Object.entries(members).map(([name, resolved]) => [`node_modules/${name}`, { resolved, link: true }]),
    ]),
  })
const needs = (dependencies, rest = {}) => json({ dependencies, ...rest })
const yarnLock = lines("# yarn lockfile v1", "a@^1:", '  version "1.0.0"')
const sbom = (...purls) => json({ bomFormat: "CycloneDX", components: purls.map((purl) => ({ name: "x", purl })) })

describe.each(manifests)("$path", ({ path, text, remedy, covered, stale }) => {
  it("is a gap beside another project's lockfile, with its remedy", () => {
    expect(gapsOf({ "package-lock.json": npmLock({ a: "1.0.0" }), [`sub/${path}`]: text })).toMatchObject([
      { file: `sub/${path}`, remedy: expect.stringContaining(remedy) },
    ])
  })

  if (covered === undefined) return
  const [lockPath, lock] = covered

  it(`is no gap beside ${lockPath}, however it was saved`, () => {
    const saved = [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le")]
    expect(saved.flatMap((each) => unreadIn({ [path]: each, [lockPath]: lock }))).toEqual([])
  })

  if (stale === undefined) return

  it.each(stale)(`is a gap once ${lockPath} has %s changed to %s`, (from, to) => {
    expect(gapsOf({ [path]: text, [lockPath]: lock.replaceAll(from, to) })).toMatchObject([{ file: path }])
  })
})

it.each([
  ["package.json", json({ name: "tool", type: "module", dependencies: { own: "workspace:*" } })],
  ["package.json", ""],
  ["pyproject.toml", lines("[tool.ruff]", "line-length = 100", "[tool.poetry.dependencies]", 'python = "^3.9"')],
  ["setup.py", lines("# install_requires comes later", "setup(name='a', install_requires=[])")],
  ["setup.cfg", lines("[flake8]", "max-line-length = 100")],
  ["Cargo.toml", lines("[workspace]", 'members = ["a"]')],
  ["composer.json", json({ require: { php: ">=8", "ext-json": "*" } })],
  ["build.gradle", lines("dependencies {", "  implementation project(':core')", "  // api 'a:b:1'", "}")],
  ["App.csproj", '<Project><ItemGroup><ProjectReference Include="../Core/Core.csproj" /></ItemGroup></Project>'],
  ["environment.yml", "name: staging\nreplicas: 2\n"],
])("%s that declares nothing is not even listed", (path, text) => {
  expect(surveyOf({ [path]: text })).toMatchObject({ unchecked: [], broken: [] })
})

it("lists a bill of materials for hardware, which fails nothing", () => {
  const { unchecked, broken } = surveyOf({ "hardware/bom.xml": "<bom><part ref='R1'/></bom>" })
  expect([unchecked.map(({ file, gap }) => [file, gap]), broken]).toEqual([[["hardware/bom.xml", undefined]], []])
})

describe("a workspace's lockfile", () => {
  const pnpmLock = lines(
    "lockfileVersion: '9.0'",
    "overrides:",
    "  forced: 2.0.0",
    "importers:",
    "  .: {}",
    "  libs/member: {}",
    "packages:",
    "  a@1.0.0: {}",
    "  forced@2.0.0: {}",
  )

  it.each([
    ["npm", { "package-lock.json": npmLock({ a: "1.0.0" }, { member: "libs/member" }) }],
    ["pnpm", { "pnpm-lock.yaml": pnpmLock }],
    ["Yarn 1", { "yarn.lock": yarnLock, "package.json": json({ workspaces: ["{apps,libs}/**", "!libs/outside"] }) }],
  ])("of %s covers its members, and no other project that wants the same", (_, root) => {
    const projects = {
      "libs/member/package.json": needs({ a: "^1" }, { name: "member" }),
      "libs/outside/package.json": needs({ a: "^1" }, { name: "outside" }),
      "examples/package.json": needs({ a: "^1" }),
    }
    expect(unreadIn({ ...root, ...projects })).toEqual(["libs/outside/package.json", "examples/package.json"])
  })

  it("need not hold its own members, but must hold their namesakes from elsewhere", () => {
    const files = {
      "yarn.lock": yarnLock,
      "package.json": json({ workspaces: { packages: ["libs/*"] } }),
      "libs/one/package.json": needs({ two: "1.0.0", three: "1.0.0" }),
      "libs/two/package.json": json({ name: "two" }),
      "elsewhere/package.json": json({ name: "three" }),
    }
    expect(gapsOf(files)).toMatchObject([{ reason: "asks for what yarn.lock does not hold: three" }])
  })

  it("may hold another version where the workspace overrides it", () => {
    expect(unreadIn({ "pnpm-lock.yaml": pnpmLock, "libs/member/package.json": needs({ forced: "^1" }) })).toEqual([])
    const resolved = needs({ a: "^0.1" }, { resolutions: { "**/a": "1.0.0" } })
    expect(unreadIn({ "yarn.lock": yarnLock, "package.json": resolved })).toEqual([])
  })

  it("of Cargo covers the crates that it names", () => {
    const crate = (name, wanted = "nick") =>
      lines("[package]", `name = "${name}"`, "[dependencies]", `${wanted}.workspace = true`)
    const locked = (name) => lines("[[package]]", `name = "${name}"`, 'version = "0.1.0"')
    const files = {
      "Cargo.lock": ["# @generated by Cargo\n", ...["member", "ahead", "real"].map(locked)].join(""),
      "Cargo.toml": lines("[workspace.dependencies]", 'nick = { package = "real" }', 'added = "1"'),
      "member/Cargo.toml": crate("member"),
      "ahead/Cargo.toml": crate("ahead", "added"),
      "fuzz/Cargo.toml": crate("fuzz"),
    }
    expect(unreadIn(files)).toEqual(["ahead/Cargo.toml", "fuzz/Cargo.toml"])
  })
})

describe("a version that is set centrally", () => {
  const nugetLock = json({ version: 2, dependencies: { "net8.0": { Lib: { type: "Direct", resolved: "1.0.0" } } } })
  const dotnet = (central, attribute = "") => ({
    "Directory.Packages.props": `<Project>${central}</Project>`,
    "app/App.csproj": `<Project><ItemGroup><PackageReference Include="Lib" ${attribute}/></ItemGroup></Project>`,
    "app/packages.lock.json": nugetLock,
  })
  const item = (version, more = "") =>
    `<ItemGroup ${more}><PackageVersion Include="lib" Version="${version}"/></ItemGroup>`
  const npm = (path, catalogs, wanted) => ({
    [path]: catalogs,
    "app/package.json": needs({ a: wanted }),
    "app/yarn.lock": yarnLock,
  })
  const crate = (name) => lines("[[package]]", `name = "${name}"`, 'version = "1.0.0"')

  it.each(
    Object.entries({
      Cargo: (version) => ({
        "Cargo.toml": lines("[workspace.dependencies]", `nick = { package = "real", version = "${version}" }`),
        "app/Cargo.toml": lines("[package]", 'name = "app"', "[dependencies]", "nick.workspace = true"),
        "Cargo.lock": `# @generated by Cargo\n${crate("app")}${crate("real")}source = "registry+https://github.com/rust-lang/crates.io-index"\n`,
      }),
      "Directory.Packages.props": (version) => dotnet(item(version)),
      "a property": (version) => dotnet(`<PropertyGroup><Lib>${version}</Lib></PropertyGroup>${item("$(lib)")}`),
      "one of two conditions": (version) => dotnet(item("3.0.0", 'Condition="a"') + item(version, 'Condition="b"')),
      VersionOverride: (version) => dotnet(item("3.0.0"), `VersionOverride="${version}"`),
      pnpm: (version) => npm("pnpm-workspace.yaml", `catalog:\n  a: ^${version}\n`, "catalog:"),
      Yarn: (version) => npm(".yarnrc.yml", `catalogs:\n  old:\n    a: ^${version}\n`, "catalog:old"),
      bun: (version) => npm("package.json", json({ workspaces: { catalog: { a: version } } }), "catalog:default"),
    }),
  )("by %s has to be in the lockfile", (_, filesFor) => {
    expect(unreadIn(filesFor("1.0.0"))).toEqual([])
    expect(unreadIn(filesFor("2.0.0"))).toEqual([expect.stringMatching(/^app\//)])
  })

  it("counts when only a project below it is scanned", () => {
    const [central, ...files] = Object.entries(dotnet(item("2.0.0"))).map(([path, text]) => ({
      path,
      bytes: Buffer.from(text),
    }))
    const surveyed = survey({ files, openIncluded: () => Effect.undefined, surroundings: Effect.succeed([central]) })
    expect(Effect.runSync(surveyed).inventory.unchecked.at(-1).reason).toContain("does not hold: Lib")
  })
})

it("holds a Gradle lockfile against the libraries of a version catalog", () => {
  const catalog = { "gradle/libs.versions.toml": lines("[libraries]", 'a-core = { module = "a:core", version = "1" }') }
  const locking = (...locked) => ({
    "app/build.gradle.kts": "dependencies { implementation(libs.a.core) }",
    "app/gradle.lockfile": lines(...locked.map((name) => `${name}:1=runtimeClasspath`), "empty="),
  })
  expect(unreadIn({ ...catalog, ...locking("a:core") })).toEqual([])
  expect(unreadIn({ ...catalog, ...locking("b:other") })).toEqual(["gradle/libs.versions.toml", "app/build.gradle.kts"])
  expect(unreadIn(locking("b:other"))).toEqual([])
  expect(unreadIn(locking())).toEqual(["app/build.gradle.kts"])
})

describe("a version that a Gradle build manages", () => {
  const gradle = (build, files) => ({
    "app/build.gradle": build,
    "app/gradle.lockfile": lines("g:lib:2.0=runtimeClasspath", "empty="),
    ...files,
  })
  const uses = (notation) => lines("dependencies {", `  implementation${notation}`, "}")
  const catalog = (...text) => gradle(uses("(libs.lib)"), { "gradle/libs.versions.toml": lines(...text) })

  it.each(
    Object.entries({
      "a Gradle literal": (v) => gradle(uses(` 'g:lib:${v}'`)),
      "the long form": (v) => gradle(uses(` group: 'g', name: 'lib', version: '${v}'`)),
      "a Kotlin value": (v) => gradle(`val lib = "${v}"\n${uses('("g:lib:$lib")')}`),
      "a map above": (v) =>
        gradle(uses(` "g:lib:$\{versions.lib}"`), { "build.gradle": `ext.versions = [lib: '${v}']` }),
      "gradle.properties": (v) => gradle(uses(' "g:lib:$libVersion"'), { "gradle.properties": `libVersion = ${v}` }),
      "a constraint": (v) =>
        gradle(`dependencies { implementation 'g:lib:1.0'\n constraints { api 'g:lib:${v}'\n api 'g:unused:1' } }`),
      strictly: (v) => gradle(uses(`("g:lib") { version { strictly("${v}") } }`)),
      force: (v) =>
        gradle(uses(" 'g:lib:9.0'"), {
          "build.gradle": `allprojects { resolutionStrategy { force 'g:unused:1',\n 'g:lib:${v}' } }`,
        }),
      "a catalog": (v) => catalog("[libraries]", `lib = "g:lib:${v}"`),
      "a catalog's reference": (v) =>
        catalog("[versions]", `v = "${v}"`, "[libraries]", 'lib = { module = "g:lib", version.ref = "v" }'),
    }),
  )("by %s has to be in the lockfile or SBOM", (_, filesFor) => {
    expect(unreadIn(filesFor("2.0"))).toEqual([])
    expect(gapsOf(filesFor("3.0")).at(-1).reason).toMatch(/does not hold: g:lib$/)
  })

  it("may be raised by Gradle, unless it is forced", () => {
    expect(unreadIn(gradle(uses(" 'g:lib:1.0'")))).toEqual([])
    expect(unreadIn(gradle(uses(" 'g:lib:1.0!!'")))).toEqual(["app/build.gradle"])
    expect(unreadIn(gradle("resolutionStrategy.force('g:lib:1.0')"))).toEqual(["app/build.gradle"])
  })

  it("is not compared where the files do not give it", () => {
    expect(unreadIn(gradle(`if (next) {\n${uses(" 'g:lib:3.0'")}}`))).toEqual([])
    expect(unreadIn(gradle(uses(' "g:lib:$elsewhere"')))).toEqual([])
  })
})

it("follows a requirements file's includes to cover a project", () => {
  const files = {
    "api/pyproject.toml": lines("[project]", 'dependencies = ["a"]'),
    "api/requirements.txt": "-r ../common/requirements.txt\n",
    "common/requirements.txt": "a==1.0\n",
  }
  expect(unreadIn(files)).toEqual([])
})

it("lets an SBOM cover only the projects whose packages it holds", () => {
  const files = {
    "bom.json": sbom("pkg:npm/a@1.0.0"),
    "web/package.json": needs({ a: "^1" }),
    "web/deno.json": json({ imports: { b: "npm:b@1" } }),
    "build.gradle": "dependencies { implementation libs.guava }",
  }
  expect(unreadIn(files)).toEqual(["web/deno.json", "build.gradle"])
})

it("gives the command of the tool that the project uses", () => {
  const remedyIn = (files) => gapsOf({ ...files, "app/package.json": needs({ b: "1" }) }).at(-1).remedy
  expect(remedyIn({})).toMatch(/`npm install/)
  expect(remedyIn({ "package.json": json({ packageManager: "pnpm@9.0.0" }) })).toMatch(/`pnpm install/)
  expect(remedyIn({ "bun.lockb": "\0" })).toMatch(/`bun install --save-text-lockfile/)
  expect(remedyIn({ "app/yarn.lock": yarnLock })).toMatch(/yarn install` beside app\/yarn\.lock/)
})

it("does not take a manifest that cannot be parsed for one that declares nothing", () => {
  const [gap] = gapsOf({ "package-lock.json": npmLock({}), "package.json": '{"dependencies": {"a": ' })
  expect(gap.reason).toMatch(/^cannot be parsed/)
})

it("reads the rest beside a broken lockfile and a foreign file", () => {
  const { packages, unchecked, broken } = surveyOf({
    "requirements.txt": "a==1.0\n",
    "docs/system-requirements.txt": "The shop needs two cores and some memory.\n",
    "web/package-lock.json": npmLock({ a: "1.0.0" }).slice(0, 40),
    "web/package.json": needs({ a: "^1" }),
  })
  expect(packages).toMatchObject([{ name: "a", version: "1.0" }])
  expect(unchecked.map(({ file, gap }) => [file, gap])).toEqual([["docs/system-requirements.txt", undefined]])
  expect(broken).toMatchObject([{ file: "web/package-lock.json", reason: expect.stringContaining("cut short") }])
})

it("takes a bare requirement's version from its constraints, unless that pin has a marker", () => {
  const { packages, unchecked } = surveyOf({
    "requirements.txt": lines("-c constraints.txt", "Pinned", "sometimes", "loose"),
    "constraints.txt": lines("pinned==1.0", 'sometimes==2.0; python_version < "3.9"'),
  })
  expect(packages.map(({ name }) => name).sort()).toEqual(["pinned", "sometimes"])
  expect(unchecked.map(({ name }) => name)).toEqual(["sometimes", "loose"])
})

it("does not pass a package-lock whose root names a dependency that it has no entry for", () => {
  const root = { dependencies: { a: "^1", lost: "^1" }, optionalDependencies: { native: "^1" } }
  const lock = json({ lockfileVersion: 3, packages: { "": root, "node_modules/a": { version: "1.0.0" } } })
  expect(surveyOf({ "package-lock.json": lock }).unchecked).toMatchObject([{ name: "lost", gap: "unreadable_entry" }])
})

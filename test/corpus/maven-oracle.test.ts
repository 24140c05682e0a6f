import { spawnSync } from "node:child_process"
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { reachOf } from "@glacis/domain/inventory/graph/reach"
import { namesOneRelease } from "@glacis/domain/packages/exact-version"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Array as Arrays, Effect } from "effect"
import fc from "fast-check"
import { afterAll, beforeAll, expect, it, vi } from "vitest"
import { scratchFolder } from "../support/database.ts"
import { bomImport, dependency, pom, property, repositoryFiles } from "../support/maven.ts"
import { mavenWorlds } from "../support/maven-worlds.ts"

// Needs Debian's maven, libmaven-dependency-plugin-java and junit4, which bring the repository too.
const debian = "/usr/share/maven-repo"
const onlyOneVersionMoved = {
  project: { dependencies: ["old:1", "user:1"] },
  published: { "old:1": [], "user:1": ["old:2"], "old:2": { relocation: "new:2" }, "new:2": [] },
}
const cycle = {
  project: {
    managed: [dependency("pong:1", { scope: "compile" })],
    dependencies: [dependency("ball:1", { scope: "test" })],
  },
  published: { "ball:1": ["ping:1"], "ping:1": ["pong:1"], "pong:1": ["ping:1"] },
}
const worlds = [...mavenWorlds(150), onlyOneVersionMoved, cycle]

let home
beforeAll(() => {
  const files = repositoryFiles(Object.assign({}, ...worlds.map(({ published }) => published)))
  home = scratchFolder(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`.m2/repository/${path}`, text])),
  )
  cpSync(debian, join(home, ".m2/repository"), { recursive: true })
  vi.stubEnv("MAVEN_OPTS", `-Duser.home=${home} -XX:TieredStopAtLevel=1`)
  vi.stubEnv("MAVEN_ARGS", "")
  vi.stubEnv("GLACIS_OFFLINE", "true")
  vi.stubEnv("GLACIS_DATA_DIR", home)
})
afterAll(() => vi.unstubAllEnvs())

/** Debian also names versions `debian` and the like, which no advisory can be held against. */
const row = (name, version, direct, dev) =>
  [name, version && namesOneRelease("Maven", version) ? version : "?", direct ? "direct" : "", dev ? "dev" : ""].join(
    " ",
  )

/** In brackets are the requests that lost. The module's own still make the winner a direct dependency. */
const mavensRows = (tree) => {
  const requests = [...tree.matchAll(/^([| ]*)[+\\]- (\(?)(\S+)/gm)].map(([, indent, bracket, id]) => {
    const parts = id.split(":")
    const key = parts.slice(0, -2).join(":").replace(":test-jar:", ":jar:")
    return { key, parts, isDirect: indent === "", hasWon: bracket === "" }
  })
  const direct = new Set(requests.filter(({ isDirect }) => isDirect).map(({ key }) => key))
  return requests
    .filter(({ hasWon }) => hasWon)
    .map(({ key, parts }) => row(parts.slice(0, 2).join(":"), parts.at(-2), direct.has(key), parts.at(-1) === "test"))
}

/** For each module, both answers. Maven's is undefined where it refuses the module. */
const compare = async (files, ...flags) => {
  const root = scratchFolder(files)
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.5.0:tree"
  const mvn = spawnSync("mvn", ["--offline", "--batch-mode", "--fail-never", goal, "-DoutputFile=tree.txt", ...flags], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  })
  expect(existsSync(join(root, "tree.txt")), mvn.error?.message ?? mvn.stdout.slice(-3000)).toBe(true)
  const { graphs, unchecked } = await Effect.runPromise(readProjects([root], { exclude: [] }))
  return graphs.map((graph) => {
    const [tree, reach] = [join(dirname(graph.file), "tree.txt"), reachOf(graph)]
    const ours = graph.components.flatMap(({ kind, name, version, location }, index) =>
      kind === "project" || (kind === "other" && location.line === null && reach[index].via.length === 0)
        ? []
        : [row(name, version, reach[index].direct, reach[index].dev)],
    )
    return {
      module: basename(dirname(graph.file)),
      ours: ours.sort(),
      theirs: existsSync(tree) ? mavensRows(readFileSync(tree, "utf8")).sort() : undefined,
      gaps: unchecked.filter(({ file, gap }) => file === graph.file && gap && gap !== "inactive_profile"),
    }
  })
}

const asModules = (projects) => ({
  "pom.xml": pom("all:1", { packaging: "pom", modules: Object.keys(projects) }),
  ...Object.fromEntries(Object.entries(projects).map(([name, parts]) => [`${name}/pom.xml`, pom(`${name}:1`, parts)])),
})

const differences = (modules) =>
  modules.flatMap(({ module, ours, theirs }) => [
    ...ours.filter((each) => !theirs.includes(each)).map((each) => `${module} + ${each}`),
    ...theirs.filter((each) => !ours.includes(each)).map((each) => `${module} - ${each}`),
  ])

it("agrees with mvn on generated repositories that are full of conflicts", async () => {
  const modules = await compare(
    asModules(Object.fromEntries(worlds.map(({ project }, index) => [`w${index}`, project]))),
    "-Dverbose",
  )
  const built = modules.filter(({ theirs }) => theirs !== undefined)
  expect(differences(built)).toEqual([])
  expect(built.flatMap(({ gaps }) => gaps)).toEqual([])
  expect(built.length).toBeGreaterThan(worlds.length * 0.8)
  // Maven refuses ranges that contradict each other.
  expect(modules.filter(({ theirs, gaps }) => theirs === undefined && gaps.length === 0)).toEqual([])
})

it("agrees with mvn on projects of Debian's libraries", async () => {
  const libraries = readdirSync(debian, { recursive: true })
    .filter((path) => path.endsWith(".jar"))
    .sort()
    .map((path) => path.split("/").slice(0, -1))
    .map((parts) => `${parts.slice(0, -2).join(".")}:${parts.at(-2)}:${parts.at(-1)}`)
  const scopes = fc.constantFrom("compile", "compile", "runtime", "provided", "test", "test")
  const picks = fc.uniqueArray(fc.tuple(fc.constantFrom(...libraries), scopes), {
    minLength: 6,
    selector: ([id]) => id.replace(/:[^:]*$/, ""),
  })
  const projects = fc
    .sample(picks, 30)
    .map((picked, index) => [`d${index}`, { dependencies: picked.map(([id, scope]) => dependency(id, { scope })) }])
  const modules = await compare(asModules(Object.fromEntries(projects)))
  const built = modules.filter(({ theirs }) => theirs !== undefined)
  expect(differences(built)).toEqual([])
  expect(built.flatMap(({ theirs }) => theirs).length).toBeGreaterThan(1000)
})

it("agrees with mvn on a build with a parent, a BOM and modules of its own", async () => {
  const parent = `top:${property("revision")}`
  const sibling = (name, parts) => dependency(`${name}:${property("project.version")}`, parts)
  const modules = await compare({
    ".mvn/maven.config": "-Drevision=5 -Dio=2.x -Pextra",
    "pom.xml": pom(parent, {
      packaging: "pom",
      modules: ["bom", "core", "app", "tests"],
      properties: { io: "1.0" },
      dependencies: [dependency("junit:junit:4.x", { scope: "test" })],
    }),
    "bom/pom.xml": pom("bom", { parent, packaging: "pom", managed: [`commons-io:commons-io:${property("io")}`] }),
    "core/pom.xml": pom("core", {
      parent,
      managed: [bomImport("bom:5")],
      dependencies: ["commons-io:commons-io:", "org.apache.maven:maven-core:3.x"],
    }),
    "app/pom.xml": pom("app", {
      parent,
      dependencies: [sibling("core", { exclusions: ["org.apache.maven.resolver:*:"] })],
      profiles: [{ id: "extra", dependencies: ["org.apache.maven.doxia:doxia-core:1.x"] }],
    }),
    "tests/pom.xml": pom("tests", { parent, dependencies: [sibling("app", { scope: "test" })] }),
  })
  // A scan says once, for all modules, whether any declares a release, and whether any ships it.
  const overall = (rows) => {
    const releases = Arrays.groupBy(
      rows.filter((each) => !each.startsWith("g:")),
      (each) => each.split(" ", 2).join(" "),
    )
    return Object.entries(releases)
      .map(([release, all]) => [
        release,
        all.some((each) => each.includes(" direct")),
        all.every((each) => each.endsWith(" dev")),
      ])
      .sort()
  }
  const theirs = overall(modules.flatMap(({ theirs }) => theirs))
  expect(overall(modules.flatMap(({ ours }) => ours))).toEqual(theirs)
  expect(theirs.length).toBeGreaterThan(30)
})

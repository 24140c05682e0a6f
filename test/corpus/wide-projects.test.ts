import { readdirSync, readFileSync } from "node:fs"
import { beforeAll, expect, it } from "vitest"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { differencesFrom, expectedOfProject, expectedPackages, withWholeFeeds } from "../support/wide.ts"

/** Where the expected answer says otherwise, and why Glacis is right. "-" is that answer's alone, "+" is Glacis's. */
const projects = {
  eshoponweb: { gaps: ["unread_dependencies"] },
  "eshop-legacy-mvc": {
    why: "the project file has seven package references of its own, beside packages.config",
    only: /^\+ (autofac|Microsoft\.AspNet\.WebApi|System\.Net\.Http)\S+$/i,
    count: 7,
    gaps: ["unread_dependencies"],
  },
  "ctt-webapi": {
    why: "the project itself is no package, and the four-part versions are those of the framework's assemblies",
    only: /^- (WebApi@1\.0\.0|\S+@\d+(\.\d+){3})$/,
    count: 274,
  },
  pdm: {},
  spectree: {},
  localsend: {
    why: "four parts of the SDK and three git forks are no releases; all are listed",
    only: /^- (flutter\w*@0\.0\.0|(sky_engine|msix|share_handler_platform_interface|tray_manager)@\S+)$/,
    count: 7,
    gaps: ["not_from_registry"],
  },
  hexpm: {},
  "swiftpackageindex-v1": { gaps: ["no_exact_version"] },
  "swiftpackageindex-v2": { gaps: ["no_exact_version"] },
  "jsr-frontend": {
    why: "JSR's packages are listed too, as without a feed",
    only: /^\+ @(deno|denosaurs|fresh|luca|std)\/\S+$/,
    count: 22,
    gaps: ["no_feed", "not_from_registry"],
  },
}

let environment

beforeAll(async () => {
  environment = await withWholeFeeds("NuGet", "Pub", "Hex", "SwiftURL", "RubyGems", "Packagist")
})

const scan = async (cwd) => (await glacis(["scan", ".", "--format", "json"], environment, { cwd })).json()

it.each(Object.entries(projects))("%s has its expected findings, each at its own line", async (project, expected) => {
  const { why, only, count = 0, gaps = [] } = expected
  const folder = corpus("wide/projects", project)
  const report = await scan(folder)
  const found = differencesFrom(expectedOfProject(project), report.results)
  expect(found.filter((difference) => !only?.test(difference))).toEqual([])
  expect(found, why).toHaveLength(count)
  expect([...new Set(report.gaps.map(({ code }) => code))].sort()).toEqual(gaps)

  const plain = (text) => text.toLowerCase().replace(/[-_.]+/g, "-")
  for (const { package: name, locations } of report.results) {
    expect(locations.length).toBeGreaterThan(0)
    for (const { file, line } of locations)
      expect(plain(readFileSync(`${folder}/${file}`, "utf8").split("\n")[line - 1])).toContain(plain(name))
  }
})

it.each([
  // The corpus also has a later copy of this record, which withdraws it.
  ["railsgoat", ["- jquery-rails@4.3.5 GHSA-257q-pv89-v3xv"]],
  ["bookstack", []],
  ["bitwarden-server", []],
])("%s has its findings on the whole feed", async (project, differences) => {
  const { results } = await scan(corpus("lockfiles", project))
  expect(differencesFrom(expectedPackages(corpus("wide/lockfile-findings", `${project}.json`)), results)).toEqual(
    differences,
  )
})

it("leaves no project of the corpus out", () => {
  const ofTheJvm = ["jspwiki", "libsignal", "petclinic-2016", "petclinic-microservices"]
  expect([...Object.keys(projects), ...ofTheJvm].sort()).toEqual(readdirSync(corpus("wide/projects")).sort())
})

import { expect, it } from "vitest"
import { json, lines } from "../../../../../test/support/lockfiles.ts"
import { placementsIn, surveyOf } from "../../../../../test/support/placements.ts"

const pyproject = lines("[project]", 'dependencies = ["a>=1"]', "[dependency-groups]", 'test = ["t"]')
const locked = (table, name, ...rest) => [`[[${table}]]`, `name = "${name}"`, 'version = "1.0"', ...rest]

it("follows pdm.lock's edges from the groups of pyproject.toml", () => {
  const packages = [
    locked("package", "a", 'dependencies = ["B_b>=1"]'),
    locked("package", "b-b"),
    locked("package", "t"),
  ]
  const lock = lines("[metadata]", 'lock_version = "4.2"', ...packages.flat())
  expect(placementsIn({ "pyproject.toml": pyproject, "pdm.lock": lock })).toEqual([
    "a@1.0 direct=true dev=false via=a@1.0 at pdm.lock:4 pyproject.toml:2",
    "b-b@1.0 direct=false dev=false via=a@1.0 at pdm.lock:8",
    "t@1.0 direct=true dev=true via=t@1.0 at pdm.lock:11 pyproject.toml:4",
  ])
})

it.each([
  ["'test' in dependency_groups", true],
  ["'test' in dependency_groups and os_name == 'nt'", true],
  ["'test' in dependency_groups or os_name == 'nt'", null],
  ["'test' in dependency_groups or 'default' in dependency_groups", false],
  ["'test' not in dependency_groups", null],
  ["os_name == 'nt'", null],
])("in pylock.toml, which has no edges, the marker %s makes dev %s", (marker, dev) => {
  const lock = lines(
    'lock-version = "1.0"',
    ...locked("packages", "a"),
    ...locked("packages", "t", `marker = "${marker}"`),
  )
  expect(placementsIn({ "pyproject.toml": pyproject, "pylock.toml": lock })[1]).toContain(`direct=true dev=${dev} `)
})

it("does not believe pubspec.lock's `direct dev`, which production may need too", () => {
  const entry = (name, kind) => `  ${name}: {dependency: ${kind}, description: ${name}, source: hosted, version: 1.0.0}`
  const texts = {
    "pubspec.yaml": lines("dependencies:", "  a: ^1.0.0", "dev_dependencies:", "  t: any"),
    "pubspec.lock": lines(
      "packages:",
      entry("a", "direct main"),
      entry("b", "transitive"),
      entry("t", "direct dev"),
      "sdks: {}",
    ),
  }
  expect(placementsIn(texts)).toEqual([
    "a@1.0.0 direct=true dev=false via=a@1.0.0 at pubspec.lock:2 pubspec.yaml:2",
    "b@1.0.0 direct=false dev=null via= at pubspec.lock:3",
    "t@1.0.0 direct=true dev=null via=t@1.0.0 at pubspec.lock:4 pubspec.yaml:4",
  ])
})

it("follows mix.lock's edges, but for optional ones, from the apps of an umbrella", () => {
  const entry = (name, needs = "") => `  "${name}": {:hex, :${name}, "1.0.0", "00", [:mix], [${needs}], "hexpm"},`
  const needs = '{:b, "~> 1.0", [optional: false]}, {:t, "~> 1.0", [optional: true]}'
  const texts = {
    "mix.exs": lines('apps_path: "apps",', 'deps: [{:t, "~> 1.0", only: [:dev, :test]}]'),
    "apps/web/mix.exs": lines('deps: [{:a, "~> 1.0", only: [:test, :prod]}]'),
    "mix.lock": lines("%{", entry("a", needs), entry("b"), entry("t"), "}"),
  }
  expect(placementsIn(texts)).toEqual([
    "a@1.0.0 direct=true dev=false via=a@1.0.0 at mix.lock:2 apps/web/mix.exs:1",
    "b@1.0.0 direct=false dev=false via=a@1.0.0 at mix.lock:3",
    "t@1.0.0 direct=true dev=true via=t@1.0.0 at mix.lock:4 mix.exs:2",
  ])
})

it("follows deno.lock's edges by name, by key and through an alias", () => {
  const texts = {
    "deno.json": json({ imports: { a: "npm:a@^1.0.0" } }),
    "package.json": json({ devDependencies: { b_b: "^2.0.0" } }),
    "deno.lock": json({
      version: "5",
      specifiers: { "npm:a@1": "1.0.0_e@1.0.0", "npm:b_b@2": "2.0.0" },
      npm: {
        "a@1.0.0_e@1.0.0": { dependencies: ["b_b@1.0.0", "nick@npm:c@1.0.0"], optionalDependencies: ["e"] },
        ...Object.fromEntries(["b_b@1.0.0", "b_b@2.0.0", "c@1.0.0", "e@1.0.0"].map((key) => [key, {}])),
      },
      workspace: { dependencies: ["npm:a@1"], packageJson: { dependencies: ["npm:b_b@2"] } },
    }),
  }
  expect(placementsIn(texts)).toEqual([
    "a@1.0.0 direct=true dev=null via=a@1.0.0 at deno.lock:8 deno.json:3",
    "b_b@1.0.0 direct=false dev=null via=a@1.0.0 at deno.lock:17",
    "b_b@2.0.0 direct=true dev=true via=b_b@2.0.0 at deno.lock:18 package.json:3",
    "c@1.0.0 direct=false dev=null via=a@1.0.0 at deno.lock:19",
    "e@1.0.0 direct=false dev=null via=a@1.0.0 at deno.lock:20",
  ])
})

it.each([
  ['{:web, "~> 1.0"}', true],
  ['{:web, github: "acme/web", only: :test}', true],
  ['{:web, github: "acme/web"}', null],
  ['{:web, path: "../web"}', null],
  ["{:json, @version}", null],
  ['{:json, "~> #{@version}"}', null],
])("beside %s in mix.exs, what a tool for development brings has dev %s", (declared, dev) => {
  const texts = {
    "mix.exs": `deps: [{:tool, "~> 1.0", only: :dev}, ${declared}]`,
    "mix.lock": lines(
      '%{"json": {:hex, :json, "1.0.0", "00", [:mix], [], "hexpm"},',
      '"tool": {:hex, :tool, "1.0.0", "00", [:mix], [{:json, "~> 1.0", []}], "hexpm"}}',
    ),
  }
  expect(placementsIn(texts)[0]).toMatch(new RegExp(`^json@1.0.0 .* dev=${dev} `))
})

it.each([
  ["docs", true],
  ["type-checks", true],
  ["integration-testing", true],
  ["test-postgres", true],
  ["health-checks", null],
  ["google_docs", null],
  ["ab-testing", null],
  ["tools", null],
])("takes the group %s for dev %s", (group, dev) => {
  const lock = lines("[metadata]", 'lock_version = "4.5"', ...locked("package", "a", `groups = ["${group}"]`))
  expect(placementsIn({ "pdm.lock": lock })[0]).toContain(` dev=${dev} `)
})

it.each([
  ["mix.exs", "defp deps, do: [{:plug, @version}]"],
  ["mix.exs", 'defp deps, do: [{:plug, "~> #{@version}"}]'],
  ["Package.swift", 'dependencies: [.package(url: vapor, from: "4.0.0")]'],
  ["deno.json", '{"importMap": "./import_map.json"}'],
  ["deno.json", '{"imports": {"lodash": "https://esm.sh/lodash@4.17.4"}}'],
])("does not pass an unlocked %s with %s", (file, text) => {
  expect(surveyOf({ [file]: text }).unchecked).toMatchObject([{ file, gap: "unread_dependencies" }])
})

it("doubts the scope of a tool's dependency when Deno code imports a package by its specifier alone", () => {
  const texts = {
    "package.json": json({ devDependencies: { tool: "1" } }),
    "deno.lock": json({
      version: "5",
      specifiers: { "npm:tool@1": "1.0.0", "npm:qs@*": "1.0.0" },
      npm: { "qs@1.0.0": {}, "tool@1.0.0": { dependencies: ["qs"] } },
      workspace: { packageJson: { dependencies: ["npm:tool@1"] } },
    }),
  }
  expect(placementsIn(texts)[0]).toMatch(/^qs@1.0.0 .* dev=null /)
})

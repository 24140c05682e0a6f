import { spansIn } from "@glacis/adapters-formats/inventory/fix/declarations"
import { withoutPnpmEntries, withoutYarnEntries } from "@glacis/adapters-formats/inventory/fix/lock-entries"
import { withJsonMember } from "@glacis/adapters-formats/inventory/fix/package-json"
import { withPnpmOverride } from "@glacis/adapters-formats/inventory/fix/pnpm-workspace"
import { withManagedVersion, withPomVersion } from "@glacis/adapters-formats/inventory/fix/pom-edits"
import { oldestPython, withUvOverride } from "@glacis/adapters-formats/inventory/fix/python-manifests"
import { rangeSyntaxes } from "@glacis/adapters-formats/inventory/fix/ranges"
import { readCrateIndex } from "@glacis/adapters-upstream/inventory/fix/crates-catalogue"
import { readGoRequirements } from "@glacis/adapters-upstream/inventory/fix/go-catalogue"
import { expect, it } from "vitest"
import { pom } from "../support/maven.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { faultsOf } from "./support/survive.ts"

const fuzzed = (samples, longest = 19_000) => [...mutants(samples, 300), ...swollen(samples, 30, longest)]

const release = { name: "a", version: "1.0.0" }
const manifests = {
  "package.json": '{"dependencies": {"a": "^1.0.0"}, "overrides": {"b": {"a@1": "2"}}, "resolutions": {"**/b/a": "2"}}',
  "pnpm-workspace.yaml": "catalog:\n  a: ^1.0.0 # why\n\noverrides:\n  'b@1>a': '2'\n",
  "pyproject.toml":
    '[project]\nrequires-python = ">=3.9"\ndependencies = ["a[x] (>=1,<2); os_name"]\n[tool.poetry.dependencies]\nb = { version = "^1" }\n',
  "Cargo.toml": '[workspace.dependencies]\na = { package = "b", version = "1" }\n',
  "requirements.txt": "a[x] >= 1, <2 ; os_name # why\nb==1 \\\n --hash=sha256:0\n",
}

it.each(Object.entries(manifests))(
  "each range that is found in a damaged %s is where it is said to be",
  (file, sample) => {
    const faults = faultsOf(fuzzed([sample]), (text) => {
      const misplaced = spansIn(file, text).filter(({ range, start, end }) => text.slice(start, end) !== range)
      expect(misplaced).toEqual([])
    })
    expect(faults).toEqual([])
  },
)

const project = pom("app:1", { properties: { v: "1" }, managed: ["a:1"], dependencies: ["a:1"] })

it.each([
  ["a JSON override", manifests["package.json"], (text) => withJsonMember(text, ["overrides", "b", "c"], "1")],
  ["pnpm's override", manifests["pnpm-workspace.yaml"], (text) => withPnpmOverride(text, "a", "1")],
  ["uv's override", manifests["pyproject.toml"], (text) => withUvOverride(text, `a${oldestPython(text)}`)],
  ["a POM's version", project, (text) => withPomVersion(text, { artifact: "a", from: "1", to: "2" })],
  ["a managed version", project, (text) => withManagedVersion(text, { group: "g", artifact: "b" }, "2")],
  ["Yarn's lockfile", 'a@^1:\n  version "1.0.0"\n', (text) => withoutYarnEntries(text, release)],
  ["pnpm's lockfile", "packages:\n  a@1.0.0(b@1): {}\n", (text) => withoutPnpmEntries(text, release)],
  ["a crate's index", '{"vers":"1.0.0","deps":[{"name":"a","req":"^1"}]}\n', readCrateIndex],
  ["a module's go.mod", "require (\n a.example/b v1.0.0 // indirect\n)\n", readGoRequirements],
])("%s survives any text", (_, sample, read) => {
  expect(faultsOf(fuzzed([sample]), read)).toEqual([])
})

it.each(Object.entries(rangeSyntaxes))("any text is a range that %s can test and raise", (_, { fits, raise }) => {
  const ranges = ["^1.2.0 || 2.x", ">=1.0, <2, !=1.5.*", "~=1!2.0rc1", "[1.0,2.0)", "npm:a@~1.0.0"]
  const faults = faultsOf(fuzzed(ranges, 2000), (range) => {
    expect([fits("1.2.3", range), fits(range, ">=1")].map((answer) => typeof answer)).toEqual(["boolean", "boolean"])
    expect(raise(range, "3.1.4") ?? "3.1.4").toContain("3.1.4")
  })
  expect(faults).toEqual([])
})

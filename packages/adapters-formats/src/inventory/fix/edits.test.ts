import { expect, it } from "vitest"
import { spansIn, withRaisedRanges } from "./declarations.ts"
import { withoutPnpmEntries, withoutYarnEntries } from "./lock-entries.ts"
import { toManifestText } from "./manifest-text.ts"
import { readSelector, withJsonMember } from "./package-json.ts"
import { withPnpmOverride } from "./pnpm-workspace.ts"
import { withManagedVersion, withPomVersion } from "./pom-edits.ts"
import { oldestPython, withUvOverride } from "./python-manifests.ts"
import { rangeSyntaxes } from "./ranges.ts"

it.each([
  ["npm", "~1.2.0", "~2.3.4"],
  ["npm", "1.x", "^2.3.4"],
  ["npm", ">=1.0.0 <2", "^2.3.4"],
  ["npm", "npm:@s/a@1.2.0", "npm:@s/a@2.3.4"],
  ["crates.io", "1.2", "2.3.4"],
  ["crates.io", "= 1.2.0", "=2.3.4"],
  ["PyPI", ">=1.0, <2, !=1.5", ">=2.3.4, <3, !=1.5"],
  ["PyPI", "<1.9", ">=2.3.4,<2.4"],
  ["PyPI", "~=1.2", ">=2.3.4,<3"],
  ["PyPI", "~=1.2.0", "~=2.3.4"],
  ["PyPI", "==1.2.*", ">=2.3.4,<2.4"],
  ["PyPI", "^1.2", "^2.3.4"],
  ["PyPI", "1.2.0", "2.3.4"],
])("%s raises %s to %s", (ecosystem, range, raised) => {
  const { fits, raise } = rangeSyntaxes[ecosystem]
  expect([fits("1.2.0", range), fits("2.3.4", range), raise(range, "2.3.4")]).toEqual([true, false, raised])
  expect([fits("2.3.4", raised), fits("2.3.3", raised)]).toEqual([true, false])
})

it.each([
  ["package.json", "npm", '{"dependencies":{"b":"npm:a@^OLD"},\r\n "peerDependencies": {"a": "^1.2.0"}}'],
  [
    "pnpm-workspace.yaml",
    "npm",
    "catalogs:\r\n  # ours\r\n\r\n  next:\r\n    'a': ^OLD # why\r\nother:\r\n  a: ^1.2.0\r\n",
  ],
  [
    "pyproject.toml",
    "PyPI",
    `[project]\nkeywords = ["a==1.2.0"]\ndependencies = [ # "a==1.2.0"\n 'A[x] (==OLD); os_name == "nt"',\n]\n`,
  ],
  ["pyproject.toml", "PyPI", '[tool.poetry.group.dev.dependencies]\na = [{ version = "^OLD", python = "^1.2.0" }]\n'],
  ["Cargo.toml", "crates.io", `[package]\nversion = "1.2.0"\n[target.'cfg(unix)'.dependencies.a]\nversion = "OLD"\n`],
  ["requirements.txt", "PyPI", "# a==1.2.0\r\nab==1.2.0\r\na==OLD\t# why\r\n"],
])("an edit of %s changes the range alone", (file, ecosystem, template) => {
  const text = template.replace("OLD", "1.2.0")
  const edges = spansIn(file, text).filter(({ name }) => name === "a")
  const change = { file, name: "a", to: "2.3.4", kind: "upgrade", edges }
  expect(withRaisedRanges(text, change, rangeSyntaxes[ecosystem])).toBe(template.replace("OLD", "2.3.4"))
})

it.each([
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16, high byte first", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
])("a file in %s stays so", (_, saved) => {
  const { text, encode } = toManifestText(saved("a==1 # café"))
  expect(encode(text.replace(/^a==1/, "a==2"))).toEqual(saved("a==2 # café"))
})

it.each([
  ["@s/a@<2", { name: "@s/a", isSelective: true }],
  ["a@>1", { name: "a", isSelective: true }],
  ["b@1>a", { name: "a", parent: "b", isSelective: false }],
  ["**/@s/b/**/a", { name: "a", parent: "@s/b", isSelective: false }],
])("reads the selector %s", (selector, read) => expect(readSelector(selector)).toEqual(read))

it("adds an override beside those that a file has", () => {
  expect(withJsonMember('{"overrides":{"b":"1"}}', ["overrides", "b", "a@1"], "^2")).toBe(
    '{"overrides":{"b":{".":"1","a@1":"^2"}}}',
  )
  expect(withPnpmOverride("overrides:\n    b: 1\n\n# next\nx: 1", "c@1>a", "^2")).toBe(
    "overrides:\n    b: 1\n    'c@1>a': ^2\n\n# next\nx: 1",
  )
  expect(withUvOverride('[tool.uv]\noverride-dependencies = [\n  "b",\n]', "a>=2")).toBe(
    '[tool.uv]\noverride-dependencies = [\n  "a>=2",\n  "b",\n]',
  )
})

it("takes one release out of a lockfile", () => {
  const release = { name: "@s/a", version: "1.0.0" }
  const yarn = [
    '# yarn\n\n"@s/a@^2":\n  version "2.0.0"\n\n',
    '"@s/a@^1", "@s/a@~1.0":\n  version "1.0.0"\n\n',
    'b@1:\n  version "1.0.0"\n',
  ]
  expect(withoutYarnEntries(yarn.join(""), release)).toBe(yarn[0] + yarn[2])
  const pnpm = [
    "snapshots:\n\n",
    "  '@s/a@1.0.0(b@1.0.0)':\n    dependencies:\n      b: 1.0.0\n\n",
    "  '@s/a@1.0.0-rc': {}\n",
  ]
  expect(withoutPnpmEntries(pnpm.join(""), release)).toBe(pnpm[0] + pnpm[2])
})

it("finds the oldest Python", () => {
  expect(
    ["<4,>=3.9", "~=3.10.2", "<4"].map((range) => oldestPython(`[project]\nrequires-python = "${range}"`)),
  ).toEqual(["3.9", "3.10.2", undefined])
})

it("edits a POM outside its comments, in its own indentation", () => {
  const entry = (name, version) =>
    `<dependency><version>${version}</version><artifactId>${name}</artifactId></dependency>`
  const pom = (version, managed = "") =>
    `<project>\r\n\t<artifactId>app</artifactId>${managed}\r\n\t<dependencies><!-- ${entry("a", 1)} -->${entry("b", 1)}${entry("a", version)}</dependencies>\r\n</project>`
  expect(withPomVersion(pom(1), { artifact: "a", from: "1", to: "2" })).toBe(pom(2))
  const lines = [
    "1<dependencyManagement>",
    "2<dependencies>",
    "3<dependency>",
    "4<groupId>g</groupId>",
    "4<artifactId>c</artifactId>",
    "4<version>2</version>",
    "3</dependency>",
    "2</dependencies>",
    "1</dependencyManagement>",
  ]
  const managed = lines.map((line) => `\r\n${"\t".repeat(Number(line[0]))}${line.slice(1)}`).join("")
  expect(withManagedVersion(pom(1), { group: "g", artifact: "c", type: "jar", classifier: "" }, "2")).toBe(
    pom(1, managed),
  )
})

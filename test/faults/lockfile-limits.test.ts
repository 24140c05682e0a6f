import { readLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { readers } from "@glacis/adapters-formats/inventory/readers"
import { expect, it } from "vitest"
import { aSecond, processorSeconds } from "./support/a-second.ts"

const toml = (line) => ["", `[[package]]\nname = "a#"\nversion = "1.0.0"\n${line}\n\n`, ""]

const [library, lastLibrary] = ['"a#/1.0":{"type":"package"},\n', '"b/1.0":{"type":"package"}}}']

/** For each format, `[path, start, an entry with # for its number, end]`. */
const formats = [
  ["package-lock.json", '{"lockfileVersion":3,"packages":{', '"node_modules/a#":{"version":"1.0.0"},\n', '"":{}}}'],
  ["bun.lock", '{"lockfileVersion":1,"workspaces":{},"packages":{', '"a#":["a#@1.0.0"],\n', "}}"],
  ["Pipfile.lock", '{"_meta":{},"default":{', '"a#":{"version":"==1.0"},\n', '"b":{}}}'],
  ["composer.lock", '{"content-hash":"","packages":[', '{"name":"a/b#","version":"1.0"},\n', '{"name":"c"}]}'],
  ["packages.lock.json", '{"version":1,"dependencies":{"net8.0":{', '"a#":{"resolved":"1.0"},\n', '"b":{}}}}'],
  ["bom.json", '{"bomFormat":"CycloneDX","components":[', '{"purl":"pkg:npm/a#@1.0.0"},\n', "{}]}"],
  ["spdx.json", '{"spdxVersion":"SPDX-2.3","packages":[', '{"name":"a#","versionInfo":"1"},\n', "{}]}"],
  [
    "bom.xml",
    '<bom xmlns="http://cyclonedx.org/schema/bom/1.6"><components>',
    "<component><purl>pkg:npm/a#@1.0.0</purl></component>",
    "</components></bom>",
  ],
  ["app.spdx", "SPDXVersion: SPDX-2.3\n", "PackageName: a#\nPackageVersion: 1\n", ""],
  ["pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n", "  a#@1.0.0:\n    resolution: {integrity: x}\n", ""],
  ["yarn.lock", "# yarn lockfile v1\n", 'a#@1:\n  version "1.0.0"\n\n', ""],
  ["yarn.lock", "__metadata:\n  version: 8\n", '"a#@npm:1":\n  version: 1.0.0\n  resolution: "a#@npm:1.0.0"\n', ""],
  ["Cargo.lock", ...toml('source = "registry+https://crates.example"')],
  ["uv.lock", ...toml('source = { registry = "https://pypi.example" }')],
  ["poetry.lock", ...toml('python-versions = "*"')],
  ["pdm.lock", '[metadata]\nlock_version = "4.5.0"\n', toml("")[1], ""],
  ["pylock.toml", 'lock-version = "1.0"\ncreated-by = "uv"\n', '[[packages]]\nname = "a#"\nversion = "1.0"\n', ""],
  ["project.assets.json", '{"projectFileDependencyGroups":{},"targets":{},"libraries":{', library, lastLibrary],
  ["App.deps.json", '{"runtimeTarget":{},"targets":{},"libraries":{', library, lastLibrary],
  ["packages.config", "<packages>\n", '<package id="a#" version="1.0" />\n', "</packages>"],
  ["deno.lock", '{"version":"5","specifiers":{},"npm":{', '"a#@1.0.0":{},\n', '"b@1.0.0":{}}}'],
  ["pubspec.lock", "packages:\n", "  a#:\n    source: hosted\n    version: 1.0.0\n", "sdks: {}\n"],
  ["mix.lock", "%{\n", '"a#": {:hex, :a#, "1.0.0"},\n', "}"],
  ["Package.resolved", '{"pins":[', '{"location":"git.example/a#","state":{"version":"1.0.0"}},\n', '{"state":{}}]}'],
  ["Gemfile.lock", "GEM\n  specs:\n", "    a# (1.0.0)\n", ""],
  ["go.mod", "module a\ngo 1.21\nrequire (\n", "\ta.example/b# v1.0.0\n", ")\n"],
  ["gradle.lockfile", "", "a:b#:1.0=runtime\n", "empty=\n"],
  ["requirements.txt", "", "a#==1.0\n", ""],
]

const fileOf = ([, start, entry, end], count) =>
  Buffer.from(start + Array.from({ length: count }, (_, index) => entry.replaceAll("#", index)).join("") + end)

it("has a file for each reader, which is read while it is within the limit", () => {
  const read = formats.map((format) => readLockfile(format[0], fileOf(format, 99), undefined, 100).success?.format)
  expect(new Set(read)).toEqual(new Set(readers.map(({ format }) => format)))
})

it.each(formats)("refuses 30 MiB of entries in a %s, by its name or its content", (...format) => {
  const bytes = fileOf(format, (30 * 2 ** 20) / (format[2].length + 10))
  for (const path of [format[0], "unnamed"]) {
    const { result, seconds } = processorSeconds(() => readLockfile(path, bytes))
    expect(result.failure.detail).toBe(`${path} has more than the limit of 100,000 entries`)
    expect(seconds).toBeLessThan(aSecond())
  }
})

it("reads an SPDX document that has more files than it may have packages", () => {
  const files = Array(100_001).fill({})
  const document = { spdxVersion: "SPDX-2.3", packages: [{ name: "a", hasFiles: files }], files, relationships: files }
  expect(readLockfile("spdx.json", Buffer.from(JSON.stringify(document))).success.entries).toHaveLength(1)
})

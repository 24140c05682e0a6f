import { readdirSync } from "node:fs"
import { Result } from "effect"
import { describe, expect, it } from "vitest"
import { json, lines, samples } from "../../../../test/support/lockfiles.ts"
import { readLockfile } from "./read-lockfile.ts"
import { readers } from "./readers.ts"

const describeEntry = (entry) =>
  entry.kind === "package" ? `${entry.name} ${entry.version}` : `${entry.kind} ${entry.name ?? entry.path}`
const read = (path, content) => Result.getOrThrow(readLockfile(path, Buffer.from(content))).entries.map(describeEntry)
const refusal = (path, content) => readLockfile(path, Buffer.from(content)).failure?.detail

describe.each(samples)("%s", (path, text, expected) => {
  it("gives every entry", () => expect(read(path, text)).toEqual(expected))

  it("is not refused for entries that it does not have", () => {
    expect(readLockfile(path, Buffer.from(text), undefined, expected.length + 4).failure).toBeUndefined()
  })

  it("is recognised by its content", () => expect(read("out.json", text)).toEqual(expected))

  it("reads the same with a BOM, with trailing spaces, with CRLF and as UTF-16", () => {
    const saved = `\ufeff${text.replaceAll("\n", " \r\n")}`
    for (const bytes of [Buffer.from(saved), Buffer.from(saved, "utf16le"), Buffer.from(saved, "utf16le").swap16()]) {
      expect(read(path, bytes)).toEqual(expected)
    }
  })

  it("refuses other content under its name", () => expect(refusal(path, "<html>Sign in</html>\n")).toMatch(/^[^\n]+$/))
})

it.each([
  ["package-lock.json", '{"lockfileVersion": 3, "packa', "cut short"],
  ["package-lock.json", "{}", "is no package-lock.json"],
  ["bom.json", "", "is empty"],
  [
    "yarn.lock",
    lines("a@1:", '  version "1.0.0"', "  dependencies:", '    b "1"', '    c "1"', '    d "1"'),
    "cut short",
  ],
  ["yarn.lock", lines("<<<<<<< ours", "=======", ">>>>>>> theirs"), "merge conflict"],
  ["go.mod", lines("module a", "require (", "example.com/a v1.0.0"), "never closed"],
  ["gradle.lockfile", lines("# This is a Gradle generated file", "a:b:1=x"), "cut short"],
  ["requirements.txt", "a==1 \\\n", "nothing follows"],
  ["requirements.txt", "a".repeat(30_000), "has a line of more than"],
  ["package.json", json({ name: "app", version: "1.0.0", dependencies: { a: "^1" } }), "not a lockfile"],
  ["notes.txt", lines("Remember", "to water the plants"), "not a lockfile"],
  ["photo.png", Buffer.from([137, 80, 0, 0]), "not text"],
])("refuses a bad %s with its cause", (path, content, cause) => {
  expect(refusal(path, content)).toContain(cause)
})

it("refuses a file past the size limit", () => {
  expect(readLockfile("bom.json", new Uint8Array(64 * 2 ** 20 + 1)).failure.detail).toContain("64 MiB")
})

it("keeps a token in a git URL out of the reason", () => {
  const { entries } = Result.getOrThrow(
    readLockfile("requirements.txt", Buffer.from("a @ git+https://token@git.example/a")),
  )
  expect(entries[0].reason).toBe("comes from git+https://git.example/a, not from a registry")
})

it("lists every reader module", async () => {
  const modules = readdirSync(import.meta.dirname, { recursive: true }).filter((name) => name.endsWith(".reader.ts"))
  const exported = await Promise.all(
    modules.map(async (name) => Object.values(await import(`./${name.slice(0, -3)}.ts`))),
  )
  expect(new Set(readers)).toEqual(new Set(exported.flat()))
})

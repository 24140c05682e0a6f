import { requestsOf } from "@glacis/domain/inventory/scan"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { projects } from "../../../../test/support/projects.ts"
import { survey } from "./survey.ts"

const read = (texts) => {
  const files = Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }))
  const openIncluded = (path) => Effect.succeed(files.find((file) => file.path === path)?.bytes)
  const { inventory } = Effect.runSync(survey({ files: files.filter(({ path }) => path !== "go.sum"), openIncluded }))
  expect(inventory.broken).toEqual([])
  return inventory
}

const word = (value, yes, no) => (value === null ? "?" : value ? yes : no)

const placementsIn = (texts) =>
  requestsOf(read(texts)).map(({ name, direct, dev, via, locations }) =>
    [
      name,
      word(direct, "direct", "indirect"),
      word(dev, "dev", "prod"),
      `[${via}]`,
      ...locations.map(({ file, line }) => (file === Object.keys(texts)[0] ? line : `${file}:${line}`)),
    ].join(" "),
  )

it.each(projects)("%s", (_, texts, expected) => {
  expect(placementsIn(texts)).toEqual(expected)
  const savedOnWindows = Object.entries(texts).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", " \r\n")}`])
  expect(placementsIn(Object.fromEntries(savedOnWindows))).toEqual(expected)
})

const filesOf = (title) => projects.find(([each]) => each === title)[1]

it("keeps the root, the ranges, the hashes and the licences of a lockfile", () => {
  expect(read(filesOf("npm, with a stale development mark")).graphs[0].components).toMatchObject([
    {
      kind: "project",
      name: "app",
      version: "2.0.0",
      manifest: "package.json",
      dependencies: [{ to: 1, range: "^1" }],
    },
    { kind: "package", name: "a", digests: ["sha512-AA=="], licenses: ["MIT"] },
  ])
})

it.each(["CycloneDX XML", "SPDX tag-value"])("keeps the root, qualifiers, hashes and licences of %s", (title) => {
  expect(read(filesOf(title)).graphs[0].components.slice(0, 2)).toMatchObject([
    { kind: "project", name: "app", version: "2.0" },
    { name: "a", qualifiers: { vcs_url: "https://git.example/a" }, digests: ["sha256:ab"], licenses: ["MIT"] },
  ])
})

it("reads a lockfile whose manifest is broken", () => {
  const { "package-lock.json": lock } = filesOf("npm 6")
  for (const manifest of ["{", "\0"]) {
    expect(placementsIn({ "package-lock.json": lock, "package.json": manifest })).toContain("a ? prod [] 2")
  }
})

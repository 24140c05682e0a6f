import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, join, relative } from "node:path"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { corpus } from "../support/corpus.ts"
import { scratchFolder } from "../support/database.ts"

const filesIn = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))

const gapsIn = async (root) => {
  const { unchecked, broken } = await Effect.runPromise(readProjects([root], { exclude: [] }))
  expect(broken).toEqual([])
  return unchecked
    .filter(({ gap }) => gap === "unread_dependencies")
    .map(({ file, reason }) => ({ file: relative(root, file), reason }))
}

const repositoryOf = (project) => {
  const root = scratchFolder({})
  for (const part of [corpus("lockfiles", project), corpus("wide", "manifests", project)].filter(existsSync))
    cpSync(part, root, { recursive: true })
  if (project === "warehouse") cpSync(join(root, "main.txt"), join(root, "requirements", "main.txt"))
  return root
}

it.each(readdirSync(corpus("lockfiles")))("%s has no dependencies that were not read", async (project) => {
  expect(await gapsIn(repositoryOf(project))).toEqual([])
})

const withManifests = readdirSync(corpus("wide", "manifests"))

it.each(withManifests)("%s has a gap once its lockfile is gone", async (project) => {
  const root = repositoryOf(project)
  for (const name of readdirSync(corpus("lockfiles", project))) rmSync(join(root, name))
  const files = (await gapsIn(root)).map(({ file }) => file)
  expect(files).toContain(filesIn(root).find((file) => /^(package\.json|\w+\.toml)$/.test(file)))
})

it.each(withManifests.filter((project) => existsSync(corpus("wide", "manifests", project, "package.json"))))(
  "%s has a gap for each package.json that gains a dependency",
  async (project) => {
    const root = repositoryOf(project)
    const manifests = filesIn(root).filter((file) => basename(file) === "package.json")
    for (const path of manifests.map((file) => join(root, file))) {
      const manifest = JSON.parse(readFileSync(path, "utf8"))
      writeFileSync(
        path,
        JSON.stringify({ ...manifest, dependencies: { ...manifest.dependencies, "not-locked": "1" } }),
      )
    }
    expect(await gapsIn(root)).toEqual(
      manifests.sort().map((file) => ({ file, reason: expect.stringMatching(/does not hold: not-locked$/) })),
    )
  },
)

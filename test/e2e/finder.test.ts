import { execFileSync } from "node:child_process"
import { symlinkSync, writeFileSync } from "node:fs"
import { join, relative, resolve } from "node:path"
import { readProjects, search } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { scratchFolder } from "../support/database.ts"
import { json, lines } from "../support/lockfiles.ts"

const pins = (name) => `${name}==1.0\n`
const unlocked = json({ dependencies: { a: "^1" } })

const read = async (root, { paths = ["."], exclude = [] } = {}) => {
  const targets = paths.map((path) => join(root, path))
  const inventory = await Effect.runPromise(readProjects(targets, { exclude }))
  const filesWith = (hasGap) =>
    inventory.unchecked.flatMap(({ gap, file }) => (Boolean(gap) === hasGap ? [relative(root, resolve(file))] : []))
  const names = inventory.packages.map(({ name }) => name).sort()
  return { ...inventory, names, gaps: filesWith(true), listed: filesWith(false) }
}

it("leaves out what installers put in, but not a project that is called vendor", async () => {
  const root = scratchFolder({
    "services/vendor/requirements.txt": pins("own"),
    "services/vendor/web/package.json": unlocked,
    "node_modules/a/package.json": unlocked,
    "env/lib/site-packages/a/requirements.txt": pins("installed"),
    "go/vendor/modules.txt": "",
    "go/vendor/a/requirements.txt": pins("installed"),
    "php/vendor/composer/installed.json": "{}",
    "php/vendor/a/b/package.json": unlocked,
    "rust/vendor/a/.cargo-checksum.json": "{}",
    "rust/vendor/a/package.json": unlocked,
  })
  expect(await read(root)).toMatchObject({ names: ["own"], gaps: ["services/vendor/web/package.json"], listed: [] })
})

it("follows a link to a project once, and none that leads back or upwards", async () => {
  const top = scratchFolder({
    "repo/real/requirements.txt": pins("inside"),
    "linked/requirements.txt": pins("linked"),
    "neighbour/requirements.txt": pins("neighbour"),
  })
  const links = {
    "repo/alias": "real",
    "repo/app": "../linked",
    "repo/up": "..",
    "linked/loop": ".",
    "repo/no": "gone",
  }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path))
  const { packages } = await read(top, { paths: ["repo"] })
  expect(packages.flatMap(({ files }) => files.map((file) => relative(top, file)))).toEqual([
    "repo/app/requirements.txt",
    "repo/real/requirements.txt",
  ])
})

it("finds no gap in untracked folders that git ignores, and still reads the SBOM that a build left there", async () => {
  const root = scratchFolder({
    ".gitignore": lines("target/", "tmp/", "generated/", "requirements.txt"),
    "requirements.txt": pins("own"),
    "target/bom.json": json({ bomFormat: "CycloneDX", components: [{ purl: "pkg:npm/built@1.0.0" }] }),
    "tmp/clone/package.json": unlocked,
    "tmp/clone/api/requirements.txt": pins("cloned"),
    "generated/package.json": unlocked,
    "new/package.json": unlocked,
  })
  const git = (...args) => execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH }, stdio: "ignore" })
  git("init")
  git("add", "--force", "generated")
  expect(await read(root)).toMatchObject({
    names: ["built", "own"],
    gaps: ["generated/package.json", "new/package.json"],
    listed: ["tmp"],
  })
  for (const path of ["tmp", "tmp/clone"])
    expect(await read(root, { paths: [path] })).toMatchObject({ names: ["cloned"], gaps: ["tmp/clone/package.json"] })
})

it("counts what .glacisignore and --exclude leave out, and scans it when it is named", async () => {
  const root = scratchFolder({
    ".glacisignore": `\ufeff${["# fixtures", "./test/", "*.xml", "!/kept/pom.xml"].join("\r\n")}`,
    "requirements.txt": pins("own"),
    "test/a/requirements.txt": pins("fixture"),
    "test/b/package.json": unlocked,
    "old/pom.xml": "<project><parent/></project>",
    "kept/pom.xml": "<project><parent/></project>",
    "docs/.glacisignore": "/requirements.txt\n",
    "docs/requirements.txt": pins("docs"),
    "tools/requirements.txt": pins("tool"),
  })
  expect(await read(root)).toMatchObject({ names: ["own", "tool"], gaps: ["kept/pom.xml"], excluded: 4 })
  expect(await read(root, { exclude: ["tools", join(root, "kept")] })).toMatchObject({ names: ["own"], excluded: 6 })
  writeFileSync(join(root, ".git"), "")
  expect(await read(root, { paths: ["test"] })).toMatchObject({ names: ["fixture"], excluded: 0 })
  expect(await read(root, { paths: [".", "docs/requirements.txt"] })).toMatchObject({ excluded: 3 })
  await expect(read(root, { exclude: ["*"] })).rejects.toMatchObject({
    detail: expect.stringContaining("7 files left out"),
  })
})

it("heeds a .glacisignore above the folder only within its repository", async () => {
  const files = {
    ".glacisignore": "old/\n",
    "app/old/requirements.txt": pins("old"),
    "app/requirements.txt": pins("own"),
  }
  const namesIn = async (more) => (await read(scratchFolder({ ...files, ...more }), { paths: ["app"] })).names
  expect([await namesIn({}), await namesIn({ ".git/HEAD": "" })]).toEqual([["old", "own"], ["own"]])
})

it("gives each gap the line that leaves out its file and no other", async () => {
  const root = scratchFolder({ "[id] #1*/package.json": unlocked, "i #1x/package.json": unlocked })
  const { unchecked } = await read(root)
  writeFileSync(join(root, ".glacisignore"), unchecked[0].ignoreLine)
  expect(await read(root)).toMatchObject({ gaps: ["i #1x/package.json"], excluded: 1 })
})

it("reads the lockfile of the workspace that a folder or a named manifest belongs to", async () => {
  const root = scratchFolder({
    "package.json": json({ workspaces: ["libs/*"] }),
    "yarn.lock": lines("# yarn lockfile v1", "a@^1:", '  version "1.0.0"'),
    "requirements.txt": pins("unrelated"),
    "libs/one/package.json": json({ dependencies: { a: "^1", two: "*" } }),
    "libs/two/package.json": json({ name: "two" }),
    "example/package.json": unlocked,
  })
  for (const path of ["libs/one", "libs/one/package.json"])
    expect(await read(root, { paths: [path] })).toMatchObject({ names: ["a"], gaps: [] })
  expect(await read(root, { paths: ["example"] })).toMatchObject({ names: [], gaps: ["example/package.json"] })
})

it("lists a foreign file that it finds, but takes one that is named for a failed export", async () => {
  const root = scratchFolder({ "requirements.txt": pins("own"), "parts/bom.json": json({ parts: [] }) })
  expect(await read(root)).toMatchObject({ listed: ["parts/bom.json"], gaps: [], broken: [] })
  expect((await read(root, { paths: ["requirements.txt", "parts/bom.json"] })).broken).toHaveLength(1)
  await expect(read(root, { paths: ["parts"] })).rejects.toMatchObject({ detail: expect.stringContaining("bom.json") })
})

it("says so when a search stops at its limit", async () => {
  const root = scratchFolder({ "a/b/requirements.txt": pins("deep") })
  const wholeWith = async (mostFolders) => (await Effect.runPromise(search(root, [], mostFolders))).isWhole
  expect([await wholeWith(2), await wholeWith(3)]).toEqual([false, true])
})

import { chmodSync, chownSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { scratchFolder } from "../support/database.ts"
import { loadedBy } from "../support/loaded-code.ts"

const isRoot = process.getuid() === 0

/** A machine with a cache of its own, which the first `--version` fills. */
const warmMachine = async (options) => {
  const home = scratchFolder()
  const run = async (args = ["--version"]) => {
    const { code, stdout, compiled } = await loadedBy(args, { HOME: home }, options)
    expect([code, stdout]).toEqual([0, expect.stringContaining("glacis")])
    return compiled
  }
  expect(await run()).toContain("main")
  const folder = join(home, ".cache/glacis/code")
  return { run, folder, file: join(folder, readdirSync(folder)[0]) }
}

describe.concurrent("the code cache", () => {
  it("is private, spares the second start all compiling, and is then left alone", async () => {
    const { run, folder, file } = await warmMachine()
    const before = statSync(file)
    expect([statSync(folder).mode & 0o777, before.mode & 0o777]).toEqual([0o700, 0o600])
    expect(await run()).toEqual([])
    expect(statSync(file).ino).toBe(before.ino)
  })

  const flipAByte = (file) => {
    const bytes = readFileSync(file)
    bytes[bytes.length >> 1] ^= 1
    writeFileSync(file, bytes)
  }
  const spoilers = {
    "with one bit changed": flipAByte,
    "that is empty": (file) => writeFileSync(file, ""),
    "that others can write": (file) => chmodSync(file, 0o666),
    ...(isRoot && { "of another user": (file) => chownSync(file, 1, 1) }),
  }
  it.each(Object.keys(spoilers))("replaces a file %s", async (name) => {
    const { run, file } = await warmMachine()
    spoilers[name](file)
    expect(await run()).toContain("effect")
    expect(await run()).toEqual([])
  })

  it("is not used for a build that was changed, even to one of the same length", async () => {
    const copy = scratchFolder()
    for (const name of ["glacis.js", "glacis.chunks", "package.json"]) cpSync(join("dist", name), join(copy, name))
    const { run } = await warmMachine({ command: join(copy, "glacis.js") })
    writeFileSync(join(copy, "glacis.chunks"), readFileSync(join(copy, "glacis.chunks")))
    expect(await run()).toContain("main")
  })

  it("is done without where it cannot be written, or would lie in the project", async () => {
    const cwd = scratchFolder({ "a-file": "" })
    for (const XDG_CACHE_HOME of [join(cwd, "a-file/cache"), "cache"]) {
      expect(await loadedBy(["--version"], { XDG_CACHE_HOME }, { cwd })).toMatchObject({ code: 0, stderr: "" })
    }
    expect(readdirSync(cwd)).toEqual(["a-file"])
  })

  it.runIf(isRoot)("leaves nothing of root's in another user's home", async () => {
    const home = scratchFolder()
    chownSync(home, 1, 1)
    expect((await loadedBy(["--version"], { HOME: home })).code).toBe(0)
    expect(existsSync(join(home, ".cache"))).toBe(false)
  })
})

import { describe, expect, it } from "vitest"
import { publishNpm } from "../support/harmless-packages.ts"
import { machine, settingsFor } from "./machine.ts"
import { managers } from "./managers.ts"
import { startWorld, world } from "./world.ts"

startWorld()

describe.each(managers.filter(({ id }) => ["npm", "pnpm10", "yarn1"].includes(id)))("$id", (manager) => {
  const { id, add, files, links } = manager
  const laptop = () => {
    const { app, ciKey: key } = world
    const home = settingsFor({ npm: `${app.url}/registry/npm/`, pypi: `${app.url}/registry/pypi/simple`, key })
    return machine({ files: files([]), links, home })
  }

  it("takes an older release with its binary, while the newer one's binary is held", async () => {
    const [name, binary] = [`native-${id}`, `binary-${id}`]
    const release = (version, hoursOld) => ({ hoursOld, optionalDependencies: { [binary]: version } })
    await publishNpm(world.upstream, binary, { "1.0.0": {}, "1.1.0": { hoursOld: 47 } })
    await publishNpm(world.upstream, name, { "1.0.0": release("1.0.0", 1000), "1.1.0": release("1.1.0", 49) })
    const user = laptop()
    await user.succeed(`${add} ${name}`)
    expect(user.ran().sort()).toEqual([`${binary}@1.0.0`, `${name}@1.0.0`])
  })

  it("says why the prerelease that a tag names is held", async () => {
    const name = `nightly-${id}`
    await publishNpm(world.upstream, name, { "2.0.0-rc.1": { hoursOld: 30 }, "1.0.0": {} }, { next: "2.0.0-rc.1" })
    const user = laptop()
    const { code, output } = await user.run(`${add} ${name}@next`)
    expect([code > 0, output, user.ran()]).toEqual([true, expect.stringContaining("48 hours old"), []])
  })
})

it("audits a held binary that npm ci goes on without, and raises its approval", async () => {
  const { app, ciKey: key, upstream } = world
  await publishNpm(upstream, "skipped-binary", { "1.0.0": { hoursOld: 1 } })
  const root = { name: "app", optionalDependencies: { "skipped-binary": "1.0.0" } }
  const packages = { "": root, "node_modules/skipped-binary": { version: "1.0.0", optional: true } }
  const lock = { lockfileVersion: 3, packages }
  const registry = `${app.url}/registry/npm/`
  packages["node_modules/skipped-binary"].resolved = `${registry}skipped-binary/-/skipped-binary-1.0.0.tgz`
  const user = machine({
    files: { "package.json": JSON.stringify(root), "package-lock.json": JSON.stringify(lock) },
    home: settingsFor({ npm: registry, pypi: `${app.url}/registry/pypi/simple`, key }),
  })
  const { code, output } = await user.run("npm ci")
  expect([code, output, user.ran()]).toEqual([0, expect.stringContaining("48 hours old"), []])
  for (const list of ["approvals", "audit"])
    expect(JSON.stringify((await world.manage(`GET ${list}`)).items)).toContain("skipped-binary")
})

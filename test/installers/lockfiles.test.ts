import { beforeAll, describe, expect, it } from "vitest"
import { machine } from "./machine.ts"
import { block, publish, startWorld, world } from "./world.ts"

startWorld()

const laptopWith = (files = {}) =>
  machine({ home: world.direct, variables: world.ci, files: { "package.json": "{}", ...files } })

const edited = (laptop, change) => {
  const lock = JSON.parse(laptop.read("package-lock.json"))
  change(lock.packages)
  laptop.write("package-lock.json", JSON.stringify(lock))
}

describe("an entry that hides a blocked package, which is in the cache", () => {
  const scene = {}
  beforeAll(async () => {
    for (const name of ["ok", "hidden"]) await publish("npm", name, { "1.0.0": {} })
    const author = laptopWith()
    await author.succeed("npm install ok hidden")
    const { "node_modules/hidden": hidden } = JSON.parse(author.read("package-lock.json")).packages
    await author.succeed("npm remove hidden")
    await block("npm", "hidden")
    Object.assign(scene, { author, hidden })
  })

  it.each([
    ["its address", ({ resolved, integrity }) => ({ resolved, integrity }), 1, "hidden@1.0.0: "],
    ["its hash", ({ integrity }) => ({ integrity }), 1, "integrity differs from the registry's"],
    [
      "its hash and a version of no release",
      ({ integrity }) => ({ integrity, version: "1.0.9", resolved: undefined }),
      3,
      "does not list it",
    ],
    [
      "any address",
      ({ integrity }) => ({ integrity, resolved: `${world.upstream.url}/x.tgz` }),
      3,
      "no registry's download",
    ],
    [
      "another host",
      () => ({ integrity: undefined, resolved: "http://localhost:9/ok/-/ok-1.0.0.tgz" }),
      3,
      "it has no hash",
    ],
  ])("by %s is refused", async (_, disguise, exitCode, reason) => {
    const files = Object.fromEntries(
      ["package.json", "package-lock.json"].map((name) => [name, scene.author.read(name)]),
    )
    const laptop = scene.author.again({ files })
    edited(laptop, (packages) => Object.assign(packages["node_modules/ok"], disguise(scene.hidden)))
    const { code, output } = await laptop.run("glacis run -- npm ci")
    expect([code, output, laptop.ran()]).toEqual([exitCode, expect.stringContaining(reason), []])
  })

  it("is refused when the command gives its address", async () => {
    const laptop = laptopWith()
    const { code, output } = await laptop.run(`glacis run -- npm install ${scene.hidden.resolved}`)
    expect([code, output, laptop.ran()]).toEqual([1, expect.stringContaining("hidden@1.0.0: "), []])
  })
})

it("checks a strong hash against an old release that is listed with SHA-1 alone", async () => {
  await publish("npm", "ancient", { "1.0.0": {} })
  const laptop = laptopWith()
  await laptop.succeed("npm install ancient")
  world.upstream.files.set("/ancient", world.upstream.files.get("/ancient").replace(/,"integrity":"[^"]+"/, ""))
  await laptop.succeed("glacis run -- npm ci")
  edited(laptop, (packages) =>
    Object.assign(packages["node_modules/ancient"], { integrity: `sha512-${"A".repeat(86)}==` }),
  )
  expect((await laptop.run("glacis run -- npm ci")).output).toContain("integrity differs")
})

it("refuses a young pin and says when it passes, but runs the tests beside it", async () => {
  await publish("npm", "hasty", { "1.0.0": { hoursOld: 1 } })
  await publish("npm", "evil", { "1.0.1": { scripts: {} } })
  const laptop = laptopWith({ "package.json": '{"scripts":{"test":"echo tested"}}' })
  await laptop.succeed("npm install hasty")
  expect(await laptop.run("glacis run -- npm ci")).toEqual({
    code: 78,
    output: expect.stringMatching(/hasty@1\.0\.0: .* It passes at 2/),
  })
  expect(await laptop.succeed("glacis run -- npm test")).toMatch(/^tested$.*1 locked package that the policy refuses/ms)

  // A harmless stand-in, under the name that the test feed reports.
  edited(laptop, (packages) => Object.assign(packages, { "node_modules/evil": { version: "1.0.1" } }))
  const { code, output } = await laptop.run("glacis run -- npm test")
  expect([code, output]).toEqual([1, expect.stringMatching(/evil@1\.0\.1: .*compromised/s)])
  expect(output).not.toMatch(/tested|hasty|exception request/)
})

it("installs beside an empty yarn.lock", async () => {
  await publish("npm", "plain", { "1.0.0": {} })
  const laptop = laptopWith({ "yarn.lock": "" })
  await laptop.succeed("glacis run -- yarn add plain")
  expect(laptop.ran()).toEqual(["plain@1.0.0"])
})

it("installs the company's own young package once the rule on age leaves it out, but not its malware", async () => {
  await publish("npm", "@ours/fresh", { "1.0.0": { hoursOld: 0.1 } })
  const laptop = laptopWith()
  expect((await laptop.run("glacis run -- npm install @ours/fresh")).output).toContain("48 hours old")
  const { items } = await world.manage("GET rules")
  const { rule_id, name, action, conditions } = items.find((rule) => rule.conditions.max_age_hours)
  await world.manage(`PUT rules/${rule_id}`, {
    name,
    action,
    conditions: { ...conditions, except_name_patterns: ["@ours/*", "evil"] },
  })
  await laptop.succeed("glacis run -- npm install @ours/fresh")
  await laptop.succeed("glacis run -- npm ci")
  await publish("npm", "evil", { "1.0.1": { hoursOld: 0.1, scripts: {} } })
  expect((await laptop.run("glacis run -- npm install evil")).output).toContain("MAL-2025-1")
})

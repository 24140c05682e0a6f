import { randomUUID } from "node:crypto"
import { describe, expect, it } from "vitest"
import { embeddedDatabase, scratchFolder } from "../support/database.ts"
import { publishNpm } from "../support/harmless-packages.ts"
import { currentFeeds } from "../support/records.ts"
import { startUpstream } from "../support/upstream.ts"
import { machine, pnpm12, yarn4 } from "./machine.ts"
import { block, glacisConfig, publish, startWorld, world } from "./world.ts"

startWorld()

const manifest = { "package.json": '{"name":"app","version":"1.0.0"}' }
const laptopWith = ({ home, files, variables = world.ci, links } = {}) =>
  machine({ home: { ...world.direct, ...home }, files: { ...manifest, ...files }, variables, links })

describe("the child", () => {
  it("gets its arguments as they are, and gives its exit code", async () => {
    const laptop = laptopWith()
    expect(await laptop.run(`glacis run -- sh -c 'echo "$@"; exit 7' sh --help "a b" --fail-open`)).toEqual({
      code: 7,
      output: "--help a b --fail-open\n",
    })
    expect(await laptop.run("glacis run -- no-such-tool")).toEqual({
      code: 2,
      output: "glacis: There is no command no-such-tool\n",
    })
  })

  it("ends as a shell reports it when a signal kills it", async () => {
    expect((await laptopWith().run("glacis run -- sh -c 'kill -9 $$'")).code).toBe(137)
  })
})

describe("the summary", () => {
  it("lists what was held back and what passed with a warning", async () => {
    await publish("npm", "tardy", { "1.0.0": {}, "1.1.0": { hoursOld: 1 } })
    await publish("npm", "risky", { "1.0.0": {} })
    expect(await laptopWith().succeed("glacis run -- npm install --silent tardy risky")).toMatch(
      /^glacis: 1 package held back\n {2}tardy@1\.1\.0: .*\nglacis: 1 package passed with a warning\n {2}risky@1\.0\.0: .*CVSS 9\.8.*\n$/,
    )
  })

  it("is silent on refused versions that nothing wanted", async () => {
    await publish("npm", "helper", { "1.0.0": {}, "2.0.0": {}, "3.0.0": { hoursOld: 1 } })
    await publish("npm", "tool", { "1.0.0": {}, "2.0.0": { needs: "helper", at: "^2" } })
    for (const name of ["helper", "tool"]) await block("npm", name, "1.0.0")
    expect(await laptopWith().succeed("glacis run -- npm install --silent tool")).toBe("")
  })

  it("explains an exact version that the tool only calls missing", async () => {
    await publish("npm", "partial", { "1.0.0": {}, "1.1.0": {}, "1.2.0": { hoursOld: 1 } })
    await block("npm", "partial", "1.1.0")
    const { output } = await laptopWith().run("glacis run -- pnpm add partial@1.1.0")
    expect(output).toMatch(/partial@1\.1\.0: .*block/i)
    expect(output).toContain("glacis exception request pkg:npm/partial@1.1.0")
  })
})

describe("what cannot be guarded", () => {
  it.each([
    ["yarn install", { ".yarnrc": "--install.prefer-offline true\n" }, "Yarn is told to work offline"],
    ["yarn audit", {}, "Yarn 1 sends its audit"],
    ["bun install", { "bun.lockb": "binary" }, "bun.lockb is not read"],
    ["pip install -r r.txt", { "r.txt": "-f https://wheels.example\n" }, "r.txt sets find-links"],
    ["pip install --isolated demo", {}, "--isolated"],
    [
      "uv sync --index-strategy unsafe-best-match",
      { "uv.toml": '[[index]]\nurl = "https://pypi.corp.example"\n' },
      "Give it a name",
    ],
  ])("is refused: %s with %o", async (line, files, cause) => {
    expect(await laptopWith({ files }).run(`glacis run -- ${line}`)).toEqual({
      code: 2,
      output: expect.stringMatching(
        new RegExp(`^glacis: cannot guard this command: .*${cause}.*\n.* was not started.*\n$`),
      ),
    })
  })

  it("starts with a warning when told to fail open", async () => {
    const laptop = laptopWith({ links: { cargo: "/bin/echo" } })
    expect((await laptop.run("glacis run -- cargo built")).code).toBe(2)
    expect(await laptop.succeed("glacis run --fail-open -- cargo built")).toMatch(/bypass Glacis: cargo .*\nbuilt\n/)
  })
})

it("stands before the project's own registry with its token, and keeps the Glacis key from it", async () => {
  const own = await startUpstream()
  await publishNpm(own, "@corp/inhouse", { "1.0.0": { scripts: {} } })
  const laptop = laptopWith({
    files: { ".npmrc": `registry=${own.url}/\n${own.url.replace("http:", "")}/:_authToken=\${NPM_TOKEN}\n` },
    // Offline, only a host that some variable names is contacted.
    variables: { ...world.ci, GLACIS_NPM_UPSTREAM: "", GLACIS_PYPI_UPSTREAM: own.url, NPM_TOKEN: "corp-token" },
  })
  await laptop.succeed("glacis run -- npm install @corp/inhouse")
  own.stop()
  expect(own.requests.map(({ headers }) => [headers.authorization, headers["user-agent"].split("/")[0]])).toEqual(
    Array(2).fill(["Bearer corp-token", "glacis"]),
  )
  expect(laptop.read("package-lock.json")).toContain(`"${own.url}/@corp/inhouse/-/inhouse-1.0.0.tgz"`)
})

it.each([
  ["npm install", ".npmrc", "registry=URL"],
  ["pnpm add", "pnpm-workspace.yaml", "registry: URL"],
  ["yarn add", ".yarnrc", 'registry "URL"'],
  ["bun add", "bunfig.toml", '[install]\nregistry = "URL"'],
])("keeps %s behind the proxy though %s holds %s", async (add, file, setting) => {
  await publish("npm", "exploited", { "1.0.0": {} })
  const laptop = laptopWith({ files: { [file]: `${setting.replace("URL", `${world.upstream.url}/`)}\n` } })
  expect((await laptop.run(`glacis run -- ${add} exploited`)).output).toContain("glacis: 1 package refused")
})

it.each([
  ["npm", "npm install NAME --prefer-offline", {}],
  ["npm", "npm install NAME", { ".npmrc": "prefer-offline=true\n" }],
  ["npm", "npm run setup -- NAME", { "package.json": '{"scripts":{"setup":"npm install --prefer-offline"}}' }],
  ["npm", "yarn add NAME --prefer-offline", {}],
  ["npm", "pnpm add NAME --prefer-offline", {}],
  ["PyPI", "uv pip install --target site NAME --offline", {}],
  ["PyPI", "uv pip install --target site NAME", { "uv.toml": "offline = true\n" }],
])(
  "keeps a %s package that was blocked since from coming out of the cache: %s, with %o",
  async (ecosystem, line, files) => {
    const name = `cached-${randomUUID().slice(0, 8)}`
    await publish(ecosystem, name, { "1.0.0": {} })
    const [laptop, command] = [laptopWith(), `glacis run -- ${line.replace("NAME", name)}`]
    await laptop.succeed(command.replace(/ --\S*offline/, "").replace("run setup --", "install"))
    await block(ecosystem, name)
    const next = laptop.again({ files: { ...manifest, ...files } })
    const { code, output } = await next.run(command)
    const why = ecosystem === "npm" ? "1 package refused" : "not found in the cache"
    expect([code > 0, output, next.ran()]).toEqual([true, expect.stringContaining(why), []])
  },
)

it("guards npx", async () => {
  await publish("npm", "one-off", { "1.0.0": {} })
  await block("npm", "one-off")
  const laptop = laptopWith()
  const { code, output } = await laptop.run("glacis run -- npx --yes one-off")
  expect([code, output, laptop.ran()]).toEqual([1, expect.stringContaining("glacis: 1 package refused"), []])
})

it("does not let npx run what it installed before a block", async () => {
  await publish("npm", "beneath", { "1.0.0": {} })
  await publish("npm", "used-once", { "1.0.0": { needs: "beneath" } })
  const [laptop, command] = [laptopWith(), "glacis run -- npx --yes -p used-once@1.0.0 echo started"]
  expect(await laptop.succeed(command)).toContain("started")
  await block("npm", "beneath")
  expect(await laptop.run(command)).toEqual({
    code: 1,
    output: expect.stringMatching(/beneath@1.*npx was not started/s),
  })
})

it("lets a refused package be looked into and removed from the lockfile", async () => {
  await publish("npm", "regret", { "1.0.0": {} })
  const laptop = laptopWith()
  await laptop.succeed("npm install regret")
  await block("npm", "regret")
  expect(await laptop.run("glacis run -- npm remove regret")).toEqual({
    code: 1,
    output: expect.stringContaining("npm was not started"),
  })
  expect((await laptop.run("glacis run -- npm audit fix")).output).toContain("npm was not started")
  expect(await laptop.succeed("glacis run -- npm audit")).toContain("found 0 vulnerabilities")
  await laptop.succeed("glacis run --skip-lockfile -- npm remove regret")
  expect(laptop.read("package-lock.json")).not.toContain("regret")
})

it("raises an approval under a device's key, after which the same command succeeds", async () => {
  await publish("npm", "awaited", { "1.0.0": { hoursOld: 1 } })
  const home = glacisConfig({ agent_key: (await world.enroll()).api_key })
  const laptop = laptopWith({ home, variables: world.upstreams })
  expect((await laptop.run("glacis run -- npm install awaited")).code).toBe(1)
  const { items } = await world.manage("GET approvals")
  await world.manage(`POST approvals/${items.find((item) => item.package_name === "awaited").id}/approve`, {})
  await laptop.succeed("glacis run -- npm install awaited")
  expect(laptop.ran()).toEqual(["awaited@1.0.0"])
})

it.each([
  ["npm install", "npm audit", {}],
  ["pnpm add", "pnpm audit", {}],
  ["pnpm add", "pnpm audit", pnpm12],
  ["yarn add", "yarn npm audit", yarn4],
  ["bun add", "bun audit", {}],
])("answers the audit after %s from Glacis's data", async (add, audit, links) => {
  await publish("npm", "risky", { "1.0.0": { scripts: {} } })
  const laptop = laptopWith({ links })
  await laptop.succeed(`${add} risky`)
  expect(await laptop.run(`glacis run -- ${audit}`)).toEqual({
    code: 1,
    output: expect.stringContaining("A flaw in risky"),
  })
})

it("lets pnpm 10 fix and ignore what its audit finds", async () => {
  await publish("npm", "risky", { "1.0.0": {} })
  const laptop = laptopWith()
  await laptop.succeed("pnpm add risky")
  expect(await laptop.succeed("glacis run -- pnpm audit --fix")).toContain('"risky@<1.5.0": ">=1.5.0"')
  laptop.write("pnpm-workspace.yaml", "auditConfig: {ignoreGhsas: [GHSA-risky]}\n")
  expect(await laptop.succeed("glacis run -- pnpm audit")).toContain("1 critical (1 ignored)")
})

describe("without a server", () => {
  it("refuses until the local database has data, and then judges by it", async () => {
    await publish("npm", "exploited", { "1.0.0": {} })
    const laptop = laptopWith({ variables: { ...world.upstreams, ...embeddedDatabase() } })
    expect(await laptop.run("glacis run -- npm install exploited")).toEqual({
      code: 2,
      output: expect.stringContaining("glacis sync"),
    })
    await laptop.succeed(`glacis sync --from ${scratchFolder(await currentFeeds())}`)
    const { code, output } = await laptop.run("glacis run -- npm install exploited")
    expect([code, output, laptop.ran()]).toEqual([1, expect.stringContaining("Hold actively exploited"), []])
  })

  it("starts nothing while the server is down, unless told to fail open", async () => {
    await publish("npm", "plain", { "1.0.0": {} })
    const gone = await startUpstream()
    gone.stop()
    const laptop = laptopWith({ variables: { ...world.ci, GLACIS_API_URL: gone.url } })
    const { code, output } = await laptop.run("glacis run -- npm install plain")
    expect([code, output, laptop.ran()]).toEqual([2, expect.stringContaining("Cannot reach"), []])
    expect(await laptop.succeed("glacis run --fail-open -- npm install plain")).toContain("warning: failing open")
    expect(laptop.ran()).toEqual(["plain@1.0.0"])
  })
})

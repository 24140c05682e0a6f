import { randomUUID } from "node:crypto"
import { createServer } from "node:http"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { publishNpm, publishPypi } from "../support/harmless-packages.ts"
import { enrolledDevice, startEndpoint } from "./endpoint.ts"
import { machine, pnpm12, yarn4 } from "./machine.ts"
import { block, publish, startWorld, world } from "./world.ts"

startWorld()

/** A company's registry, which answers nobody without its token or its login. */
const own = { files: new Map(), asked: [] }
const secrets = ["Bearer corp-token", `Basic ${btoa("ann:corp-token")}`]

beforeAll(async () => {
  const server = createServer((request, response) => {
    const file = own.files.get(request.url)
    own.asked.push(request.url)
    if (!secrets.includes(request.headers.authorization)) return response.writeHead(401).end()
    if (typeof file === "function") return file(request, response)
    return file === undefined ? response.writeHead(404).end() : response.end(file)
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  Object.assign(own, { server, url: `http://127.0.0.1:${server.address().port}` })
})
afterAll(() => own.server.close().closeAllConnections())

const spelt = (text) =>
  text
    .replaceAll("LOGIN", own.url.replace("//", "//ann:corp-token@"))
    .replaceAll("OWN", own.url)
    .replaceAll("HOST", own.url.replace("http:", ""))
const allSpelt = (texts = {}) => Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, spelt(text)]))

/** A private package whose newest release is blocked, and which needs a public one. */
const publishPrivately = async (ecosystem, scope = "") => {
  const name = `${scope}inhouse-${randomUUID().slice(0, 8)}`
  await publish(ecosystem, "plain", { "1.0.0": {} })
  const release = ecosystem === "npm" ? { scripts: {} } : { requires: ["plain"] }
  await (ecosystem === "npm" ? publishNpm : publishPypi)(own, name, { "1.0.0": release, "1.1.0": release })
  await block(ecosystem, name, "1.1.0")
  return name
}

const expectKeptPrivate = (name) => {
  const heard = world.upstream.requests.map(({ path, headers }) => `${path} ${headers.authorization}`)
  expect(heard.filter((line) => line.includes(name.replace(/^@.*\//, "")) || /Bearer|Basic/.test(line))).toEqual([])
}

const token = "HOST/:_authToken=corp-token\n"
const npmrc = { ".npmrc": `@corp:registry=OWN/\n${token}` }
const yarnrc = { ".yarnrc.yml": "npmScopes:\n  corp:\n    npmRegistryServer: OWN\n    npmAuthToken: corp-token\n" }
const workspace = { "pnpm-workspace.yaml": 'registries:\n  "@corp": OWN/\n', ".npmrc": token }
const bunfig = '[install.scopes]\ncorp = { url = "OWN/", token = "corp-token" }\n'

describe("under run", () => {
  it.each([
    ["npm install", "package-lock.json", npmrc],
    ["npm install --registry OWN", "package-lock.json", { ".npmrc": token }],
    ["npm install --@corp:registry=OWN", "package-lock.json", { ".npmrc": token }],
    ["npm run setup --", "package-lock.json", { ".npmrc": token }],
    ["sh -c 'npm install $0'", "package-lock.json", npmrc],
    ["pnpm add", "pnpm-lock.yaml", npmrc, pnpm12],
    ["pnpm add", "pnpm-lock.yaml", workspace],
    ["pnpm add", "pnpm-lock.yaml", workspace, pnpm12],
    ["yarn add", "yarn.lock", { ".yarnrc": '"@corp:registry" "OWN/"\n', ".npmrc": token }],
    ["yarn add", "yarn.lock", yarnrc, yarn4],
    ["bun add", "bun.lock", { "bunfig.toml": bunfig }],
  ])("%s judges a private scope, for %s, with %o", async (add, lockfile, settings, links) => {
    const name = await publishPrivately("npm", "@corp/")
    const manifest = JSON.stringify({ scripts: { setup: spelt("npm install --registry=OWN") } })
    const files = { "package.json": manifest, ...allSpelt(settings) }
    const laptop = machine({ home: world.direct, files, links, variables: world.ci })
    expect(await laptop.succeed(spelt(`glacis run -- ${add} ${name}`))).toContain(`${name}@1.1.0: `)
    expect(JSON.parse(laptop.read("package.json")).dependencies).toEqual({ [name]: "^1.0.0" })
    expect(laptop.read(lockfile)).not.toMatch(/\/registry\/|corp-token|[cC]hecksum: sha|archiveUrl/)
    if (add === "npm install") await laptop.succeed("glacis run -- npm ci")
    expectKeptPrivate(name)
  })

  const pip = "python3 -m pip install --target site"
  it.each([
    [`${pip} --extra-index-url LOGIN/simple NAME`, {}],
    [
      `${pip} NAME`,
      {
        variables: { PIP_EXTRA_INDEX_URL: "OWN/simple" },
        home: { ".netrc": "machine 127.0.0.1 login ann password corp-token" },
      },
    ],
    [`${pip} NAME`, { home: { ".config/pip/pip.conf": "[global]\nextra-index-url =\n  LOGIN/simple\n" } }],
    [
      `${pip} -r top.txt`,
      { files: { "top.txt": "-r more/r.txt\n", "more/r.txt": "--extra-index-url LOGIN/simple\nNAME\n" } },
    ],
    ["uv pip install --target site --index LOGIN/simple NAME", {}],
    ["uv pip install --target site NAME", { files: { "uv.toml": 'extra-index-url = ["LOGIN/simple"]\n' } }],
  ])("%s judges an extra index, with %o", async (line, { files = {}, home, variables }) => {
    const name = await publishPrivately("PyPI")
    const named = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace("NAME", name)]))
    const laptop = machine({
      home: { ...world.direct, ...allSpelt(home) },
      files: allSpelt(named),
      variables: { ...world.ci, ...allSpelt(variables) },
    })
    expect(await laptop.succeed(spelt(`glacis run -- ${line.replace("NAME", name)}`))).toContain(`${name}@1.1.0: `)
    expect(laptop.read(`site/${name.replace("-", "_")}-1.0.0.dist-info/WHEEL`)).toContain("Wheel-Version")
  })

  const project = '[project]\nname = "app"\nversion = "1.0"\nrequires-python = ">=3.8"\ndependencies = []\n'

  it.each([
    ['[[tool.uv.index]]\nname = "corp"\nurl = "OWN/simple"\n'],
    [
      '[tool.uv.sources]\nNAME = { index = "corp" }\n\n[[tool.uv.index]]\nname = "corp"\nurl = "OWN/simple"\nexplicit = true\n',
    ],
  ])("uv judges the project's index, and leaves its files as they would be: %s", async (index) => {
    const name = await publishPrivately("PyPI")
    const settings = spelt(index).replace("NAME", name)
    const variables = { ...world.ci, UV_INDEX_CORP_USERNAME: "ann", UV_INDEX_CORP_PASSWORD: "corp-token" }
    const laptop = machine({ home: world.direct, files: { "pyproject.toml": `${project}\n${settings}` }, variables })
    own.asked.length = 0
    await laptop.succeed(`glacis run -- uv add ${name}`)
    expect(laptop.read("pyproject.toml")).toBe(`${project.replace("[]", `[\n    "${name}>=1.0.0",\n]`)}\n${settings}`)
    expect(own.asked.includes("/simple/plain/")).toBe(!index.includes("explicit"))
    await laptop.succeed("rm -r .venv")
    await laptop.succeed("glacis run -- uv sync --locked")
    expectKeptPrivate(name)
    laptop.write("pyproject.toml", `${project}\n${settings}`)
    expect((await laptop.run("glacis run -- uv sync --locked")).output).toContain("uv.lock did not pass")
  })

  it("Poetry judges PyPI and the project's source, and locks them as they are", async () => {
    const name = await publishPrivately("PyPI")
    await publish("PyPI", "unwanted", { "1.0.0": {} })
    await block("PyPI", "unwanted")
    const source = '[[tool.poetry.source]]\nname = "corp"\nurl = "OWN/simple"\npriority = "explicit"\n'
    const laptop = machine({
      files: { "pyproject.toml": spelt(`${project}[tool.poetry]\npackage-mode = false\n${source}`) },
      home: { ".config/pypoetry/auth.toml": '[http-basic.corp]\nusername = "ann"\npassword = "corp-token"\n' },
      variables: { ...world.ci, POETRY_KEYRING_ENABLED: "false" },
    })
    await laptop.succeed(`glacis run -- poetry add --source corp ${name}`)
    expect(laptop.ran()).toEqual(["plain@1.0.0"])
    const lock = laptop.read("poetry.lock")
    expect(lock).toContain(`name = "${name}"\nversion = "1.0.0"`)
    expect(lock.match(/^url = .*/gm)).toEqual([`url = "${own.url}/simple"`])
    const { code, output } = await laptop.run("glacis run -- poetry add unwanted==1.0.0")
    expect([code, output, laptop.ran()]).toEqual([1, expect.stringContaining("unwanted@1.0.0: "), []])
    expectKeptPrivate(name)
  })

  it.each(["npm whoami", "npm publish"])("%s talks to the registry itself", async (line) => {
    own.files.set("/-/whoami", '{"username":"ann"}').set("/mine", '{"name":"mine","versions":{}}')
    const files = { "package.json": '{"name":"mine","version":"1.0.0"}', ".npmrc": spelt(`registry=OWN/\n${token}`) }
    const output = await machine({ files, variables: world.ci }).succeed(`glacis run -- ${line}`)
    expect(output).toMatch(line === "npm whoami" ? /^ann$/m : "+ mine@1.0.0")
  })
})

describe("under system", () => {
  it("judges the scopes and indexes of the user's settings, and restores those to the byte", async () => {
    const [scoped, python] = [await publishPrivately("npm", "@corp/"), await publishPrivately("PyPI")]
    const home = allSpelt({
      ".npmrc": world.direct[".npmrc"] + npmrc[".npmrc"],
      ".yarnrc.yml": world.direct[".yarnrc.yml"] + yarnrc[".yarnrc.yml"],
      ".bunfig.toml": bunfig,
      ".config/pip/pip.conf": `${world.direct[".config/pip/pip.conf"]}extra-index-url = LOGIN/simple\n`,
    })
    const device = enrolledDevice((await world.enroll()).api_key)
    for (const [name, text] of Object.entries(home)) device.write(`${device.home}/${name}`, text)
    const endpoint = await startEndpoint(device)
    onTestFinished(endpoint.stop)
    await device.succeed(`glacis system install --port ${endpoint.port}`)

    for (const [add, links] of [["npm install"], ["yarn add", yarn4], ["bun add"]]) {
      const laptop = device.again({ files: { "package.json": "{}" }, links })
      await laptop.succeed(`${add} ${scoped}`)
      expect(laptop.read("package.json")).toContain(`"${scoped}": "^1.0.0"`)
    }
    expect(await device.succeed(`python3 -m pip install --target site ${python}`)).toContain(`${python}-1.0.0`)
    expectKeptPrivate(scoped)
    expect((await device.run("npm whoami")).output).toContain("name the registry itself")

    await device.succeed("glacis system uninstall")
    expect(Object.keys(home).map((name) => device.read(`${device.home}/${name}`))).toEqual(Object.values(home))
  })

  it("changes nothing while a variable leads past the proxy, unless told to fail open", async () => {
    const user = machine({ variables: { PIP_EXTRA_INDEX_URL: "https://pypi.corp.example/simple" } })
    expect(await user.run("glacis system install")).toEqual({
      code: 2,
      output: expect.stringContaining("PIP_EXTRA_INDEX_URL names a registry"),
    })
    expect(await user.succeed("glacis system uninstall")).toBe("Nothing was installed.\n")
    expect(await user.succeed("glacis system install --fail-open")).toContain("warning: failing open")
  })
})

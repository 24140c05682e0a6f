import { withOwnSources } from "@glacis/domain/inventory/own-sources"
import { Effect } from "effect"
import { defaultUrl as npmDefault } from "registry-url"
import { expect, it } from "vitest"
import { readUploads } from "../firewall/uploads/read-uploads.ts"

const [own, signedIn, pypi] = ["https://own.example/x", "https://user:secret@own.example/x/", "https://pypi.org/simple"]
const wellKnown = Effect.succeed(({ name }) => ["flask", "torch", "debug", "@vendor/free"].includes(name))

/** The packages that get a registry of their own. */
const secretIn = async (files) => {
  const uploads = Object.entries(files).map(([path, content]) => ({ path, content, encoding: "utf8" }))
  const read = Effect.flatMap(readUploads(uploads), (inventory) => withOwnSources(inventory, wellKnown))
  const { packages } = await Effect.runPromise(read)
  return Object.fromEntries(packages.flatMap(({ name, registry }) => (registry ? [[name, registry]] : [])))
}

const each = (indexes, entry) => Object.entries(indexes).map(([name, index]) => entry(name, index))
const toml = (indexes, source) =>
  each(indexes, (name, index) => `[[package]]\nname = "${name}"\nversion = "1.0"\n${source(index)}\n`).join("")

const python = {
  "uv.lock": (indexes) => `version = 1\n${toml(indexes, (index) => `source = { registry = "${index}" }`)}`,
  "poetry.lock": (indexes) =>
    `${toml(indexes, (index) => `[package.source]\ntype = "legacy"\nurl = "${index}"`)}[metadata]\ncontent-hash = "0"\n`,
  "Pipfile.lock": (indexes) =>
    JSON.stringify({
      _meta: { sources: each(indexes, (name, url) => ({ name, url })) },
      default: Object.fromEntries(each(indexes, (name) => [name, { version: "==1.0", index: name }])),
    }),
}

it.each(Object.entries(python))("%s tells a project's own index from a mirror and a vendor's", async (path, lock) => {
  const [mirror, vendor] = ["https://mirror.example/simple", "https://vendor.example/whl/cpu"]
  expect(await secretIn({ [path]: lock({ rare: pypi, torch: vendor, triton: vendor, billing: signedIn }) })).toEqual({
    billing: own,
  })
  expect(await secretIn({ [path]: lock({ flask: mirror, rare: mirror }) })).toEqual({})
})

it("does not take a registry for a mirror because it holds one fork", async () => {
  const indexes = Object.fromEntries(["flask", "a", "b", "c", "d", "e"].map((name) => [name, own]))
  expect(await secretIn({ "uv.lock": python["uv.lock"](indexes) })).toEqual(indexes)
})

it("gives no registry of its own to an entry whose file is the public one", async () => {
  const sdist = 'sdist = { url = "https://files.pythonhosted.org/packages/billing-1.0.tar.gz" }'
  expect(await secretIn({ "uv.lock": python["uv.lock"]({ billing: own }) + sdist })).toEqual({})
})

it("takes the first source for an entry of Pipfile.lock that names none", async () => {
  const lock = { _meta: { sources: [{ name: "own", url: own }] }, default: { billing: { version: "==1.0" } } }
  expect(await secretIn({ "Pipfile.lock": JSON.stringify(lock) })).toEqual({ billing: own })
})

it.each([
  [`-i ${signedIn}`, own],
  [`-i${own}`, own],
  [`--index-url="${own}" # ours`, own],
  [`--trusted-host own.example --index-url \\\r\n  ${own}`, own],
  [`-i ${pypi}\n-i ${own}`, own],
  ["-i $INDEX", "https://unreadable-setting.invalid"],
  [`# -i ${own}`, undefined],
  [`--extra-index-url ${own}`, undefined],
  [`-i ${own}\n--extra-index-url ${pypi}`, undefined],
  ["-i https://glacis.example/registry/pypi/simple/", undefined],
])("requirements with %j come from %s", async (options, registry) => {
  expect((await secretIn({ "requirements.txt": `billing==1.0\n${options}\n` })).billing).toBe(registry)
})

it("applies an index to the whole install, and to no other", async () => {
  const files = {
    "requirements.txt": "-r index.in\n-r more.in\na==1.0",
    "index.in": `-i ${own}\nb==1.0`,
    "more.in": "c==1.0",
    "docs/requirements.txt": "d==1.0",
  }
  expect(await secretIn(files)).toEqual({ a: own, b: own, c: own })
})

const packageLock = (hosts) => {
  const entry = (name, host) => [
    `node_modules/${name}`,
    { version: "1.0.0", resolved: host && `${host.replace(/\/$/, "")}/${name}/-/${name.split("/").at(-1)}-1.0.0.tgz` },
  ]
  return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(each(hosts, entry)) })
}

it("tells npm registries of a project's own from a mirror of everything", async () => {
  const [mirror, vendor] = ["https://own.example/npm", "https://vendor.example"]
  const secret = { "@acme/ui": own, billing: own, "@vendor/free": vendor, "@vendor/paid": vendor }
  const hosts = { ...secret, billing: signedIn, debug: mirror, rare: mirror, "@open/a": mirror, "@open/b": npmDefault }
  expect(await secretIn({ "package-lock.json": packageLock(hosts) })).toEqual(secret)
})

it.each([
  [".npmrc", `\uFEFFregistry = ${signedIn}\r\n@acme:registry=https://scope.example\r\n`],
  [".yarnrc.yml", `npmRegistryServer: ${own}\nnpmScopes:\n  acme:\n    npmRegistryServer: https://scope.example\n`],
])("reads an uploaded %s for the entries below it that have no address", async (name, settings) => {
  const files = {
    [`app/${name}`]: settings,
    "app/web/package-lock.json": packageLock({ billing: undefined, "@acme/ui": undefined, rare: npmDefault }),
    "other/package-lock.json": packageLock({ elsewhere: undefined }),
  }
  expect(await secretIn(files)).toEqual({ billing: own, "@acme/ui": "https://scope.example" })
})

import { requestsOf } from "@glacis/domain/inventory/scan"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { afterAll, beforeAll, expect, it } from "vitest"
import { publishNpm, publishPypi } from "../support/harmless-packages.ts"
import { startUpstream } from "../support/upstream.ts"
import { machine, pnpm12, settingsFor, yarn4 } from "./machine.ts"

const npmPackages = {
  web: { "1.0.0": { dependencies: { shared: "^1", "@scope/router": "^1" }, optionalDependencies: { native: "^1" } } },
  "@scope/router": { "1.0.0": { dependencies: { cyclic: "^1" } } },
  cyclic: { "1.0.0": { dependencies: { "@scope/router": "^1" } } },
  native: { "1.0.0": {} },
  shared: { "1.0.0": {}, "2.0.0": { dependencies: { deep: "^1" } } },
  deep: { "1.0.0": {} },
  runner: { "1.0.0": { dependencies: { shared: "^2", cyclic: "^1", moved: "^1" } } },
  plugin: { "1.0.0": { peerDependencies: { runner: "^1" } } },
  moved: { "1.0.0": {} },
  real: { "1.0.0": {} },
  linter: { "1.0.0": { dependencies: { shared: "^2" } } },
}

const pypiPackages = { web: ["shared"], shared: [], runner: ["shared", "deep"], deep: [], docs: [] }

let upstream

beforeAll(async () => {
  upstream = await startUpstream()
  for (const [name, releases] of Object.entries(npmPackages)) {
    const quiet = Object.entries(releases).map(([version, fields]) => [version, { scripts: {}, ...fields }])
    await publishNpm(upstream, name, Object.fromEntries(quiet))
  }
  // pnpm writes the escape in upper case.
  upstream.files.set("/@scope%2Frouter", upstream.files.get("/@scope%2frouter"))
  for (const [name, requires] of Object.entries(pypiPackages))
    await publishPypi(upstream, name, { "1.0": { requires } })
})
afterAll(() => upstream.stop())

const userWith = (files, links) =>
  machine({ home: settingsFor({ npm: `${upstream.url}/`, pypi: `${upstream.url}/simple` }), files, links })

const sorted = (labels) => [...new Set(labels)].sort()

/** Takes a tool's lists of all releases, of those for production, and of the direct ones. */
const answerOf = (all, production, direct) => ({
  all: sorted(all),
  dev: sorted(all.filter((label) => !production.includes(label))),
  production: sorted(production),
  direct: sorted(direct),
  indirect: sorted(all.filter((label) => !direct.includes(label))),
})

const glacisAnswer = async (user) => {
  const folder = (await user.succeed("pwd")).trim()
  const requests = requestsOf(await Effect.runPromise(readProjects([folder], { exclude: ["vendor"] })))
  const where = (holds) => sorted(requests.filter(holds).map(({ name, version }) => `${name}@${version}`))
  return {
    all: where(() => true),
    dev: where(({ dev }) => dev === true),
    production: where(({ dev }) => dev === false),
    direct: where(({ direct }) => direct === true),
    indirect: where(({ direct }) => direct === false),
  }
}

const expectAgreement = async (user, theirs) => {
  for (const labels of Object.values(theirs)) expect(labels).not.toEqual([])
  expect(await glacisAnswer(user)).toEqual(theirs)
}

const npmFiles = {
  "package.json": JSON.stringify({
    name: "app",
    private: true,
    workspaces: ["packages/*"],
    dependencies: { web: "^1" },
    devDependencies: { runner: "^1", plugin: "^1", alias: "npm:real@^1" },
  }),
  "packages/api/package.json": JSON.stringify({
    name: "api",
    version: "1.0.0",
    dependencies: { moved: "^1" },
    devDependencies: { linter: "^1" },
  }),
}

const childrenOf = (node) =>
  [node.dependencies, node.devDependencies, node.optionalDependencies]
    .flatMap((table) => Object.entries(table ?? {}))
    // npm also copies the ranges of package.json.
    .filter(([, child]) => typeof child === "object")
    .map(([key, child]) => ({
      ...child,
      label: `${child.from ?? child.name ?? key}@${child.version}`,
    }))
const below = (node) => childrenOf(node).flatMap((child) => [child, ...below(child)])
const isWorkspace = ({ label }) => label.startsWith("api@")
const labelsOf = (nodes) => nodes.filter((node) => !isWorkspace(node)).map(({ label }) => label)

const npmAnswer = async (user) => {
  const list = async (flags) =>
    JSON.parse(await user.succeed(`npm ls --all --long --json --package-lock-only ${flags}`))
  const [all, production] = [await list(""), await list("--omit=dev")]
  const projects = [all, ...childrenOf(all).filter(isWorkspace)]
  return answerOf(labelsOf(below(all)), labelsOf(below(production)), labelsOf(projects.flatMap(childrenOf)))
}

it.each([2, 3])("agrees with npm ls on a workspace's lockfile of version %i", async (version) => {
  const user = userWith(npmFiles)
  await user.succeed(`npm install --package-lock-only --lockfile-version ${version}`)
  await expectAgreement(user, await npmAnswer(user))
})

it("agrees with npm ls on a shrinkwrap of version 1", async () => {
  const user = userWith({ "package.json": npmFiles["package.json"].replace('"workspaces"', '"files"') })
  await user.succeed("npm install --package-lock-only --lockfile-version 1")
  await user.succeed("mv package-lock.json npm-shrinkwrap.json")
  await expectAgreement(user, await npmAnswer(user))
})

it.each([
  [10, {}],
  [12, pnpm12],
])("agrees with pnpm list of pnpm %i", async (_, links) => {
  const user = userWith({ ...npmFiles, "pnpm-workspace.yaml": "packages: [packages/*]\n" }, links)
  await user.succeed("pnpm install")
  const list = async (flags) => JSON.parse(await user.succeed(`pnpm list -r --depth 20 --json ${flags} 2>/dev/null`))
  const [all, production] = [await list(""), await list("--prod")]
  const lists = [all.flatMap(below), production.flatMap(below), all.flatMap(childrenOf)]
  await expectAgreement(user, answerOf(...lists.map(labelsOf)))
})

it.each([
  ["Yarn 1", "yarn install", {}],
  ["Yarn 4", "yarn install --mode update-lockfile", yarn4],
  ["bun", "bun install --lockfile-only", {}],
])("gives for the lockfile of %s what npm ls says of the same project", async (_, command, links) => {
  const [user, withNpm] = [userWith(npmFiles, links), userWith(npmFiles)]
  await Promise.all([user.succeed(command), withNpm.succeed("npm install --package-lock-only")])
  await expectAgreement(user, await npmAnswer(withNpm))
})

it("agrees with uv tree", async () => {
  const user = userWith({
    "pyproject.toml": [
      '[project]\nname = "app"\nversion = "1.0"\nrequires-python = ">=3.8"\ndependencies = ["web"]',
      '[dependency-groups]\ndev = ["runner"]\ndocs = ["docs"]\n',
    ].join("\n"),
  })
  await user.succeed("uv lock")
  const list = async (flags) =>
    [...(await user.succeed(`uv tree --frozen ${flags}`)).matchAll(/─ (\S+) v(\S+)/g)].map(
      ([, name, version]) => `${name}@${version}`,
    )
  const lists = [await list("--all-groups"), await list("--no-default-groups"), await list("--all-groups --depth 1")]
  await expectAgreement(user, answerOf(...lists))
})

const cargoToml = (name, version, rest = "") =>
  `[package]\nname = "${name}"\nversion = "${version}"\nedition = "2021"\n${rest}\n`

const vendored = (name, version, rest) => ({
  [`vendor/${name}-${version}/Cargo.toml`]: cargoToml(name, version, rest),
  [`vendor/${name}-${version}/src/lib.rs`]: "",
  [`vendor/${name}-${version}/.cargo-checksum.json`]: JSON.stringify({ files: {}, package: "0".repeat(64) }),
})

it("agrees with cargo tree", async () => {
  const user = machine({
    // rustup finds its toolchains by the real home.
    variables: { HOME: process.env.HOME },
    files: {
      ".cargo/config.toml": '[source.crates-io]\nreplace-with = "vendored"\n[source.vendored]\ndirectory = "vendor"\n',
      "Cargo.toml": cargoToml(
        "app",
        "0.1.0",
        [
          '[workspace]\nmembers = ["api"]\n[workspace.dependencies]\nrenamed = { package = "real", version = "1" }',
          '[dependencies]\nweb = "1"\nrandom = "1"\n[build-dependencies]\nbuilder = "1"',
          '[dev-dependencies]\nrunner = "1"\nnewer = { package = "random", version = "2" }',
        ].join("\n"),
      ),
      "api/Cargo.toml": cargoToml(
        "api",
        "0.1.0",
        "[dev-dependencies]\nrenamed.workspace = true\n[target.'cfg(windows)'.dependencies.moved]\nversion = \"1\"",
      ),
      "src/lib.rs": "",
      "api/src/lib.rs": "",
      ...vendored("web", "1.0.0", '[dependencies]\nshared = "1"'),
      ...vendored("runner", "1.0.0", '[dependencies]\nshared = "1"\ndeep = "1"\nmoved = "1"'),
      ...vendored("random", "2.0.0"),
      ...Object.assign(
        ...["shared", "deep", "moved", "random", "builder", "real"].map((name) => vendored(name, "1.0.0")),
      ),
    },
  })
  const list = async (flags) =>
    [
      ...(await user.succeed(`cargo tree --quiet --offline --workspace --target all --prefix none ${flags}`)).matchAll(
        /^(\S+) v([12]\S+)/gm,
      ),
    ].map(([, name, version]) => `${name}@${version}`)
  await expectAgreement(user, answerOf(await list(""), await list("--edges no-dev"), await list("--depth 1")))
})

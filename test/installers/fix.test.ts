import { chmodSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, test, vi } from "vitest"
import { scratchFolder } from "../support/database.ts"
import { publishNpm, publishPypi } from "../support/harmless-packages.ts"
import { checksums, earlier, fixAsPromised, json, later, loadStory, summaryOf, user, wanted } from "./fix-world.ts"
import { pnpm12, yarn4 } from "./machine.ts"
import { startWorld, world } from "./world.ts"

startWorld()

const mapValues = (record, map) => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]))
const requirements = (needs = {}) =>
  Object.entries(needs).map(([name, range]) => name + (range.startsWith("^") ? `>=${range.slice(1)},<2` : `==${range}`))

const publishAll = async (packages) => {
  for (const [name, releases] of Object.entries(packages)) {
    await publishNpm(
      world.upstream,
      name,
      mapValues(releases, ({ needs }) => ({ dependencies: needs })),
    )
    await publishPypi(
      world.upstream,
      name,
      mapValues(releases, ({ needs }) => ({ requires: requirements(needs) })),
    )
  }
}

const { web, loose, ...ofRoot } = wanted
const manifest = (fields) => `${JSON.stringify({ version: "1.0.0", license: "MIT", ...fields }, null, "\t")}\n`
const workspace = {
  "package.json": manifest({ name: "app", private: true, workspaces: ["packages/*"], dependencies: ofRoot }),
  "packages/site/package.json": manifest({
    name: "site",
    dependencies: { web },
    devDependencies: { loose, leaf: "^1.0.0" },
  }),
}
const withCatalogue = {
  "package.json": manifest({ name: "app", private: true, dependencies: ofRoot }),
  "packages/site/package.json": manifest({
    name: "site",
    dependencies: { web: "catalog:" },
    devDependencies: { loose, leaf: "^1.0.0" },
  }),
  "pnpm-workspace.yaml": "packages:\n  - packages/*\ncatalog:\n  web: 4.1.0 # the server\n",
}
const pnpm = {
  files: withCatalogue,
  lock: "pnpm install --lockfile-only",
  lockfile: "pnpm-lock.yaml",
  frozen: "pnpm install --frozen-lockfile --ignore-scripts",
}
const pyproject = (name, needs, rest = "") =>
  `[project]\nname = "${name}"\nversion = "1.0"\nrequires-python = ">=3.9"\ndependencies = [\n${requirements(needs)
    .map((each) => `  "${each}", # kept\n`)
    .join("")}]\n${rest}`

const projects = {
  npm: {
    files: workspace,
    lock: "npm install --package-lock-only",
    lockfile: "package-lock.json",
    frozen: "npm ci --ignore-scripts",
  },
  pnpm10: pnpm,
  pnpm12: { ...pnpm, links: pnpm12 },
  yarn1: {
    files: workspace,
    lock: "yarn install --ignore-scripts",
    lockfile: "yarn.lock",
    frozen: "yarn install --frozen-lockfile --ignore-scripts",
  },
  yarn4: {
    files: workspace,
    links: yarn4,
    lock: "yarn install --mode=update-lockfile",
    lockfile: "yarn.lock",
    frozen: "yarn install --immutable --mode=skip-build",
  },
  uv: {
    files: {
      "pyproject.toml": pyproject("app", ofRoot, '\n[tool.uv.workspace]\nmembers = ["site"]\n'),
      "site/pyproject.toml": pyproject("site", { web, loose }),
    },
    lock: "uv lock",
    lockfile: "uv.lock",
    frozen: "uv sync --locked --all-packages",
  },
  poetry: {
    get files() {
      const dependencies = Object.entries(wanted).map(([name, range]) => `${name} = "${range}"\n`)
      const source = `[[tool.poetry.source]]\nname = "mirror"\nurl = "${world.upstream.url}/simple"\n`
      return {
        "pyproject.toml": `[tool.poetry]\npackage-mode = false\n\n[tool.poetry.dependencies]\npython = "^3.9"\n${dependencies.join("")}\n${source}`,
      }
    },
    lock: "poetry lock",
    lockfile: "poetry.lock",
    frozen: "poetry install",
    lacksOverrides: true,
  },
}

const locked = {}
const developerOf = (id, { files, ...rest } = {}) =>
  user({
    links: projects[id].links,
    ...rest,
    files: { ...projects[id].files, [projects[id].lockfile]: locked[id], ...files },
  })

beforeAll(async () => {
  await loadStory({ npm: "", PyPI: "" })
  await publishAll(earlier)
  await Promise.all(
    Object.entries(projects).map(async ([id, { files, links, lock, lockfile }]) => {
      const author = user({ files, links })
      await author.succeed(lock)
      locked[id] = author.read(lockfile)
    }),
  )
  await publishAll(later)
})

describe.concurrent("glacis fix", () => {
  test.for(Object.keys(projects))("with %s, clears what it promised, and a clean install works", async (id) => {
    const { lockfile, frozen, lacksOverrides } = projects[id]
    const developer = developerOf(id)
    const made = await fixAsPromised(developer)
    expect(summaryOf(made.changes)).toEqual([
      ...(lacksOverrides ? [] : ["override args 1.2.0 1.2.6"]),
      "refresh leaf 1.0.0 1.0.2",
      "upgrade web 4.1.0 4.2.2",
    ])
    expect(summaryOf(made.needs_major)).toEqual(["upgrade old 1.0.0 2.0.0"])
    expect(made.releases.join(" ")).toBe(
      `args@1.2.${lacksOverrides ? 0 : 6} bystander@1.0.0 doomed@1.0.0 extra@1.0.0 leaf@1.0.2 loose@1.0.0 old@1.0.0 route@1.1.12 stale@1.0.0 web@4.2.2`,
    )
    const renewed = developer.read(lockfile)
    expect(renewed.replaceAll(world.upstream.url, "")).not.toContain("127.0.0.1")
    await developer.succeed(frozen)
    expect(developer.read(lockfile)).toBe(renewed)
  })

  test("with --major, moves a direct dependency to its next major version, and keeps the manifest's layout", async () => {
    const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`
    const developer = developerOf("npm", { files: mapValues(workspace, saved) })
    const made = await fixAsPromised(developer, "--major")
    expect(made.remaining).toMatchObject([{ package: "doomed", reason: "no release fixes it" }])
    const root = { name: "app", private: true, workspaces: ["packages/*"], dependencies: { ...ofRoot, old: "^2.0.0" } }
    expect(developer.read("package.json")).toBe(saved(manifest({ ...root, overrides: { "args@1.2.0": "^1.2.6" } })))
  })

  const pins = "# Ours\nweb==4.1.0  # the server\nroute==1.1.7\n-r more.txt\n"
  test("edits the pins of requirements.txt so that pip can install them together", async () => {
    const developer = user({
      files: { "requirements.txt": pins, "more.txt": "Leaf == 1.0.0 ; python_version > '3'\n" },
    })
    await fixAsPromised(developer)
    expect(developer.read("requirements.txt")).toBe(pins.replace("4.1.0", "4.2.2").replace("1.1.7", "1.1.12"))
    expect(developer.read("more.txt")).toBe("Leaf == 1.0.2 ; python_version > '3'\n")
    await developer.succeed("python3 -m pip install --target site-packages -r requirements.txt")
  })

  test.for([
    [
      "hashes",
      () =>
        user({
          files: {
            "requirements.in": "leaf\n",
            "requirements.txt": `leaf==1.0.0 \\\n  --hash=sha256:${"0".repeat(64)}\n`,
          },
        }),
      "pip-compile --generate-hashes --upgrade-package=leaf==1.0.2 --output-file=requirements.txt requirements.in",
    ],
    [
      "a registry that is out of reach",
      () => developerOf("npm", { variables: { GLACIS_NPM_UPSTREAM: "" }, home: { ".npmrc": "" } }),
      "npm update route",
    ],
    [
      "a major upgrade that the registry cannot confirm",
      () => developerOf("npm", { variables: { GLACIS_NPM_UPSTREAM: "" }, home: { ".npmrc": "" } }),
      "npm install old@2.0.0",
      /major upgrades.*\n {2}npm install old@2/,
    ],
  ])("prints the command, and changes nothing, for %s", async ([, open, command, heading = /./]) => {
    const developer = open()
    const before = await checksums(developer)
    const { code, output } = await developer.run("glacis fix")
    expect(output).toContain(`\n  ${command}\n`)
    expect(output).toMatch(heading)
    expect([code, await checksums(developer)]).toEqual([2, before])
  })

  /** A project whose npm is this script. */
  const withNpm = (script) => {
    const npm = join(scratchFolder({ npm: `#!/bin/sh\n${script}\n` }), "npm")
    chmodSync(npm, 0o755)
    return developerOf("npm", { links: { npm } })
  }

  test.for([
    ["fails", "echo {} > package-lock.json; echo x > yarn.lock; echo no luck; exit 1", "no luck"],
    ["clears nothing", "true", "it cleared nothing"],
    ["leaves a lockfile that cannot be read", "echo { > package-lock.json", "cannot be checked"],
    [
      "brings what is blocked",
      "sed -i 's/leaf-1.0.0/leaf-1.0.1/; /\"node_modules.leaf/{n;s/1.0.0/1.0.1/}' package-lock.json",
      "leaf@1.0.1, which the policy stops",
    ],
  ])("puts every file back when the tool %s", async ([, script, reason]) => {
    const developer = withNpm(script)
    const before = await checksums(developer)
    const { code, failure, changes, remaining } = await json(developer, "glacis fix")
    expect(failure).toContain(reason)
    expect([code, changes, remaining.length, await checksums(developer)]).toEqual([2, [], 6, before])
  })

  test.for(["SIGINT", "SIGHUP"])("puts every file back after %s", async (signal) => {
    const developer = withNpm('echo > "$MARKS/started"; while :; do echo >> package-lock.json; sleep 0.01; done')
    const before = await checksums(developer)
    const { child, ended } = developer.start("glacis fix")
    await vi.waitFor(() => expect(developer.ran()).toEqual(["started"]), 100_000)
    child.kill(signal)
    expect([(await ended).code, await checksums(developer)]).toEqual([130, before])
  })

  const marking = "require('fs').writeFileSync(process.env.MARKS + '/project', '')\n"
  test.for([
    ["pnpm10", { ".pnpmfile.cjs": marking }],
    ["yarn4", { "plugin.cjs": marking, ".yarnrc.yml": "plugins:\n  - ./plugin.cjs\n" }],
  ])("with %s, runs no plugin of the project", async ([id, files]) => {
    const developer = developerOf(id, { files })
    expect(await developer.succeed("glacis fix")).toContain("Cleared 4 findings with 3 changes. 2 remain.")
    expect(developer.ran()).toEqual([])
  })
})

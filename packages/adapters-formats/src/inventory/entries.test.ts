import { requestsOf } from "@glacis/domain/inventory/scan"
import { Effect, Result } from "effect"
import { describe, expect, it } from "vitest"
import { json, lines } from "../../../../test/support/lockfiles.ts"
import { takeInventory } from "./inventory.ts"
import { readLockfile, readLockfileWithCompanions } from "./read-lockfile.ts"

const describeEntry = ({ kind, gap, name, version, notes }) =>
  kind === "package" ? `${name} ${version}${notes ? " (mismatch)" : ""}` : `${gap ?? kind} ${name}`

const read = (path, text, beside = {}) => {
  const open = (name) => Effect.succeed(beside[name] === undefined ? undefined : Buffer.from(beside[name]))
  const list = () => Effect.succeed(Object.keys(beside))
  return Effect.runSync(readLockfileWithCompanions(path, Buffer.from(text), open, list)).entries.map(describeEntry)
}
const failure = (path, text) => Result.getOrThrow(Result.flip(readLockfile(path, Buffer.from(text))))

const registry = "https://npm.example"
const packageLock = (node, asked = "^1.0.0") =>
  json({ lockfileVersion: 3, packages: { "": { dependencies: { ok: asked } }, "node_modules/ok": node } })
const pnpm = (major, key, resolution, ...more) =>
  lines(`lockfileVersion: '${major}'`, "packages:", `  '${key}':`, `    resolution: {${resolution}}`, ...more)
const bun = (entry) => json({ lockfileVersion: 1, workspaces: {}, packages: { ok: entry } })
const berry = (key, resolution) =>
  lines("__metadata:", "  version: 8", `"${key}":`, "  version: 1.0.0", `  resolution: "${resolution}"`)
const classic = (key, address) => lines(`${key}:`, '  version "1.0.0"', `  resolved "${address}"`)
const pnpmNaming = ["    name: ok", "    version: 1.0.0"]

/** For each of npm's clients, `[path, ok@1.0.0 locked to an address, the same as a manifest asks for it]`. */
const npmFormats = [
  [
    "package-lock.json",
    (resolved) => packageLock({ version: "1.0.0", resolved }),
    (resolved) => packageLock({ version: "1.0.0", resolved }, resolved),
  ],
  [
    "npm-shrinkwrap.json",
    (resolved) => json({ lockfileVersion: 1, dependencies: { ok: { version: "1.0.0", resolved } } }),
    (version) => json({ lockfileVersion: 1, dependencies: { ok: { version } } }),
  ],
  ["yarn.lock", (address) => classic("ok@^1.0.0", address), (address) => classic(`"ok@${address}"`, address)],
  [
    "yarn.lock",
    (address) => berry("ok@npm:^1.0.0", `ok@npm:1.0.0::__archiveUrl=${encodeURIComponent(address)}`),
    (address) => berry(`ok@${address}`, `ok@${address}`),
  ],
  ...[
    ["5.4", "/ok/1.0.0"],
    ["6.0", "/ok@1.0.0"],
  ].map(([major, key]) => [
    "pnpm-lock.yaml",
    (address) => pnpm(major, key, `tarball: '${address}'`),
    (address) => pnpm(major, address.replace(/^.*\/\//, "@"), `tarball: '${address}'`, ...pnpmNaming),
  ]),
  [
    "pnpm-lock.yaml",
    (address) => pnpm("9.0", "ok@1.0.0", `tarball: '${address}'`),
    (address) => pnpm("9.0", `ok@${address}`, `tarball: '${address}'`, "    version: 1.0.0"),
  ],
  ["bun.lock", (address) => bun(["ok@1.0.0", address, {}, ""]), (address) => bun([`ok@${address}`, {}])],
]

describe.each(npmFormats)("the address in %s (%#)", (path, locked, asked) => {
  it.each([
    [`${registry}/ok/-/ok-1.0.0.tgz`, "ok 1.0.0"],
    [`${registry}/bad/-/bad-0.3.5.tgz`, "bad 0.3.5 (mismatch)"],
    [`${registry}/ok/-/ok-0.9.0.tgz`, "ok 0.9.0 (mismatch)"],
    [`${registry}/@s/ok/-/ok-1.0.0.tgz`, "@s/ok 1.0.0 (mismatch)"],
    [`${registry}/ok/-/ok-1.0.0.tgz/../../../bad/-/bad-0.3.5.tgz`, "bad 0.3.5 (mismatch)"],
    [`${registry}/x.tgz?/ok/-/ok-1.0.0.tgz`, "unknown_address ok"],
    [`${registry}/bad/-/ok-1.0.0.tgz`, "unknown_address ok"],
    ["https://files.example/ok-1.0.0.tgz", "unknown_address ok"],
    ["git+https://git.example/ok.git#abc", "unknown_address ok"],
  ])("%s is %s", (address, expected) => expect(read(path, locked(address))).toEqual([expected]))

  it("is only listed when the manifest asks for it, and judged too when it names a release", () => {
    const ok = "https://files.example/ok-1.0.0.tgz"
    const workspace = { "package.json": json({ workspaces: ["libs/*"] }) }
    const asking = json({ dependencies: { ok } })
    for (const project of [
      { "package.json": asking },
      { "package.json": json({ resolutions: { "parent/ok": ok } }) },
      { ...workspace, "libs/a/package.json": asking },
      { "package.json": "{}", "pnpm-workspace.yaml": "packages: [libs/*]", "libs/a/package.json": asking },
    ])
      expect(read(path, asked(ok), project)).toEqual(["not_from_registry ok"])
    for (const project of [
      { "package.json": json({ dependencies: { parent: "^1" } }) },
      { "package.json": json({ dependencies: { ok: "https://files.example/other.tgz" } }) },
      { ...workspace, "fixtures/a/package.json": asking },
    ])
      expect(read(path, asked(ok), project)).toEqual(["unknown_address ok"])
    expect(read(path, asked(`${registry}/bad/-/bad-0.3.5.tgz`))).toEqual([
      "bad 0.3.5 (mismatch)",
      "not_from_registry ok",
    ])
  })
})

it.each([
  "artifactory/api/npm/all/@s/a/-/@s/a-1.0.0-rc.1.tgz",
  "repository/npm/@s%2fa/-/a-1.0.0-rc.1.tgz#0a",
  "@s/a/download/@s/a-1.0.0-rc.1.tgz?cache=0",
  "@s/a/-/1.0.0-rc.1/a-1.0.0-rc.1.tgz",
  "packages/%40s/a/1.0.0-rc.1/a-1.0.0-rc.1.tgz",
  "download/@s/a/1.0.0-rc.1/0a1b2c",
  "~/11/@s/a/1.0.0-rc.1.tgz",
])("knows /%s as a registry's download", (path) => {
  const node = { name: "@s/a", version: "1.0.0-rc.1", resolved: `${registry}/${path}` }
  expect(read("package-lock.json", packageLock(node))).toEqual(["@s/a 1.0.0-rc.1"])
})

it("believes package.json over the lockfile's copy of it", () => {
  const resolved = "https://files.example/ok.tgz"
  const withManifest = (asked, manifest) =>
    read("package-lock.json", packageLock({ version: "1.0.0", resolved }, asked), { "package.json": json(manifest) })
  expect(withManifest(resolved, { dependencies: { ok: "^1.0.0" } })).toEqual(["unknown_address ok"])
  expect(withManifest("^1.0.0", { overrides: { parent: { "ok@1": resolved } } })).toEqual(["not_from_registry ok"])
})

it.each([
  [
    "package-lock.json",
    (by, ok) =>
      json({
        lockfileVersion: 3,
        packages: {
          [by && `node_modules/${by}`]: { version: "1.0.0", dependencies: { ok } },
          "node_modules/ok": { version: "1.0.0", resolved: ok },
        },
      }),
  ],
  [
    "package-lock.json",
    (by, ok) =>
      json({
        lockfileVersion: 1,
        dependencies: { parent: { version: "1.0.0", requires: by ? { ok } : {} }, ok: { version: ok } },
      }),
  ],
  [
    "yarn.lock",
    (by, ok) =>
      (by && lines("parent@^1:", '  version "1.0.0"', "  dependencies:", `    ok "${ok}"`)) + classic(`"ok@${ok}"`, ok),
  ],
  [
    "pnpm-lock.yaml",
    (by, ok) =>
      pnpm(
        "9.0",
        `ok@${ok}`,
        `tarball: '${ok}'`,
        by ? "snapshots:" : "importers:",
        `  ${by || "."}:`,
        `    dependencies: {ok: {specifier: '${ok}', version: '${ok}'}}`,
      ),
  ],
  [
    "bun.lock",
    (by, ok) =>
      json({
        lockfileVersion: 1,
        workspaces: { "": { dependencies: by ? {} : { ok } } },
        packages: { parent: ["parent@1.0.0", "", { dependencies: { ok } }], ok: [`ok@${ok}`, {}] },
      }),
  ],
])("believes a lone %s about the project's addresses, but not about a package's (%#)", (path, askedBy) => {
  const address = "https://files.example/ok.tgz"
  expect(read(path, askedBy("", address))).toContain("not_from_registry ok")
  expect(read(path, askedBy("parent", address))).toContain("unknown_address ok")
})

it.each([
  ["me/ok#v1", "git+ssh://git@github.com/me/ok.git#0a", "not_from_registry"],
  ["github:Me/ok", "https://codeload.github.com/me/ok/tar.gz/0a", "not_from_registry"],
  ["git@git.example:me/ok.git", "git+ssh://git@git.example/me/ok.git#0a", "not_from_registry"],
  ["git+https://token@git.example/me/ok", "https://git.example/me/ok.git#commit=0a", "not_from_registry"],
  ["gitlab:me/ok", "https://gitlab.com/api/v4/projects/me%2Fok/repository/archive.tar.gz?sha=0a", "not_from_registry"],
  ["../packed/ok.tgz", "file:packed/ok.tgz", "not_from_registry"],
  ["me/ok", "git+ssh://git@github.com/other/ok.git#0a", "unknown_address"],
  ["me/ok", "https://files.example?@github.com/me/ok", "unknown_address"],
  ["me/ok", "https://codeload.github.com/me/ok/tar.gz/../../../other/ok/tar.gz/0a", "unknown_address"],
])("with %s in package.json, takes %s for %s", (ok, resolved, gap) => {
  const beside = { "package.json": json({ dependencies: { ok } }) }
  expect(read("package-lock.json", packageLock({ version: "1.0.0", resolved }), beside)).toEqual([`${gap} ok`])
})

it("names the mismatch, and gives addresses and hashes apart from the packages", () => {
  const download = { address: "https://me:token@npm.example/bad/-/bad-0.3.5.tgz", integrity: "sha512-AA==" }
  const bytes = Buffer.from(packageLock({ version: "1.0.0", resolved: download.address, ...download }))
  const inventory = Effect.runSync(takeInventory([{ path: "package-lock.json", bytes }], () => Effect.undefined))
  const bad = { ecosystem: "npm", name: "bad", version: "0.3.5" }
  const notes = ["the file calls it ok@1.0.0, but its address is that of bad@0.3.5"]
  expect(inventory.packages).toEqual([{ ...bad, files: ["package-lock.json"], notes }])
  expect(inventory.downloads).toEqual([{ ...bad, file: "package-lock.json", ...download }])
})

const index = "https://pypi.example/packages/0a"
const toml = (...more) => lines("[[package]]", 'name = "ok"', 'version = "1.0"', ...more)
const uv = (...urls) =>
  toml('source = { registry = "https://pypi.example" }', `wheels = [${urls.map((url) => `{ url = "${url}" }`)}]`)
const composer = (url, more) =>
  json({
    "content-hash": "",
    packages: [
      {
        name: "v/ok",
        version: "v1.0.0",
        source: { url: "https://git.example/v/ok.git" },
        dist: { url },
        "notification-url": "https://packagist.org/downloads/",
        ...more,
      },
    ],
  })

it.each([
  ["uv.lock", uv(`${index}/OK-1.0.0-py3-none-any.whl`, `${index}/ok-1.0.tar.gz`), ["ok 1.0"]],
  ["uv.lock", uv(`${index}/ok-1.0.zip`, `${index}/b_d-2-py3-none-any.whl`), ["ok 1.0", "b-d 2 (mismatch)"]],
  ["uv.lock", uv(`${index}/payload.whl`), ["unknown_address ok"]],
  ["uv.lock", toml(`source = { url = "${index}/bad-2.tar.gz" }`), ["bad 2 (mismatch)", "not_from_registry ok"]],
  [
    "poetry.lock",
    toml("[package.source]", 'type = "url"', `url = "${index}/bad-2.tar.gz"`),
    ["bad 2 (mismatch)", "not_from_registry ok"],
  ],
  ["Pipfile.lock", json({ _meta: {}, default: { ok: { path: "./ok-1-py3-none-any.whl" } } }), ["not_from_registry ok"]],
  ["requirements.txt", `${index}/bad-2-py3-none-any.whl#sha256=0a`, ["bad 2", "not_from_registry bad"]],
  ["requirements.txt", "ok @ https://files.example/ok-1-py3-none-any.whl", ["not_from_registry ok"]],
  ["requirements.txt", lines("wheels/ok-1.tar.gz", "own @ file:///own"), ["not_from_registry ok", "local own"]],
  ["requirements.txt", lines(`a==$\{A}`, "b==1.0 -C mode=fast"), ["no_exact_version a", "b 1.0"]],
  ["composer.lock", composer("https://git.example/api/v4/projects/v%2Fok/repository/archive.zip"), ["v/ok v1.0.0"]],
  ["composer.lock", composer("https://mirror.example/dists/v/ok/0a.zip"), ["v/ok v1.0.0"]],
  ["composer.lock", composer("https://mirror.example/dists/v/bad/2.0.0.0/0a.zip"), ["v/bad 2.0.0.0 (mismatch)"]],
  ["composer.lock", composer("https://git.example/other/ok/archive/0a.zip"), ["unknown_address v/ok"]],
  ["composer.lock", composer(null, { version: "dev-main" }), ["no_exact_version v/ok"]],
  ["composer.lock", composer(null, { version: "dev-fix", "notification-url": null }), ["not_from_registry v/ok"]],
])("tells what %s would install (%#)", (path, text, expected) => expect(read(path, text)).toEqual(expected))

describe("Yarn 1", () => {
  it("gives only the package that `resolutions` swapped in", () => {
    const text = classic('ok@^0.2.0, "ok@npm:@fork/ok@1.0.0"', `${registry}/@fork/ok/-/ok-1.0.0.tgz`)
    expect(read("yarn.lock", text)).toEqual(["@fork/ok 1.0.0"])
  })

  const needing = (key, ...names) =>
    lines(`"${key}":`, '  version "1.0.0"', "  dependencies:", ...names.map((name) => `    "${name}" "^1"`))
  const workspaces = { "package.json": json({ workspaces: ["libs/*"] }) }
  const own = ["@own/a", "@own/b", "@own/c"]

  it("tells workspaces from entries that are lost", () => {
    const kinds = (...input) => read("yarn.lock", ...input).slice(1)
    expect(kinds(needing("plug@file:./plug.tgz", ...own))).toEqual(own.map((name) => `local ${name}`))
    expect(kinds(needing("plug@^1", ...own), workspaces)).toEqual(own.map((name) => `local ${name}`))
    const lost = own.map((name) => `no_exact_version ${name}`)
    expect(kinds(needing("plug@^1", ...own), { "package.json": "{}" })).toEqual(lost)
    expect(() => kinds(needing("a@^1", "b", "c", "d"), workspaces)).toThrow(
      expect.objectContaining({ detail: expect.stringContaining("cut short") }),
    )
  })

  it("knows workspaces by their manifests, wherever their names sort", () => {
    const names = ["x", "y", "z"]
    const members = Object.fromEntries(names.map((name) => [`libs/${name}/package.json`, json({ name })]))
    const kinds = (...needed) =>
      read("yarn.lock", needing("plug@^1", ...needed), { ...workspaces, ...members }).slice(1)
    expect(kinds(...names)).toEqual(names.map((name) => `local ${name}`))
    expect(kinds("lost", "x")).toEqual(["no_exact_version lost", "local x"])
  })

  it("takes an empty file for a new project's only beside a package.json", () => {
    expect(read("yarn.lock", "", { "package.json": "{}" })).toEqual([])
    expect(read("yarn.lock", "")).toEqual(["unread_dependencies the file"])
  })
})

describe("go.mod", () => {
  const goMod = (...more) => lines("module example.com/app", "require example.com/a v1.0.0", ...more)
  const goSum = lines(
    "example.com/a v0.9.0 h1:AA=",
    "example.com/b v1.9.0 h1:AA=",
    "example.com/b v1.10.0 h1:AA=",
    "example.com/b v1.10.0/go.mod h1:AA=",
    "example.com/unused v1.0.0/go.mod h1:AA=",
  )
  const [a, stdlib] = ["example.com/a 1.0.0", "no_toolchain stdlib"]

  it("judges Go itself only by a toolchain line", () => {
    expect(read("go.mod", goMod("go 1.21"), { "go.sum": goSum })).toEqual([a, stdlib])
    expect(read("go.mod", goMod("go 1.21", "toolchain go1.22.3"))).toEqual([a, "stdlib 1.22.3"])
  })

  it.each(["go 1.16", "go 1.9", ""])("needs go.sum with %j", (goLine) => {
    expect(read("go.mod", goMod(goLine), { "go.sum": goSum })).toEqual([a, "example.com/b 1.10.0", stdlib])
    expect(read("go.mod", goMod(goLine))).toEqual([a, "unread_dependencies indirect dependencies", stdlib])
  })

  it("lists what stands in a misspelt block", () => {
    expect(read("go.mod", goMod("go 1.21", "requires (", "example.com/b v1.0.0", ")"))).toContain(
      "unreadable_entry requires example.com/b v1.0.0",
    )
  })
})

describe("an SBOM", () => {
  const cyclonedx = (components, component) => ({ bomFormat: "CycloneDX", components, metadata: { component } })
  const spdx = (components, root) => ({
    spdxVersion: "SPDX-2.3",
    documentDescribes: ["root"],
    packages: [...(root ? [root] : []), ...components].map((one) => ({
      SPDXID: one === root ? "root" : "part",
      name: one.name,
      versionInfo: one.version,
      primaryPackagePurpose: one.type?.toUpperCase(),
      externalRefs: one.purl && [{ referenceType: "purl", referenceLocator: one.purl }],
    })),
  })
  const part = { purl: "pkg:npm/a@1.0.0" }

  describe.each([cyclonedx, spdx])("in %o", (sbom) => {
    it.each([
      ...["^4.1.2", "~1", ">= 1.0, < 2", "4.1", "1.x", "*", "latest", "UNKNOWN", "NOASSERTION", `$\{v}`].map(
        (version) => [{ purl: "pkg:npm/a", version }, "no_exact_version a"],
      ),
      [{ purl: "pkg:maven/g/a@%5B1.0,2.0)" }, "no_exact_version g:a"],
      [{ purl: "pkg:golang/example.com/a@v0.0.0-00010101000000-000000000000" }, "no_exact_version example.com/a"],
      [{ purl: "pkg:nuget/A", version: "[1.0.0]" }, "A 1.0.0"],
      [{ purl: "pkg:gem/a", version: "= 1.0" }, "a 1.0"],
      [{ purl: "pkg:gem/a@1.0-x86_64-linux" }, "a 1.0"],
      [{ purl: "pkg:npm/a@0.4.0rc7" }, "a 0.4.0rc7"],
      [{ purl: "pkg:npm/a", version: "github:someone/a" }, "not_from_registry a"],
      [{ purl: "pkg:npm/a@0.0.0-use.local" }, "local a"],
      [{ purl: "pkg:golang/example.com/app@(devel)" }, "local example.com/app"],
      [{ purl: "pkg:golang/std@go1.21.0" }, "stdlib 1.21.0"],
      [{ name: "nginx", type: "application", version: "1.2" }, "unreadable_entry nginx"],
      [{ name: "app/package-lock.json", type: "application" }, undefined],
      [{ name: "debian", type: "operating-system", version: "11" }, undefined],
    ])("%j is %s", (component, expected) => {
      expect(read("out.json", json(sbom([component])))).toEqual(expected ? [expected] : [])
    })

    it("has its root judged when that is a release, and never as a gap beside its parts", () => {
      const withRoot = (root, parts = [part]) => read("out.json", json(sbom(parts, root)))
      expect(withRoot({ purl: "pkg:npm/root@2.0.0" })).toEqual(["root 2.0.0", "a 1.0.0"])
      for (const purl of ["pkg:github/me/app@main", "pkg:oci/app@sha256:0a", "pkg:npm/app", undefined]) {
        expect(withRoot({ name: "app", version: "main", purl })).toEqual(["local app", "a 1.0.0"])
      }
      expect(withRoot({ name: "app", version: "1" }, [])).toEqual(["unreadable_entry app"])
    })

    it("is read inside what APIs and attestations wrap it in", () => {
      const inner = sbom([part])
      const envelope = { payloadType: "in-toto", payload: btoa(json({ predicate: inner })) }
      const wrappers = [
        { sbom: inner },
        { predicate: { Data: json(inner) } },
        envelope,
        { dsseEnvelope: envelope },
        { "linux/amd64": { SPDX: inner } },
        [{ verificationResult: { statement: { predicate: inner } } }],
      ]
      for (const wrapper of wrappers) expect(read("sbom.json", json(wrapper))).toEqual(["a 1.0.0"])
    })
  })
})

it.each([
  ["package-lock.json", json({ name: "app", lockfileVersion: 3, packages: { "": {} } })],
  ["package-lock.json", json({ name: "app", lockfileVersion: 1 })],
  ["yarn.lock", "# yarn lockfile v1"],
  ["pnpm-lock.yaml", lines("lockfileVersion: '9.0'", "importers:", "  .: {}")],
  ["bun.lock", json({ lockfileVersion: 1, workspaces: {} })],
  ["requirements.txt", ""],
  ["requirements.txt", "# none yet\n"],
  ["poetry.lock", lines("package = []", "[metadata]", 'content-hash = "0"')],
  ["uv.lock", lines("version = 1", 'requires-python = ">=3.12"')],
  ["Pipfile.lock", json({ _meta: {}, default: {}, develop: {} })],
  ["Cargo.lock", lines("# This file is automatically @generated by Cargo.", "version = 4")],
  ["go.mod", ""],
  ["Gemfile.lock", lines("GEM", "  specs:", "", "PLATFORMS", "  ruby", "", "DEPENDENCIES")],
  ["Gemfile.lock", lines("PLATFORMS", "  ruby", "", "DEPENDENCIES", "", "BUNDLED WITH", "   2.5.0")],
  ["composer.lock", json({ "content-hash": "", packages: [], "packages-dev": [] })],
  ["gradle.lockfile", lines("# This is a Gradle generated file", "empty=runtimeClasspath")],
  ["packages.lock.json", json({ version: 1, dependencies: { "net8.0": {} } })],
  ["bom.json", json({ bomFormat: "CycloneDX" })],
])("reads a %s without packages (%#)", (path, text) => expect(read(path, text)).toEqual([]))

it.each([
  ["system-requirements.txt", lines("Hardware", "It needs two cores and 4 GB."), "foreign"],
  ["bom.json", json({ parts: [{ ref: "R1" }] }), "foreign"],
  ["bom.json", json([{ ref: "R1" }]), "foreign"],
  ["sbom.json", json({ artifacts: [{ purl: "pkg:npm/a@1.0.0" }] }), "unsupported"],
  ["requirements.txt", lines("Package    Version", "---------- -------", "django     3.2"), "broken"],
  ["bom.json", '{"bomFormat": "Cyc', "broken"],
  ["package-lock.json", "{}", "broken"],
])("calls %s with %j %s", (path, text, kind) => expect(failure(path, text).kind).toBe(kind))

it.each([
  ["package-lock.json", lines("{", '"lockfileVersion": 3,', '"packages": x', "}")],
  ["bun.lock", lines("{", '"lockfileVersion": 1,', '"workspaces": {} "packages": {}', "}")],
  ["pnpm-lock.yaml", lines("lockfileVersion: '9.0'", "packages:", "  a: b: c")],
  ["yarn.lock", lines("a@1:", '  version "1.0.0"', '  resolved "x" "y" }')],
  ["yarn.lock", lines("__metadata:", "  version: 8", "  a: b: c")],
  ["Cargo.lock", lines("[[package]]", 'name = "a"', "version = = 1")],
  ["go.mod", lines("module a", "go 1.21", "require (", "example.com/a v1.0.0", "replace (", ")")],
])("gives the line of a syntax error in %s", (path, text) => expect(failure(path, text).detail).toContain(": line 3: "))

it("has what is known of an entry with a gap asked about, so that malware there still blocks", () => {
  const files = [
    { path: "package-lock.json", text: packageLock({ version: "1.0.0", resolved: "https://files.example/x.tgz" }) },
    { path: "requirements.txt", text: lines("loose>=1", "fork @ git+https://git.example/fork") },
  ].map(({ path, text }) => ({ path, bytes: Buffer.from(text) }))
  expect(requestsOf(Effect.runSync(takeInventory(files, () => Effect.undefined)))).toMatchObject([
    { ecosystem: "npm", name: "ok", version: "1.0.0", unpinned: false },
    { ecosystem: "PyPI", name: "loose", version: "", unpinned: true },
  ])
})

it.each([
  [{ version: "1.0.0" }, []],
  [{ version: "2.0.0" }, ["ok 2.0.0"]],
  [{ version: "1.0.0", resolved: `${registry}/evil/-/evil-3.0.0.tgz` }, ["evil 3.0.0 (mismatch)"]],
  [{ version: "1.0.0", resolved: "https://files.example/x.tgz" }, ["unknown_address ok"]],
])("judges what npm 6 would install from a version 2 lockfile whose tree has %j", (ok, more) => {
  const packages = { "node_modules/ok": { version: "1.0.0" } }
  const text = json({ lockfileVersion: 2, packages, dependencies: { ok } })
  expect(read("package-lock.json", text)).toEqual(["ok 1.0.0", ...more])
})

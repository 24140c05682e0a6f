import { readLockfile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { expect, it } from "vitest"
import { json, lines } from "../support/lockfiles.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { crashWords, faultsOf } from "./support/survive.ts"

const locking = (resolved) =>
  json({ lockfileVersion: 3, packages: { "node_modules/a": { version: "1.0.0", resolved } } })
const sbomOf = (component) => json({ bomFormat: "CycloneDX", components: [component] })
const composer = (source, dist) =>
  json({
    "content-hash": "",
    packages: [
      {
        name: "v/a",
        version: "1.0",
        source: { url: source },
        dist: { url: dist },
        "notification-url": "https://packagist.org/",
      },
    ],
  })
const uv = (url) => lines("[[package]]", 'name = "a"', 'version = "1"', "source = {}", `sdist = { url = ${json(url)} }`)
const tarball = "https://me@npm.example/@s/a/-/@s/a-1.0.0-rc.1.tgz?x=1#0a"
const wheel = "https://pypi.example/packages/0a/a_b-1.0-py3-none-any.whl"

/** `[what is fuzzed, a sample of it, and from a mutant: the path, the file, and the file beside it]` */
it.each([
  ["a tarball's address", tarball, (text) => ["package-lock.json", locking(text)]],
  ["a wheel's address", wheel, (text) => ["uv.lock", uv(text)]],
  ["a requirement's address", `a @ ${wheel}`, (text) => ["requirements.txt", text]],
  [
    "a repository",
    "https://me@git.example/v/a.git",
    (text) => ["composer.lock", composer(text, "https://git.example/a")],
  ],
  ["an archive's address", "https://git.example/dists/v/a/1.0/0a.zip", (text) => ["composer.lock", composer("", text)]],
  ...["npm/a", "gem/a", "golang/a", "nuget/a"].map((purl) => [
    `the version of ${purl}`,
    "[=1.0.0-rc.1-java+b X:y]",
    (version) => ["bom.json", sbomOf({ purl: `pkg:${purl}`, version })],
  ]),
  [
    "an attestation",
    json({ predicate: { Data: sbomOf({ purl: "pkg:npm/a@1.0.0" }) } }),
    (text) => ["bom.json", json({ payloadType: "in-toto", payload: Buffer.from(text).toString("base64") })],
  ],
  [
    "a go.sum",
    lines("example.com/b v1.0.0 h1:AA=", "example.com/b v1.1.0-rc.1/go.mod h1:AA=", "example.com/b v1.2.0 h1:AA="),
    (text) => ["go.mod", lines("module a", "require example.com/a v1.0.0"), text],
  ],
  [
    "a package.json",
    json({ workspaces: ["*"], overrides: { b: { ".": "1", "a@1": tarball } } }),
    (text) => ["package-lock.json", locking("https://files.example/a.tgz"), text],
  ],
])("%s is read, or refused with a cause", (_, sample, filesOf) => {
  const inputs = [...mutants([sample], 150), ...swollen([sample], 30, 19_000), ...swollen([sample], 10, 300_000)]
  const faults = faultsOf(inputs, (input) => {
    const [path, text, beside] = filesOf(input)
    const { failure } = readLockfile(path, Buffer.from(text), undefined, undefined, {
      companion: () => beside,
      filesBelow: () => ["a/package.json"],
    })
    expect(failure?.detail ?? "").not.toMatch(crashWords)
  })
  expect(faults).toEqual([])
})

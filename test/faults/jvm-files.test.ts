import { accessThrough } from "@glacis/adapters-formats/inventory/maven/access"
import { readArguments } from "@glacis/adapters-formats/inventory/maven/arguments"
import { remotesFor } from "@glacis/adapters-formats/inventory/maven/remotes"
import { repositoryChain } from "@glacis/adapters-formats/inventory/maven/repository-chain"
import { readSettings } from "@glacis/adapters-formats/inventory/maven/settings"
import { survey } from "@glacis/adapters-formats/inventory/survey"
import { Effect, Result } from "effect"
import { expect, it } from "vitest"
import { lines } from "../support/lockfiles.ts"
import { bomImport, dependency, elements, pom, property, repositoryFiles } from "../support/maven.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { crashWords, faultsOf, faultsOfAsync } from "./support/survive.ts"

const fullPom = pom("app:1", {
  parent: "base:1",
  modules: ["core"],
  properties: { v: "[1,2)" },
  managed: [bomImport("bom:1"), "leaf:1"],
  dependencies: [`lib:${property("v")}`, dependency("leaf", { scope: "test", exclusions: ["*"] })],
  profiles: [
    { id: "p", activation: elements({ jdk: "[9,", file: elements({ missing: "x" }) }), dependencies: ["lib:1"] },
  ],
})
const published = repositoryFiles({ "base:1": {}, "bom:1": {}, "lib:1": ["leaf:1"], "leaf:1": [] })
const metadataPath = "g/lib/maven-metadata-local.xml"

const samples = {
  "pom.xml": fullPom,
  ".mvn/maven.config": '-Dv=1 -P p,!q --define "a=b c" -s x',
  "gradle/verification-metadata.xml": `<verification-metadata><configuration><trusted-artifacts><trust group="g"/></trusted-artifacts></configuration>
<components><component group="g" name="lib" version="1"><artifact name="lib-1.pom"/></component></components></verification-metadata>`,
  "gradle/libs.versions.toml": lines(
    "[versions]",
    'v = { strictly = "[1,2)" }',
    "[libraries]",
    'a = "g:a:1!!"',
    'b = { module = "g:b", version.ref = "v" }',
  ),
  "g/lib/1/lib-1.pom": fullPom,
  [metadataPath]: published[metadataPath],
}

const inputsFrom = (text) => [...mutants([text], 200), ...swollen([text], 20, 150_000)]

it.each(Object.entries(samples))("%s gives packages, or a gap with a cause", async (path, text) => {
  const faults = await faultsOfAsync(inputsFrom(text), async (input) => {
    const all = Object.entries({ "pom.xml": fullPom, ...published, [path]: input }).map(([name, content]) => ({
      path: name,
      bytes: Buffer.from(content),
    }))
    const repository = repositoryChain({
      local: (folder, wanted) =>
        all.flatMap((file) => (wanted(file.path.replace(`${folder}/`, "")) ? [file.bytes] : [])),
      fetch: () => Effect.succeed(Result.succeed(undefined)),
      remotesFor: () => [],
      isPrivate: () => false,
    })
    const { inventory } = await Effect.runPromise(
      survey({
        files: all.filter((file) => /^(pom|gradle)/.test(file.path)),
        openIncluded: (wanted) => Effect.succeed(all.find((file) => file.path === wanted)?.bytes),
        maven: Effect.succeed(accessThrough(repository)),
      }),
    )
    expect(inventory.broken).toEqual([])
    for (const { reason } of inventory.unchecked) {
      expect(reason).not.toMatch(crashWords)
      expect(reason.length).toBeLessThan(1000)
    }
  })
  expect(faults).toEqual([])
})

it("settings.xml gives addresses that can be asked, or is refused by name", () => {
  const mirror = elements({ id: "m", url: "https://corp.example/a", mirrorOf: "*,!b" })
  const server = elements({ id: "m", username: "u", password: property("env.P") })
  const sample = elements({ settings: elements({ mirrors: elements({ mirror }), servers: elements({ server }) }) })
  const faults = faultsOf(inputsFrom(sample), (input) => {
    const text = String(input)
    readArguments(text)
    const read = Result.try(() => readSettings([{ path: "settings.xml", text }], () => "x"))
    if (Result.isFailure(read)) return expect(read.failure.message).toMatch(/^settings\.xml cannot be parsed \(line/)
    for (const { url, refusal } of remotesFor([], { settings: read.success, upstream: undefined }))
      expect(refusal !== undefined || URL.canParse(url)).toBe(true)
  })
  expect(faults).toEqual([])
})

import { requestsOf } from "@glacis/domain/inventory/scan"
import { Effect } from "effect"
import { describe, expect, it } from "vitest"
import { lines } from "../../../../../../test/support/lockfiles.ts"
import { survey } from "../../survey.ts"

const scan = async (texts) => {
  const files = Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }))
  const { inventory } = await Effect.runPromise(survey({ files, openIncluded: () => Effect.undefined }))
  return {
    packages: requestsOf(inventory)
      .filter(({ unpinned }) => !unpinned)
      .map(({ name, version, direct, locations }) => [`${name}:${version}`, direct, locations[0].line]),
    gaps: inventory.unchecked.map(({ file, gap, name }) => `${file} ${gap} ${name}`),
  }
}

const script = { "app/build.gradle.kts": 'dependencies { implementation("g:lib:1.0") }' }
const lock = { "app/gradle.lockfile": lines("g:lib:1.5=runtimeClasspath", "empty=") }

describe("verification metadata", () => {
  const path = "gradle/verification-metadata.xml"
  const metadata = (configuration = "") => ({
    [path]: lines(
      `<verification-metadata><configuration>${configuration}</configuration><components>`,
      "<component",
      '  group="g" name="lib" version="1.2"><artifact name="lib-1.2.jar"/></component>',
      "</components></verification-metadata>",
    ),
  })
  const listed = [["g:lib:1.2", null, 2]]

  it("stands for the build scripts below it, as long as it holds what they ask for", async () => {
    const trustsSources = '<trusted-artifacts><trust file=".*-sources[.]jar" regex="true"/></trusted-artifacts>'
    expect(await scan({ ...metadata(trustsSources), ...script })).toEqual({ packages: listed, gaps: [] })
    const newer = { "app/build.gradle": "dependencies { api 'g:lib:2.0' }" }
    expect((await scan({ ...metadata(), ...newer })).gaps).toEqual([
      "app/build.gradle unread_dependencies app/build.gradle",
    ])
  })

  it.each([
    '<trusted-keys><trusted-key id="A1" group="org.acme"/></trusted-keys>',
    '<trusted-artifacts><trust group="org.acme"/></trusted-artifacts>',
  ])("is not the whole with %s, so it takes a lockfile", async (trust) => {
    expect(await scan(metadata(trust))).toEqual({
      packages: listed,
      gaps: [`${path} unread_dependencies trusted artifacts`],
    })
    expect((await scan({ ...metadata(trust), ...script, ...lock })).gaps).toEqual([])
  })

  it("that is cut short is a gap", async () => {
    expect((await scan({ [path]: metadata()[path].slice(0, -20) })).gaps).toEqual([
      `${path} unread_dependencies ${path}`,
    ])
  })
})

describe("a version catalogue", () => {
  const path = "gradle/libs.versions.toml"
  const catalog = {
    [path]: lines(
      "[versions]",
      'rich = { strictly = "[1,2)", prefer = "1.7" }',
      "[libraries]",
      'lib = "g:lib:1.0"',
      'rich = { group = "g", name = "rich", version.ref = "rich" }',
      'by-bom = { module = "g:by-bom" }',
      'open = "g:open:1.+"',
    ),
  }

  it("gives its exact versions, and says what it does not know", async () => {
    expect(await scan(catalog)).toEqual({
      packages: [
        ["g:lib:1.0", true, 4],
        ["g:rich:1.7", true, 5],
      ],
      gaps: [
        `${path} no_exact_version g:by-bom`,
        `${path} no_exact_version g:open`,
        `${path} unread_dependencies indirect dependencies and plugins`,
      ],
    })
  })

  it("gives way to the versions that Gradle has locked", async () => {
    expect(await scan({ ...catalog, ...script, ...lock })).toMatchObject({
      packages: [["g:lib:1.5", null, 1]],
      gaps: [],
    })
  })
})

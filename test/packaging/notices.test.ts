import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { bundle } from "../../scripts/bundle.js"
import { thirdPartyNotices } from "../../scripts/notices/plugin.js"
import { folderWith, unpackedPackage } from "./folders.ts"

/** The text under each heading, by the work's name. */
const sectionsOf = (notices) => {
  const [, ...parts] = notices.split(/^={100}\n(.+?)(?: \d.*|, in .*)\nLicence: .+\n={100}\n/m)
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : [])))
}

it("ships its licence, and that of each work in each bundle", () => {
  const folder = unpackedPackage()
  const read = (path) => readFileSync(join(folder, path), "utf8")
  const [mit, apache] = [/Permission is hereby granted/, /Apache License\s+Version 2.0/].map((text) =>
    expect.stringMatching(text),
  )
  const database = { "@electric-sql/pglite": apache, PostgreSQL: expect.stringContaining("University of California") }
  expect(read("LICENSE")).toEqual(apache)

  const command = sectionsOf(read("dist/THIRD-PARTY-NOTICES.txt"))
  // Only a worker holds acorn, and cross-inspect ships no text of its own.
  expect(command).toMatchObject({ ...database, effect: mit, acorn: mit, "cross-inspect": mit, "Swagger UI": apache })
  expect(command).not.toHaveProperty("react")
  const library = sectionsOf(read("dist/library-THIRD-PARTY-NOTICES.txt"))
  expect(library).toMatchObject({ "js-yaml": mit })
  expect(library).not.toHaveProperty("effect")
  expect(sectionsOf(read("dist/console/THIRD-PARTY-NOTICES.txt"))).toMatchObject({
    react: mit,
    "@fontsource-variable/inter": expect.stringContaining("SIL OPEN FONT LICENSE"),
  })
})

const bundleLibraryUnder = (license) => {
  const folder = folderWith({
    "main.js": 'import { greet } from "stranger"\ngreet()',
    "node_modules/stranger/package.json": JSON.stringify({ name: "stranger", version: "1.0.0", license }),
    "node_modules/stranger/index.js": 'export const greet = () => console.log("hello")',
    "node_modules/stranger/LICENSE": "The stranger's terms",
  })
  return bundle({ input: join(folder, "main.js"), plugins: [thirdPartyNotices()], write: false })
}

it.each([undefined, "SEE LICENSE IN LICENSE", "AGPL-3.0-only", "MIT AND GPL-3.0-only"])(
  "fails the build on a library whose licence is %s",
  (license) => expect(bundleLibraryUnder(license)).rejects.toThrow("stranger 1.0.0 is bundled, but its licence"),
)

it("takes a library that offers a known licence among others", async () => {
  const { output } = await bundleLibraryUnder("(GPL-3.0-only OR MIT)")
  expect(sectionsOf(output.at(-1).source)).toEqual({ stranger: "\nThe stranger's terms\n" })
})

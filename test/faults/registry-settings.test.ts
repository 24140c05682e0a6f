import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { flagSource } from "../../packages/adapters-installers/src/command-lines/source-flags.ts"
import { npmSource } from "../../packages/adapters-installers/src/npm/npm-source.ts"
import { pythonSource } from "../../packages/adapters-installers/src/python/python-source.ts"
import { swapAddress, undoEdits } from "../../packages/adapters-installers/src/settings/edits.ts"
import { scratchFolder } from "../support/database.ts"
import { mutants } from "./support/mutate.ts"
import { faultsOf } from "./support/survive.ts"

const own = "https://corp.example/x"

it.each([
  ["npm", ".npmrc", `@a:registry=${own}\n//corp.example/:_auth=YTpi\n`],
  ["yarn", ".yarnrc", `"@a:registry" "${own}"\n`],
  ["yarn", ".yarnrc.yml", `npmScopes:\n  a:\n    npmRegistryServer: ${own}\n    npmAuthIdent: a:b\n`],
  ["pnpm", "pnpm-workspace.yaml", `registries:\n  "@a": ${own}\n`],
  ["bun", "bunfig.toml", `[install.scopes]\na = { url = "${own}", username = "a", password = "$B" }\n`],
  ["pip", "pip.conf", `[global]\nextra-index-url =\n  ${own}\n`],
  ["uv", "pyproject.toml", `[[tool.uv.index]]\nname = "a"\nurl = "${own}"\nexplicit = true\n`],
  ["poetry", "pyproject.toml", `[[tool.poetry.source]]\nname = "a"\nurl = "${own}"\n`],
])("a damaged %s setting in %s is read without a crash, and an edit of it is undone", (tool, name, sample) => {
  const folder = scratchFolder()
  const environment = { HOME: scratchFolder(), PIP_CONFIG_FILE: join(folder, "pip.conf") }
  const read = (text) => {
    writeFileSync(join(folder, name), text)
    const surroundings = { environment, tool, projectFolders: [folder] }
    return [...npmSource(surroundings).further, ...pythonSource(surroundings).further]
  }
  expect(read(sample).map(({ written }) => written)).toContain(own)
  const faults = faultsOf(mutants([sample], 150).map(String), (text) => {
    read(text)
    const swapped = swapAddress(text, own, "http://127.0.0.1:1/via/0/registry/npm/")
    if (swapped !== undefined) expect(undoEdits(swapped.text, [swapped.edit])).toBe(text)
  })
  expect(faults).toEqual([])
})

it.each(["npm", "uv"])("a registry on a damaged command line of %s stands where it is said to", (tool) => {
  const surroundings = { environment: { HOME: scratchFolder() }, tool, projectFolders: [] }
  const line = `add --registry ${own} --@a:registry=${own} --index a=${own} -i${own} -f ${own}`
  const faults = faultsOf(mutants([line], 300).map(String), (text) => {
    const words = text.split(" ")
    for (const { position, written } of flagSource(surroundings, words).further)
      expect(words[position].endsWith(written)).toBe(true)
  })
  expect(faults).toEqual([])
})

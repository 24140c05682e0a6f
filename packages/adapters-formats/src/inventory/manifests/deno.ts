import { splitSpecifier } from "../npm/npm-specifier.ts"
import { lineFinder } from "../positions/position.ts"
import { inSemverRange, type ManifestKind, run } from "./manifest.ts"
import { npmLockCommands } from "./npm.ts"

export interface DenoImport {
  readonly isFromNpm: boolean
  readonly name: string
  readonly range: string
  readonly line: number
}

/** The packages in the import map of a deno.json. A task that runs one, as `deno run npm:vite` does, is no import. */
export const denoImportsIn = (text: string): ReadonlyArray<DenoImport> => {
  const code = text.replace(/^[ \t]*\/\/.*/gm, "")
  const lineOf = lineFinder(code)
  return [...code.matchAll(/"(?!jsxImportSource|types)[^"\n]{1,300}"\s*:\s*"(npm|jsr):\/?([^"\n]{1,500})"/g)].map(
    ({ 1: registry, 2: specifier = "", index }) => {
      const [path, range] = splitSpecifier(specifier)
      const name = /^(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? path
      return { isFromNpm: registry === "npm", name, range: range.split("/")[0] ?? "", line: lineOf(index) }
    },
  )
}

/** An import map in another file, or a release of npm's that is imported by its address. */
const unnamedImport = /"importMap"\s*:|"https:\/\/(esm\.sh|unpkg\.com|cdn\.jsdelivr\.net\/npm|cdn\.skypack\.dev)\//

export const denoJson: ManifestKind = {
  paths: /(^|\/)deno\.jsonc?$/i,
  ecosystem: "npm",
  lockedBy: ["deno.lock"],
  remedy: run(npmLockCommands["deno.lock"]),
  read: (text) => ({
    dependencies: denoImportsIn(text).map(({ isFromNpm, name, range }) => ({
      name,
      accepts: inSemverRange(range),
      isConditional: !isFromNpm,
    })),
    hasUnnamed: unnamedImport.test(text),
  }),
}

import { writeFile } from "node:fs/promises"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { build } from "rolldown"

export const root = fileURLToPath(new URL("..", import.meta.url))
export const dist = join(root, "dist")

// PGlite finds its WebAssembly beside its own modules, so it is copied instead of bundled.
export const pglite = dirname(fileURLToPath(import.meta.resolve("@electric-sql/pglite")))
const copiedModules = {
  "@electric-sql/pglite": "./pglite/index.js",
  "@electric-sql/pglite/nodefs": "./pglite/fs/nodefs.js",
  "@electric-sql/pglite/contrib/pg_trgm": "./pglite/contrib/pg_trgm.js",
}

/** Code lies directly in dist, since it finds its workers and PGlite beside itself. */
export const bundle = ({ external = [], define = {}, output, ...options }) =>
  build({
    cwd: root,
    platform: "node",
    transform: { target: "node20.19", define },
    // A library's ES build can be shaken, and its CommonJS one cannot.
    resolve: { mainFields: ["module", "main"] },
    external: [...Object.keys(copiedModules), ...external],
    checks: { pluginTimings: false },
    ...options,
    output: { dir: dist, paths: copiedModules, ...output },
  })

/** Says how the `.js` and `.d.ts` files of a folder are to be read. */
export const setModuleType = (folder, type) => writeFile(join(folder, "package.json"), `${JSON.stringify({ type })}\n`)

// The entries for embedding, with their types. They share the host's Effect, and the command's workers and PGlite.
import { execFileSync } from "node:child_process"
import { readdir, readFile, writeFile } from "node:fs/promises"
import { dirname, join, relative } from "node:path"
import { bundle, dist, root } from "./bundle.js"

await bundle({
  entryPoints: ["packages/library/src/entries/*.ts"],
  entryNames: "library-[name]",
  chunkNames: "library-[hash]",
  external: ["effect"],
})

execFileSync(join(root, "node_modules/.bin/tsc"), ["-p", "tsconfig.library.json"], {
  cwd: root,
  stdio: ["ignore", 2, 2],
})

// The workspaces are on no registry, so the declarations name one another by path.
const types = join(dist, "types/packages")
for (const name of await readdir(types, { recursive: true })) {
  if (!name.endsWith(".d.ts")) continue
  const file = join(types, name)
  const byPath = (_, workspace, module) => `"./${relative(dirname(file), join(types, workspace, "src", module))}.js"`
  await writeFile(file, (await readFile(file, "utf8")).replace(/"@glacis\/([\w-]+)\/([^"]+)"/g, byPath))
}

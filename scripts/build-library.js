// The entries for embedding, with their types. They share the host's libraries, and the command's workers and PGlite.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { dts } from "rolldown-plugin-dts"
import { bundle, dist, root, setModuleType } from "./bundle.js"
import { thirdPartyNotices } from "./notices/plugin.js"

const entries = join(root, "packages/library/src/entries")
const input = readdirSync(entries).map((name) => join(entries, name))

const { peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
const external = Object.keys(peerDependencies).map((name) => new RegExp(`^${name}($|/)`))

await bundle({
  input,
  external,
  plugins: [thirdPartyNotices({ fileName: "library-THIRD-PARTY-NOTICES.txt" })],
  output: { entryFileNames: "library-[name].mjs", chunkFileNames: "library-[hash].mjs" },
})

// `npm pack` runs this script, and its callers read the name of the tarball from standard output.
const logger = { ...console, info: () => {} }

await bundle({
  input,
  external,
  // Unless it is checked, a type that cannot be written out silently becomes `any`.
  plugins: [dts({ cwd: root, tsconfig: "tsconfig.library.json", dtsOnly: true, typecheck: true, logger })],
  output: { dir: join(dist, "types"), cleanDir: true },
})
await setModuleType(join(dist, "types"), "module")

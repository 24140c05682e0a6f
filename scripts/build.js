import { chmod, cp, mkdir, readdir, rm } from "node:fs/promises"
import { join } from "node:path"
import { bundle, dist, pglite, setModuleType } from "./bundle.js"
import { buildCommand } from "./command/build-command.js"
import { bundledFiles, thirdPartyNotices } from "./notices/plugin.js"

// The console has a build of its own, which a change to the server does not repeat.
await mkdir(dist, { recursive: true })
for (const name of await readdir(dist)) if (name !== "console") await rm(join(dist, name), { recursive: true })

const inCommand = []
await buildCommand([bundledFiles(inCommand)])
await bundle({
  input: {
    "index-worker": "packages/adapters-upstream/src/firewall/proxy/index-worker.ts",
    "inspect-worker": "packages/adapters-formats/src/research/inspect-worker.ts",
    "upload-worker": "packages/library/src/firewall/upload-worker.ts",
    "engine-worker": "packages/adapters-sql/src/embedded/engine-worker.ts",
  },
  plugins: [thirdPartyNotices({ copied: [pglite, ...inCommand] })],
  output: {
    entryFileNames: "[name].mjs",
    chunkFileNames: "worker-[hash].mjs",
    // Names are kept, so that a stack trace in a user's report can be read.
    minify: { mangle: false },
  },
})
await cp(pglite, join(dist, "pglite"), {
  recursive: true,
  filter: (path) =>
    /^(|.fs|.contrib|.[\w-]+\.(js|wasm|data)|.fs.nodefs\.js|(.contrib)?.pg_trgm\.(js|tar\.gz))$/.test(
      path.slice(pglite.length),
    ),
})
// Node starts a CommonJS file some milliseconds sooner than a module.
await setModuleType(dist, "commonjs")
await setModuleType(join(dist, "pglite"), "module")
await chmod(join(dist, "glacis.js"), 0o755)

import { chmod, cp, mkdir, readdir, rm } from "node:fs/promises"
import { join } from "node:path"
import { bundle, dist, pglite } from "./bundle.js"
import { thirdPartyNotices } from "./notices/plugin.js"

// The console has a build of its own, which a change to the server does not repeat.
await mkdir(dist, { recursive: true })
for (const name of await readdir(dist)) if (name !== "console") await rm(join(dist, name), { recursive: true })
await bundle({
  input: {
    glacis: "packages/cli/src/main.ts",
    "index-worker": "packages/adapters-upstream/src/firewall/proxy/index-worker.ts",
    "inspect-worker": "packages/adapters-formats/src/research/inspect-worker.ts",
    "upload-worker": "packages/adapters-formats/src/firewall/uploads/upload-worker.ts",
    "engine-worker": "packages/adapters-sql/src/embedded/engine-worker.ts",
  },
  plugins: [thirdPartyNotices({ copied: [pglite] })],
  output: {
    postBanner: ({ name, isEntry }) => (isEntry && name === "glacis" ? "#!/usr/bin/env node" : ""),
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
await chmod(join(dist, "glacis.js"), 0o755)

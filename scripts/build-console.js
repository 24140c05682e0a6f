import { readdir, readFile, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { gzipSync } from "node:zlib"
import { build } from "vite"
import { thirdPartyNotices } from "./notices/plugin.js"

const root = fileURLToPath(new URL("../packages/console", import.meta.url))
const outDir = fileURLToPath(new URL("../dist/console", import.meta.url))

// Otherwise React's development build is bundled wherever the variable says so, as under a test runner.
process.env.NODE_ENV = "production"

const typesOnly = {
  name: "types-only",
  enforce: "pre",
  resolveId: (id, importer) => {
    if (/^(@glacis\/|effect)/.test(id)) throw new Error(`${importer} may import only types from ${id}`)
  },
}

await build({
  plugins: [typesOnly, thirdPartyNotices({ root })],
  root,
  configFile: false,
  logLevel: "warn",
  // The server puts a new nonce in its place for each reply.
  html: { cspNonce: "{nonce}" },
  build: {
    outDir,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
})

for (const name of await readdir(join(outDir, "assets"))) {
  const file = join(outDir, "assets", name)
  if (/\.(js|css)$/.test(name)) await writeFile(`${file}.gz`, gzipSync(await readFile(file)))
}

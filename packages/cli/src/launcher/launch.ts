// The published command. It runs main.ts from the file of chunks, with the code that V8 compiled in earlier runs.
import { homedir } from "node:os"
import { isAbsolute, join } from "node:path"
import { Script } from "node:vm"
import { crc32 } from "node:zlib"
import { openChunkFile } from "./chunk-file.ts"
import { chunkLoader } from "./chunk-loader.ts"
import { noCache, openCodeCache, writeCodeCache } from "./code-cache.ts"

/** V8 drops code that has not run for a while, so a long run no longer holds what a start needs. */
const longestCachedRunSeconds = 10

/** V8 heads all that it compiles with its version and its flags. */
const engine = (): string =>
  `${process.version}-${process.arch}-${crc32(new Script("").createCachedData().subarray(0, 16))}`

const cacheFolder = (): string | undefined => {
  try {
    const folder = process.env.XDG_CACHE_HOME || join(homedir(), ".cache")
    // A relative one would lie in the project that is scanned.
    return isAbsolute(folder) ? join(folder, "glacis", "code") : undefined
  } catch {
    // A container's user may have no home.
    return undefined
  }
}

const launch = (): void => {
  const chunks = openChunkFile(join(import.meta.dirname, "glacis.chunks"))
  const [folder, engineAtStart] = [cacheFolder(), engine()]
  // Each command has its own, since all that a cache holds of a chunk is loaded with it.
  const command = /^[a-z-]{1,20}$/.exec(process.argv[2] ?? "")?.[0] ?? "other"
  const path = folder && join(folder, `${command}-${engineAtStart}-${chunks.build}`)
  const loader = chunkLoader(chunks, path ? openCodeCache(path) : noCache, import.meta.url)
  process.on("exit", () => {
    // The embedded database changes V8's flags, after which no start would accept the code.
    if (!path || process.uptime() > longestCachedRunSeconds || engine() !== engineAtStart) return
    const grown = loader.grownCache()
    if (grown !== undefined) writeCodeCache(path, grown)
  })
  loader.load("./main")
}

try {
  launch()
} catch (error) {
  console.error("glacis: unexpected failure:", error)
  // Node would exit with 1, which here means "blocked".
  process.exit(2)
}

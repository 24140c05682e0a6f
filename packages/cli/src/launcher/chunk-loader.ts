import { Script } from "node:vm"
import type { ChunkFile } from "./chunk-file.ts"
import type { CodeCache, CompiledChunk } from "./code-cache.ts"

interface LoadedChunk {
  readonly script: Script
  readonly exports: object
  readonly constants: Set<number>
}

export interface ChunkLoader {
  /** A chunk by its name after `./`, or one of Node's modules. */
  readonly load: (specifier: string) => unknown
  /** The cache with all that this run has compiled, or undefined when the run used nothing that the cache lacked. */
  readonly grownCache: () => ReadonlyMap<string, CompiledChunk> | undefined
}

/** `launcherUrl` stands for `import.meta.url`, by which the command finds its workers and the console. */
export const chunkLoader = (file: ChunkFile, cache: CodeCache, launcherUrl: string): ChunkLoader => {
  const loaded = new Map<string, LoadedChunk>()
  const lacking = new Set<string>()

  const loadChunk = (name: string): LoadedChunk => {
    const compiled = cache.get(name)
    const source = `(function (require, exports, used, launcherUrl) {${file.sourceOf(name)}\n})`
    const script = new Script(source, { filename: `glacis:${name}`, ...(compiled && { cachedData: compiled.code }) })
    if (compiled === undefined || script.cachedDataRejected) lacking.add(name)
    const chunk = { script, exports: {}, constants: new Set(compiled?.constants) }
    loaded.set(name, chunk)
    const used = (constant: number): void => {
      if (!chunk.constants.has(constant)) lacking.add(name)
      chunk.constants.add(constant)
    }
    script.runInThisContext()(load, chunk.exports, used, launcherUrl)
    return chunk
  }

  const load = (specifier: string): unknown => {
    if (!specifier.startsWith("./")) return process.getBuiltinModule(specifier) ?? missing(specifier)
    const name = specifier.slice(2)
    return (loaded.get(name) ?? loadChunk(name)).exports
  }

  const grownCache: ChunkLoader["grownCache"] = () => {
    if (lacking.size === 0) return undefined
    const grown = new Map<string, CompiledChunk>()
    for (const name of new Set([...cache.names, ...loaded.keys()])) {
      const chunk = loaded.get(name)
      const compiled = chunk
        ? { code: chunk.script.createCachedData(), constants: [...chunk.constants] }
        : cache.get(name)
      if (compiled !== undefined) grown.set(name, compiled)
    }
    return grown
  }
  return { load, grownCache }
}

/** Some libraries try for optional add-ons, and do without them on this error. */
const missing = (specifier: string): never => {
  throw Object.assign(new Error(`Cannot find module '${specifier}'`), { code: "MODULE_NOT_FOUND" })
}

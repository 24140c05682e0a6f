import {
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { dirname, join } from "node:path"
import { crc32 } from "node:zlib"

export interface CompiledChunk {
  /** What V8 had compiled of the chunk. */
  readonly code: Buffer
  /** The constants that had been made by then, by their number within the chunk. */
  readonly constants: ReadonlyArray<number>
}

export interface CodeCache {
  readonly names: ReadonlyArray<string>
  /** Undefined for a chunk that is missing or damaged. V8 does not notice damage, and would run it. */
  readonly get: (name: string) => CompiledChunk | undefined
}

export const noCache: CodeCache = { names: [], get: () => undefined }

// A file is the length and checksum of a list in JSON, that list, and the chunks' code. An offset starts after the list.
interface Entry {
  readonly name: string
  readonly offset: number
  readonly length: number
  readonly checksum: number
  readonly constants: ReadonlyArray<number>
}
const headBytes = 8

const maxFiles = 32
const ownerOnly = 0o600

/** Windows has no user ids, and keeps other users out of the whole profile. */
const user = process.getuid?.()

/** Holds nothing unless the file is the user's own. It stays open, since another command may replace it meanwhile. */
export const openCodeCache = (path: string): CodeCache => {
  try {
    const descriptor = openSync(path, "r")
    const { uid, mode, size } = fstatSync(descriptor)
    // This is code that will run, so it must not have come from another user, nor from a checkout.
    if (user !== undefined && (uid !== user || (mode & 0o777) !== ownerOnly)) return noCache
    const read = (position: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafeSlow(Math.min(length, size))
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position))
    }
    const head = read(0, headBytes)
    const list = read(headBytes, head.readUInt32LE(0))
    if (crc32(list) !== head.readUInt32LE(4)) return noCache
    const listed: ReadonlyArray<Entry> = JSON.parse(list.toString("latin1"))
    const entries = new Map(listed.map((entry) => [entry.name, entry]))
    return {
      names: listed.map(({ name }) => name),
      get: (name) => {
        const entry = entries.get(name)
        if (entry === undefined) return undefined
        const code = read(headBytes + list.length + entry.offset, entry.length)
        return crc32(code) === entry.checksum ? { code, constants: entry.constants } : undefined
      },
    }
  } catch {
    // Without a cache a start is only slower.
    return noCache
  }
}

/** Under sudo the home may be another user's, who could not remove what root leaves there. */
const isInOwnFolder = (path: string): boolean => {
  const owner = statSync(dirname(path), { throwIfNoEntry: false })?.uid
  return owner === undefined ? isInOwnFolder(dirname(path)) : owner === user
}

const removeOldest = (folder: string): void => {
  const files = readdirSync(folder).map((name) => join(folder, name))
  const newestFirst = files.map((file) => ({ file, at: statSync(file).mtimeMs })).sort((a, b) => b.at - a.at)
  for (const { file } of newestFirst.slice(maxFiles)) rmSync(file, { force: true })
}

const toBytes = (chunks: ReadonlyMap<string, CompiledChunk>): Buffer => {
  let end = 0
  const entries = [...chunks].map(([name, { code, constants }]): Entry => {
    end += code.length
    return { name, offset: end - code.length, length: code.length, checksum: crc32(code), constants }
  })
  const [head, list] = [Buffer.alloc(headBytes), Buffer.from(JSON.stringify(entries))]
  head.writeUInt32LE(list.length, 0)
  head.writeUInt32LE(crc32(list), 4)
  return Buffer.concat([head, list, ...[...chunks.values()].map(({ code }) => code)])
}

/** Does nothing where it cannot write. A command that starts meanwhile reads the old file or the new one. */
export const writeCodeCache = (path: string, chunks: ReadonlyMap<string, CompiledChunk>): void => {
  try {
    if (user !== undefined && !isInOwnFolder(path)) return
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    removeOldest(dirname(path))
    const draft = `${path}.${process.pid}`
    writeFileSync(draft, toBytes(chunks), { mode: ownerOnly, flag: "wx" })
    renameSync(draft, path)
  } catch {
    // Without a cache a start is only slower.
  }
}

import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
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

export type CodeCache = ReadonlyMap<string, CompiledChunk>

// A file is a checksum of the rest, a line of JSON that lists the chunks, and their code.
type Entry = readonly [name: string, length: number, constants: ReadonlyArray<number>]
const checksumBytes = 4

const maxFiles = 32
const ownerOnly = 0o600

/** Windows has no user ids, and keeps other users out of the whole profile. */
const user = process.getuid?.()

const readOwnFile = (path: string): Buffer | undefined => {
  const descriptor = openSync(path, "r")
  try {
    const { uid, mode } = fstatSync(descriptor)
    // This is code that will run, so it must not have come from another user, nor from a checkout.
    return user === undefined || (uid === user && (mode & 0o777) === ownerOnly) ? readFileSync(descriptor) : undefined
  } finally {
    closeSync(descriptor)
  }
}

/** Empty unless the file is whole and the user's own. V8 does not notice damage, and would run it. */
export const readCodeCache = (path: string): CodeCache => {
  const cache = new Map<string, CompiledChunk>()
  try {
    const bytes = readOwnFile(path)
    if (bytes === undefined || bytes.readUInt32LE(0) !== crc32(bytes.subarray(checksumBytes))) return cache
    let end = bytes.indexOf("\n", checksumBytes) + 1
    const entries: ReadonlyArray<Entry> = JSON.parse(bytes.toString("latin1", checksumBytes, end))
    for (const entry of entries) {
      cache.set(entry[0], { code: bytes.subarray(end, end + entry[1]), constants: entry[2] })
      end += entry[1]
    }
  } catch {
    // Without a cache a start is only slower.
  }
  return cache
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

/** Does nothing where it cannot write. A command that starts meanwhile reads the old file or the new one. */
export const writeCodeCache = (path: string, cache: CodeCache): void => {
  const entries = [...cache].map(([name, { code, constants }]): Entry => [name, code.length, constants])
  const list = Buffer.from(`${JSON.stringify(entries)}\n`)
  const bytes = Buffer.concat([Buffer.alloc(checksumBytes), list, ...[...cache.values()].map(({ code }) => code)])
  bytes.writeUInt32LE(crc32(bytes.subarray(checksumBytes)))
  try {
    if (user !== undefined && !isInOwnFolder(path)) return
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    removeOldest(dirname(path))
    const draft = `${path}.${process.pid}`
    writeFileSync(draft, bytes, { mode: ownerOnly, flag: "wx" })
    renameSync(draft, path)
  } catch {
    // Without a cache a start is only slower.
  }
}

import { constants } from "node:fs"
import { copyFile, mkdir, mkdtemp, readdir, readFile, rm, stat, statfs } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Predicate } from "effect"

const prefix = "glacis-copy-"
const [controlFile, logFolder] = ["global/pg_control", "pg_wal"]
const attempts = 5
const dayMillis = 86_400_000

/** The engine goes on dropping tables and temporary files meanwhile. */
const unlessGone = <Value>(operation: Promise<Value>): Promise<Value | undefined> =>
  operation.catch((error: unknown) => {
    if (Predicate.hasProperty(error, "code") && error.code === "ENOENT") return undefined
    throw error
  })

const entriesOf = async (folder: string) => (await unlessGone(readdir(folder, { withFileTypes: true }))) ?? []

const sizeOf = async (folder: string): Promise<number> => {
  let bytes = 0
  for (const entry of await entriesOf(folder)) {
    const path = join(folder, entry.name)
    bytes += entry.isDirectory() ? await sizeOf(path) : ((await unlessGone(stat(path)))?.size ?? 0)
  }
  return bytes
}

const copyFolder = async (from: string, to: string, signal: AbortSignal): Promise<void> => {
  await mkdir(to)
  const entries = await entriesOf(from)
  for (const entry of entries.sort((a, b) => Number(a.name === logFolder) - Number(b.name === logFolder))) {
    signal.throwIfAborted()
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    if (entry.isDirectory()) await copyFolder(source, target, signal)
    else await unlessGone(copyFile(source, target, constants.COPYFILE_FICLONE))
  }
}

/**
 * Copies the data files while they change, and the write-ahead log last. The log holds a full image of every page
 * written since the last checkpoint, so opening the copy recovers to one moment, as after a crash. A new checkpoint
 * discards log that the copy needs, so the copy starts again when the control file shows one.
 */
const copyCluster = async (from: string, to: string, signal: AbortSignal): Promise<void> => {
  for (let attempt = 0; attempt < attempts; attempt++) {
    const control = await readFile(join(from, controlFile))
    await copyFolder(from, to, signal)
    if (control.equals(await readFile(join(from, controlFile)))) return
    await rm(to, { recursive: true })
  }
  throw new Error("it changes too fast. Try again when the sync has ended")
}

/** A backup that was killed could not remove its copy. */
const removeLeftovers = async (folder: string): Promise<void> => {
  for (const { name } of (await entriesOf(folder)).filter((entry) => entry.name.startsWith(prefix))) {
    const copy = await unlessGone(stat(join(folder, name)))
    const isLeft = copy !== undefined && copy.uid === process.getuid?.() && Date.now() - copy.mtimeMs > dayMillis
    if (isLeft) await rm(join(folder, name), { recursive: true, force: true })
  }
}

/** With room to spare, since a copy that filled the disk would stop the server. */
const folderForCopy = async (dataDir: string): Promise<string> => {
  const needed = 1.25 * (await sizeOf(join(dataDir, "db")))
  for (const folder of [dataDir, tmpdir()]) {
    await removeLeftovers(folder)
    const { bavail, bsize } = await statfs(folder)
    if (bavail * bsize >= needed) return mkdtemp(join(folder, prefix))
  }
  const megabytes = Math.ceil(needed / 2 ** 20)
  throw new Error(`neither ${dataDir} nor ${tmpdir()} has ${megabytes} MB free. Name a folder that has in TMPDIR`)
}

/**
 * Gives a second data directory with the database as it was at one moment. The engine has a single session, so it could
 * not hold a snapshot open beside other work. The copy is removed when the scope closes.
 */
export const copyDataDirectory = Effect.fnUntraced(function* (dataDir: string) {
  const failure = (cause: unknown) => new Unavailable({ detail: "Cannot copy the database", cause })
  const copy = yield* Effect.acquireRelease(
    Effect.tryPromise({ try: () => folderForCopy(dataDir), catch: failure }),
    (folder) => Effect.promise(() => rm(folder, { recursive: true, force: true, maxRetries: 5 })),
  )
  yield* Effect.tryPromise({
    try: (signal) => copyCluster(join(dataDir, "db"), join(copy, "db"), signal),
    catch: failure,
  })
  return copy
})

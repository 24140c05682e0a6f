import { readSync } from "node:fs"
import { open } from "node:fs/promises"
import { setImmediate } from "node:timers/promises"
import { crc32, inflateRawSync } from "node:zlib"
import type { FeedFailed } from "@glacis/domain/sync/source"
import { Stream } from "effect"
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader } from "yauzl"
import { maxRecordBytes, type OnProgress, unreadable } from "./files.ts"

export interface ZipEntry {
  readonly path: string
  /** Absent when the entry is over the limit. */
  readonly content: Buffer | undefined
}

// Read in one piece: a stream for each of 230,000 small records would take several times as long.
const contentOf = (descriptor: number, entry: Entry, start: number, limit: number): Buffer => {
  const packed = Buffer.allocUnsafe(entry.compressedSize)
  readSync(descriptor, packed, 0, packed.length, start)
  const content = entry.compressionMethod === 0 ? packed : inflateRawSync(packed, { maxOutputLength: limit })
  if (crc32(content) !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`)
  return content
}

/** Each entry takes three small reads, and a trip to the thread pool costs ten times as much as the read. */
class DirectReader extends RandomAccessReader {
  readonly #descriptor: number

  constructor(descriptor: number) {
    super()
    this.#descriptor = descriptor
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: Error | null, read?: number) => void,
  ): void {
    Promise.resolve()
      .then(() => readSync(this.#descriptor, buffer, offset, length, at))
      .then((read) => done(null, read), done)
  }
}

const entriesPerTurn = 32

async function* readEntries(
  file: string,
  limit: number,
  wants: (path: string) => boolean,
  onProgress?: OnProgress,
): AsyncGenerator<ZipEntry> {
  const handle = await open(file)
  try {
    const zip = await fromRandomAccessReaderPromise(new DirectReader(handle.fd), (await handle.stat()).size, {
      autoClose: false,
    })
    for await (const entry of zip.eachEntry()) {
      if (zip.entriesRead % entriesPerTurn === 0) await setImmediate()
      onProgress?.(zip.entriesRead / zip.entryCount)
      if (entry.fileName.endsWith("/") || !wants(entry.fileName)) continue
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true })
      const fits = Math.max(entry.uncompressedSize, entry.compressedSize) <= limit
      yield { path: entry.fileName, content: fits ? contentOf(handle.fd, entry, fileDataStart, limit) : undefined }
    }
  } finally {
    await handle.close()
  }
}

/** Goes by the central directory, so ZIP64 and data descriptors work, and a file that is cut short gives no entry. */
export const entriesOf = (
  file: string,
  onProgress?: OnProgress,
  limit = maxRecordBytes,
  wants: (path: string) => boolean = () => true,
): Stream.Stream<ZipEntry, FeedFailed> =>
  Stream.suspend(() => Stream.fromAsyncIterable(readEntries(file, limit, wants, onProgress), unreadable(file)))

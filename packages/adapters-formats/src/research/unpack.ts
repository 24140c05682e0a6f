import { posix } from "node:path"
import { buffer } from "node:stream/consumers"
import { gunzipSync } from "node:zlib"
import type { Archive } from "@glacis/domain/research/scan-package"
import { Effect, Stream } from "effect"
import { Tar } from "effect/encoding"
import { fromBufferPromise } from "yauzl"
import type { Files } from "./files.ts"

const maxUnpackedBytes = 256 * 2 ** 20
const maxEntries = 30_000

const tooLarge = (): Error =>
  new Error(`it unpacks to more than ${maxUnpackedBytes / 2 ** 20} MiB or ${maxEntries} files`)

type Entries = ReadonlyArray<readonly [path: string, content: Uint8Array]>

const gunzip = (bytes: Uint8Array): Uint8Array => {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxUnpackedBytes, chunkSize: 2 ** 20 })
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : error
  }
}

const untar = (bytes: Uint8Array): Promise<Entries> =>
  Stream.succeed(gunzip(bytes)).pipe(
    Stream.pipeThroughChannel(Tar.decode()),
    Stream.filter(({ header }) => header.type === "File"),
    Stream.mapEffect(({ header, body }) =>
      Effect.map(Stream.mkUint8Array(body), (content) => [header.path, content] as const),
    ),
    Stream.take(maxEntries + 1),
    Stream.runCollect,
    Effect.runPromise,
  )

const unzip = async (bytes: Uint8Array): Promise<Entries> => {
  const zip = await fromBufferPromise(Buffer.from(bytes))
  const entries: Array<Entries[number]> = []
  let size = 0
  for await (const entry of zip.eachEntry()) {
    size += entry.uncompressedSize
    if (size > maxUnpackedBytes || zip.entryCount > maxEntries) throw tooLarge()
    entries.push([entry.fileName, await buffer(await zip.openReadStreamPromise(entry))])
  }
  return entries
}

/** Into memory, so that no path in the archive ever meets the disk. */
export const unpack = async ({ format, packing, bytes }: Archive): Promise<Files> => {
  const entries = await (packing === "zip" ? unzip(bytes) : untar(bytes))
  if (entries.length > maxEntries) throw tooLarge()
  if (entries.length === 0) throw new Error("it holds no files")
  // All but wheels wrap their files in one folder, of any name.
  const belowRoot = (path: string): string => (format === "wheel" ? path : path.slice(path.indexOf("/") + 1))
  return new Map(entries.map(([path, content]) => [posix.normalize(belowRoot(path)), content]))
}

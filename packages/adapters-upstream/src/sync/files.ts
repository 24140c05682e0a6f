import { createHash } from "node:crypto"
import { createReadStream, statSync } from "node:fs"
import { basename } from "node:path"
import { pipeline, type Readable } from "node:stream"
import { createGunzip } from "node:zlib"
import { FeedFailed } from "@glacis/domain/sync/source"
import { Effect, Predicate, Schema, Stream } from "effect"
import { JsonArray } from "effect/encoding"

export const maxRecordBytes = 16 * 2 ** 20
const maxDocumentBytes = 256 * 2 ** 20
const maxUnpackedBytes = 8 * 2 ** 30

export type OnProgress = (fraction: number) => void

export const unreadable =
  (file: string) =>
  (error: unknown): FeedFailed => {
    if (error instanceof FeedFailed) return error
    const reason = Predicate.hasProperty(error, "message") ? error.message : error
    return new FeedFailed({ detail: `${basename(file)} is corrupt or cut short: ${String(reason).slice(0, 300)}` })
  }

interface Reading {
  readonly onProgress?: OnProgress | undefined
  readonly limit?: number
  readonly chunkSize?: number
  /** By default, whether the name ends in `.gz`. */
  readonly isGzipped?: boolean
}

async function* chunksOf(file: string, reading: Reading): AsyncGenerator<Uint8Array> {
  const { onProgress, limit = maxUnpackedBytes, chunkSize = 2 ** 16, isGzipped = file.endsWith(".gz") } = reading
  const { size } = statSync(file)
  const raw = createReadStream(file)
  const content: Readable = isGzipped ? pipeline(raw, createGunzip({ chunkSize }), () => undefined) : raw
  let unpacked = 0
  for await (const chunk of content) {
    unpacked += chunk.length
    if (unpacked > limit) throw new FeedFailed({ detail: `${basename(file)} holds more than ${limit / 2 ** 20} MiB` })
    onProgress?.(raw.bytesRead / size)
    yield chunk
  }
}

/** A file's content, unpacked. */
export const bytesOf = (file: string, reading: Reading = {}): Stream.Stream<Uint8Array, FeedFailed> =>
  Stream.suspend(() => Stream.fromAsyncIterable(chunksOf(file, reading), unreadable(file)))

export const linesOf = (file: string, onProgress?: OnProgress): Stream.Stream<string, FeedFailed> =>
  bytesOf(file, { onProgress, limit: maxDocumentBytes }).pipe(Stream.decodeText(), Stream.splitLines)

export const textOf = (file: string): Effect.Effect<string, FeedFailed> =>
  Effect.map(Stream.runCollect(bytesOf(file, { limit: maxDocumentBytes, chunkSize: 2 ** 20 })), (chunks) =>
    new TextDecoder().decode(Buffer.concat(chunks)),
  )

/** For documents that fit in memory. */
export const documentOf = <A>(file: string, schema: Schema.Codec<A, unknown>): Effect.Effect<A, FeedFailed> =>
  textOf(file).pipe(
    Effect.flatMap(Schema.decodeEffect(Schema.fromJsonString(schema))),
    Effect.mapError(unreadable(file)),
  )

/** Streams the array at a JSON pointer. */
export const arrayOf = (file: string, pointer: string, onProgress?: OnProgress): Stream.Stream<unknown, FeedFailed> =>
  bytesOf(file, { onProgress }).pipe(
    Stream.pipeThroughChannel(JsonArray.decode({ pointer, maxElementSize: maxRecordBytes })),
    Stream.mapError(unreadable(file)),
  )

/** The SHA-256 of the unpacked content, in lower-case hex. */
export const digestOf = (file: string, reading?: Reading): Effect.Effect<string, FeedFailed> =>
  Stream.runFold(
    bytesOf(file, reading),
    () => createHash("sha256"),
    (hash, chunk) => hash.update(chunk),
  ).pipe(Effect.map((hash) => hash.digest("hex")))

/** Undefined for text that is no JSON, which the record's decoder then rejects. */
export const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

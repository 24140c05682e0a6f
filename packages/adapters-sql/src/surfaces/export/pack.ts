import { createHash } from "node:crypto"
import { createGzip } from "node:zlib"
import * as NodeStream from "@effect/platform-node/NodeStream"
import { sourcesOfLine } from "@glacis/domain/surfaces/export/dataset"
import { Cause, Effect, Stream } from "effect"

const pieceBytes = 512 * 1024

/** Compresses pages of lines, and hands the result on in pieces. Equal lines give equal bytes. */
export const pack = Effect.fnUntraced(function* <E>(
  pages: Stream.Stream<ReadonlyArray<string>, E>,
  write: (start: number, content: Uint8Array) => Effect.Effect<unknown, E>,
) {
  const [plain, packed] = [createHash("sha256"), createHash("sha256")]
  const bySource = new Map<string, number>()
  let [records, bytes] = [0, 0]
  let pending = Buffer.alloc(0)

  const encode = (lines: ReadonlyArray<string>): Uint8Array => {
    records += lines.length
    for (const source of lines.flatMap(sourcesOfLine)) bySource.set(source, (bySource.get(source) ?? 0) + 1)
    const text = Buffer.from(`${lines.join("\n")}\n`)
    plain.update(text)
    return text
  }
  const flush = Effect.suspend(() => {
    const [start, piece] = [bytes, pending]
    packed.update(piece)
    bytes += piece.length
    pending = Buffer.alloc(0)
    return write(start, piece)
  })

  yield* pages.pipe(
    Stream.map(encode),
    NodeStream.pipeThroughDuplex({ evaluate: () => createGzip({ level: 3, chunkSize: pieceBytes }) }),
    Stream.catchIf(Cause.isUnknownError, Stream.die),
    Stream.runForEach((chunk) => {
      pending = Buffer.concat([pending, chunk])
      return pending.length >= pieceBytes ? flush : Effect.void
    }),
  )
  if (pending.length > 0) yield* flush
  return { records, bySource, bytes, sha256: packed.digest("hex"), sha256Uncompressed: plain.digest("hex") }
})

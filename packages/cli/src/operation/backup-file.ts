import { createReadStream } from "node:fs"
import { link, open, rm } from "node:fs/promises"
import { pipeline } from "node:stream"
import { createGunzip, gzipSync } from "node:zlib"
import { Header, type Part, Rows, Trailer } from "@glacis/adapters-sql/operation/backup-format"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option, Schema, Stream } from "effect"

const failure = (action: string, path: string) => (error: unknown) =>
  new CommandFailed({ detail: `Cannot ${action} ${path}: ${error instanceof Error ? error.message : error}` })

/** The file appears under its name only when it is whole and on disk, and never replaces another. */
export const writeBackup = Effect.fnUntraced(function* <A, E, R>(
  path: string,
  produce: (write: (part: Part) => Effect.Effect<void, CommandFailed>) => Effect.Effect<A, E, R>,
) {
  const attempt = <Value>(action: () => Promise<Value>) =>
    Effect.tryPromise({ try: action, catch: failure("write", path) })
  const draft = `${path}.${process.pid}.partial`
  const file = yield* Effect.acquireRelease(
    attempt(() => open(draft, "wx", 0o600)),
    (handle) => Effect.promise(() => handle.close().finally(() => rm(draft))),
  )
  // Members of a gzip file read as one stream.
  const result = yield* produce((part) =>
    attempt(() => file.appendFile(gzipSync(`${JSON.stringify(part)}\n`, { level: 1 }))),
  )
  yield* attempt(() => file.sync().then(() => link(draft, path)))
  return result
}, Effect.scoped)

const linesOf = (path: string): Stream.Stream<string, CommandFailed> =>
  Stream.suspend(() => {
    const input = pipeline(createReadStream(path), createGunzip(), () => undefined)
    return Stream.fromAsyncIterable(input.setEncoding("utf8"), failure("read the backup", path)).pipe(
      Stream.map(String),
      Stream.splitLines,
    )
  })

export const readBackup = Effect.fnUntraced(function* (path: string) {
  const decode =
    <Value>(schema: Schema.Codec<Value, unknown>, cause: string) =>
    (line: string) =>
      Effect.mapError(
        Schema.decodeEffect(Schema.fromJsonString(schema))(line),
        () => new CommandFailed({ detail: `${path} ${cause}` }),
      )
  const first = Option.getOrElse(yield* Stream.runHead(linesOf(path)), () => "")
  const header = yield* decode(Header, "is no backup that this Glacis reads")(first)
  const parts = linesOf(path).pipe(
    Stream.drop(1),
    Stream.mapEffect(decode(Schema.Union([Rows, Trailer]), "is damaged")),
  )
  return { header, parts }
})

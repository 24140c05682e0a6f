import { createWriteStream } from "node:fs"
import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import { pipeline } from "node:stream/promises"
import { FeedFailed } from "@glacis/domain/sync/source"
import { Context, Data, Duration, Effect, type Scope } from "effect"
import { describeUrl, Web, type WebResponse, webFailure } from "../web/web.ts"

/** The first pause after a failure. It doubles with each of the retries. */
export const FeedBackoff = Context.Reference<Duration.Duration>("glacis/upstream/FeedBackoff", {
  defaultValue: () => Duration.seconds(1),
})

/** A download must bring `leastProgressBytes` in each such time, or one mirror could hold up the feeds behind it. */
export const FeedStall = Context.Reference<Duration.Duration>("glacis/upstream/FeedStall", {
  defaultValue: () => Duration.minutes(1),
})

const leastProgressBytes = 16 * 1024
const retries = 4
const maxDownloadBytes = 4 * 2 ** 30
const longestPause = Duration.minutes(2)

export interface DownloadOptions {
  readonly headers?: Readonly<Record<string, string>>
  /** Of the copy that is loaded. */
  readonly etag?: string | undefined
  /** Multiplies the pauses, for an upstream with a long rate window. */
  readonly patience?: number
  /** For a file that can be had elsewhere. */
  readonly mostRetries?: number
  /** Asks for gzip. A file that came so has `.gz` at the end of its name, by which it is unpacked when it is read. */
  readonly compressed?: boolean
  /** Gives the address of a smaller answer, to try after one took too long or broke off. */
  readonly lessThanBefore?: () => string
  readonly onProgress?: (fraction: number | undefined) => void
}

export type Download =
  | { readonly outcome: "downloaded"; readonly file: string; readonly etag: string | undefined }
  | { readonly outcome: "unchanged" | "missing" }

class Attempt extends Data.TaggedError("Attempt")<{
  readonly detail: string
  readonly retries: number
  readonly retryAfterSeconds?: number
  readonly timedOut?: boolean
}> {}

const headerOf = (response: WebResponse, name: string): string | undefined => [response.headers[name]].flat()[0]

const refusal = (url: string, response: WebResponse): Attempt => {
  // NVD throttles with 403, and gives its reasons in a header.
  const transient = [403, 408, 429].includes(response.statusCode) || response.statusCode >= 500
  const reason = headerOf(response, "message")
  return new Attempt({
    detail: `${describeUrl(url)} answered ${response.statusCode}${reason ? `: ${reason}` : ""}`,
    retries: transient ? retries : 0,
    timedOut: [408, 502, 504, 524].includes(response.statusCode),
    retryAfterSeconds: Number(headerOf(response, "retry-after")) || 0,
  })
}

interface Transfer extends DownloadOptions {
  received: number
}

const untilStalled = Effect.fnUntraced(function* (url: string, transfer: Transfer) {
  for (;;) {
    const before = transfer.received
    yield* Effect.sleep(yield* FeedStall)
    if (transfer.received - before < leastProgressBytes) {
      const detail = `${describeUrl(url)} is too slow, or has stopped answering`
      return yield* new Attempt({ detail, retries: transfer.lessThanBefore ? retries : 1, timedOut: true })
    }
  }
})

async function* counted(response: WebResponse, transfer: Transfer): AsyncGenerator<Buffer> {
  const total = Number(headerOf(response, "content-length"))
  for await (const chunk of response.body) {
    transfer.received += chunk.length
    const { received, onProgress } = transfer
    if (Math.max(received, total || 0) > maxDownloadBytes) throw new Error("the download is larger than 4 GiB")
    onProgress?.(total > 0 ? received / total : undefined)
    yield chunk
  }
}

const attempt = Effect.fnUntraced(
  function* (url: string, plainFile: string, options: Transfer) {
    const web = yield* Web
    const headers = {
      ...options.headers,
      ...(options.compressed && { "accept-encoding": "gzip" }),
      ...(options.etag && { "if-none-match": options.etag }),
    }
    const response = yield* web.get(url, headers)
    if (response.statusCode === 304) return { outcome: "unchanged" } as const
    if (response.statusCode === 404 && headerOf(response, "message") === undefined)
      return { outcome: "missing" } as const
    if (response.statusCode !== 200) return yield* refusal(url, response)
    const file = options.compressed && headerOf(response, "content-encoding") === "gzip" ? `${plainFile}.gz` : plainFile
    yield* Effect.tryPromise({
      try: (signal) => pipeline(counted(response, options), createWriteStream(file), { signal }),
      catch: (error) => webFailure(url, error),
    })
    return { outcome: "downloaded", file, etag: headerOf(response, "etag") } as const
  },
  Effect.scoped,
  Effect.catchTag(
    "WebFailed",
    ({ detail, unreachable }) => new Attempt({ detail, retries: unreachable ? 1 : retries, timedOut: !unreachable }),
  ),
)

export const scratchFolder = Effect.acquireRelease(
  Effect.tryPromise({
    try: () => mkdtemp(join(tmpdir(), "glacis-download-")),
    catch: (error) => new FeedFailed({ detail: `cannot make a folder for downloads: ${error}` }),
  }),
  (folder) => Effect.promise(() => rm(folder, { recursive: true, force: true })),
)

/** Fetches a whole file before anything reads it, so that a broken connection imports nothing. It ends with the scope. */
export const download = Effect.fnUntraced(function* (
  url: string,
  options: DownloadOptions = {},
): Effect.fn.Return<Download, FeedFailed, Web | Scope.Scope> {
  const file = join(yield* scratchFolder, basename(new URL(url).pathname) || "download")
  const backoff = Duration.times(yield* FeedBackoff, options.patience ?? 1)
  for (let tried = 0, next = url; ; tried++) {
    const transfer = { ...options, received: 0 }
    const result = yield* Effect.result(Effect.raceFirst(attempt(next, file, transfer), untilStalled(next, transfer)))
    if (result._tag === "Success") return result.success
    const { detail, retries, retryAfterSeconds = 0, timedOut } = result.failure
    if (tried >= Math.min(retries, options.mostRetries ?? retries)) return yield* new FeedFailed({ detail })
    if (timedOut) next = options.lessThanBefore?.() ?? next
    const pause = Duration.max(Duration.times(backoff, 2 ** tried), Duration.seconds(retryAfterSeconds))
    yield* Effect.sleep(Duration.min(pause, longestPause))
  }
})

export const missingFile = (url: string): FeedFailed => new FeedFailed({ detail: `${describeUrl(url)} answered 404` })

export const downloadFile = (
  url: string,
  options?: DownloadOptions,
): Effect.Effect<string, FeedFailed, Web | Scope.Scope> =>
  Effect.flatMap(download(url, options), (got) =>
    got.outcome === "downloaded" ? Effect.succeed(got.file) : missingFile(url),
  )

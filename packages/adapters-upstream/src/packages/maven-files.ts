import { createHash, randomUUID } from "node:crypto"
import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { Data, Effect, Result, Semaphore } from "effect"
import { readCapped } from "../web/read-body.ts"
import { describeUrl, Web } from "../web/web.ts"

export interface MavenServer {
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
}

/** `detail` is a sentence about the server, and names no file, so that it is reported once. */
export class MavenServerFailed extends Data.TaggedError("MavenServerFailed")<{
  readonly detail: string
  readonly kind: "offline" | "denied" | "away" | "faulty"
}> {}

export interface MavenFileSettings {
  readonly cacheFolder: string
  readonly deadlineMillis: number
  readonly maxBytes: number
}

const concurrency = 16
const changingFileMillis = 60 * 60 * 1000

/** A sign-in page that comes with status 200 must not be kept as a POM. */
const isMavenFile = (bytes: Uint8Array): boolean => /<(project|metadata)[\s>]/.test(decodeText(bytes))

const readCopy = (file: string, mayChange: boolean) =>
  Effect.tryPromise(async () =>
    mayChange && Date.now() - (await stat(file)).mtimeMs > changingFileMillis ? undefined : await readFile(file),
  ).pipe(Effect.orElseSucceed(() => undefined))

/** A folder that cannot be written costs only speed. */
const keepCopy = (folder: string, file: string, bytes: Uint8Array) =>
  Effect.tryPromise(async () => {
    const draft = join(folder, randomUUID())
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(draft, bytes)
    await rename(draft, file)
  }).pipe(Effect.ignore)

/** Fetches POMs and metadata for one scan. A release's POM never changes, so its copy on disk serves for good. */
export const mavenFiles = Effect.fnUntraced(function* ({ cacheFolder, deadlineMillis, maxBytes }: MavenFileSettings) {
  const web = yield* Web
  const turns = yield* Semaphore.make(concurrency)
  /** Waiting for a server that is away, once for each POM, would take hours. */
  const givenUp = new Map<string, MavenServerFailed>()

  const download = ({ url, headers }: MavenServer, path: string) => {
    const failed = (kind: MavenServerFailed["kind"], what: string) =>
      new MavenServerFailed({ kind, detail: `${describeUrl(url)} ${what}` })
    const attempt = Effect.gen(function* () {
      const { statusCode, body } = yield* Effect.mapError(web.get(`${url}/${path}`, headers), ({ detail }) =>
        failed("away", `cannot be reached (${detail.replace(/^\S+: /, "")})`),
      )
      if (statusCode === 404 || statusCode === 410) return undefined
      if (statusCode === 401 || statusCode === 403) return yield* failed("denied", `answered ${statusCode}`)
      if (statusCode !== 200) return yield* failed("faulty", `answered ${statusCode}`)
      const bytes = yield* Effect.tryPromise({
        try: () => readCapped(body, maxBytes),
        catch: (error) => failed("faulty", `sent a file that ${error instanceof Error ? error.message : error}`),
      })
      return isMavenFile(bytes) ? bytes : yield* failed("faulty", "sent something that is no file of Maven")
    })
    return Effect.scoped(attempt).pipe(
      Effect.retry({ times: 1, while: ({ kind }) => kind !== "denied" }),
      Effect.timeoutOrElse({
        duration: deadlineMillis,
        orElse: () => Effect.fail(failed("away", `gave no answer in ${deadlineMillis / 1000} s`)),
      }),
    )
  }

  return Effect.fnUntraced(function* (server: MavenServer, path: string, mayChange: boolean) {
    const name = createHash("sha256")
      .update(`${describeUrl(server.url)}/${path}`)
      .digest("hex")
    const file = join(cacheFolder, name)
    const isOpen = web.mayContact(server.url)
    const copy = yield* readCopy(file, mayChange && isOpen)
    if (copy !== undefined) return copy
    if (!isOpen) return yield* new MavenServerFailed({ kind: "offline", detail: "Glacis is offline" })
    const fetched = yield* turns.withPermit(
      Effect.suspend(() => {
        const earlier = givenUp.get(server.url)
        return Effect.result(earlier === undefined ? download(server, path) : Effect.fail(earlier))
      }),
    )
    if (Result.isFailure(fetched)) {
      if (fetched.failure.kind === "away") givenUp.set(server.url, fetched.failure)
      return yield* fetched.failure
    }
    if (fetched.success !== undefined) yield* keepCopy(cacheFolder, file, fetched.success)
    return fetched.success
  })
})

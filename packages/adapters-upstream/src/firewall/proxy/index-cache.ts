import { subtle } from "node:crypto"
import { buffer } from "node:stream/consumers"
import type { PackageIndex, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { BadUpstream, isDenied, type NotFound } from "@glacis/domain/kernel/errors"
import { Clock, Effect, Fiber, type Scope } from "effect"
import { LRUCache } from "lru-cache"
import { type WebResponse, webFailure } from "../../web/web.ts"
import { gzipOf } from "./compression.ts"
import { capped, type Document, smallBytes } from "./jobs.ts"
import { indexReader, type Reading } from "./read-index.ts"
import { headerOf, type UpstreamClient } from "./upstream.ts"

type Failure = BadUpstream | NotFound
type Validators = Readonly<Record<string, string>>

/** Where one package's metadata is asked for. */
export interface IndexSource {
  readonly key: ProxiedPackage
  readonly client: UpstreamClient
  readonly url: string
  readonly accept: string
}

export interface Copy extends Reading {
  /** Tells an unchanged document where the upstream gives no validators. */
  readonly checksum: string
  readonly validators: Validators
  readonly checkedAt: number
  readonly freshMillis: number
}

const keptBytes = 192 * 2 ** 20
const bytesPerFile = 1000

/** The upstream's own `max-age` counts, up to this. */
const longestFreshSeconds = 60
/** A file never changes, but a signed link to it expires. */
const linksHoldMillis = 600_000
/** After this wait a stale copy is served. For the next `awayMillis` the upstream is not waited for. */
const patience = "5 seconds"
const awayMillis = 30_000

const freshnessOf = (response: WebResponse): number =>
  Math.min(longestFreshSeconds, Number(/\bmax-age=(\d+)/.exec(headerOf(response, "cache-control") ?? "")?.[1] ?? 0))

const isFresh = ({ checkedAt, freshMillis }: Copy, now: number): boolean => now - checkedAt < freshMillis

const validatorsOf = (response: WebResponse): Validators => {
  const [etag, modified] = [headerOf(response, "etag"), headerOf(response, "last-modified")]
  return etag ? { "if-none-match": etag } : modified ? { "if-modified-since": modified } : {}
}

/** A mirror that does not compress must not make Glacis hold a hundred megabytes for each request. */
const bodyOf = async (response: WebResponse): Promise<Pick<Document, "bytes" | "compression">> => {
  const gzipped = headerOf(response, "content-encoding") === "gzip"
  const isSmall = Number(headerOf(response, "content-length")) <= smallBytes
  const chunks = capped(response.body)
  return gzipped || isSmall
    ? { bytes: await buffer(chunks), compression: gzipped ? "gzip" : undefined }
    : { bytes: await gzipOf(chunks, 1), compression: "gzip" }
}

/** A registry that trickles its answer must not keep its callers, or one of the few places in a queue. */
const longestFetch = "2 minutes"

/** The upstreams' metadata, for the proxy and for registry facts alike. All who want a package share one request. */
export const indexCache = Effect.gen(function* () {
  const [scope, read] = [yield* Effect.scope, yield* indexReader]
  const copies = new LRUCache<string, Copy>({
    maxSize: keptBytes,
    sizeCalculation: ({ heldBytes, index }) => heldBytes + (index.files.length + 1) * bytesPerFile,
  })
  const running = new Map<string, Fiber.Fiber<Copy, Failure>>()
  const awayUntil = new Map<string, number>()
  const isAway = ({ client }: IndexSource, now: number): boolean => now < (awayUntil.get(client.root) ?? 0)

  const ask = ({ client, url, accept }: IndexSource, validators: Validators | undefined) =>
    client.get(url, { accept, "accept-encoding": "gzip", ...validators })
  type Answer = Effect.Success<ReturnType<typeof ask>>

  const readAnew = Effect.fnUntraced(function* (key: ProxiedPackage, { url, response }: Answer, held?: Copy) {
    const body = yield* Effect.tryPromise({
      try: () => bodyOf(response),
      catch: (error) => new BadUpstream({ detail: webFailure(url, error).detail }),
    })
    const validators = validatorsOf(response)
    const checksum = Buffer.from(yield* Effect.promise(() => subtle.digest("SHA-256", body.bytes))).toString("base64")
    if (held?.checksum === checksum) return { ...held, validators }
    const document = { ecosystem: key.ecosystem, name: key.name, url, ...body }
    return { ...(yield* read(document)), checksum, validators }
  })

  const keep = Effect.fnUntraced(function* (source: IndexSource, answer: Answer, held?: Copy) {
    const { response } = answer
    const kept = response.statusCode === 304 && held ? held : yield* readAnew(source.key, answer, held)
    const copy: Copy = { ...kept, checkedAt: yield* Clock.currentTimeMillis, freshMillis: freshnessOf(response) * 1000 }
    copies.set(source.url, copy)
    awayUntil.delete(source.client.root)
    return copy
  })

  const bounded = <A>({ url }: IndexSource, fetching: Effect.Effect<A, Failure, Scope.Scope>) =>
    Effect.scoped(fetching).pipe(
      Effect.timeoutOrElse({
        duration: longestFetch,
        orElse: () => Effect.fail(new BadUpstream({ detail: `${url} took over ${longestFetch}`, unreachable: true })),
      }),
      Effect.tapErrorTag("NotFound", () => Effect.sync(() => copies.delete(url))),
    )

  /** Runs in its own fiber, so that a client who hangs up does not fail the others who wait for it. */
  const refreshing = Effect.fnUntraced(function* (source: IndexSource, held: Copy | undefined) {
    const started = running.get(source.url)
    if (started !== undefined) return started
    const refresh = Effect.flatMap(ask(source, held?.validators), (answer) => keep(source, answer, held))
    const fiber = yield* Effect.forkIn(bounded(source, refresh), scope)
    running.set(source.url, fiber)
    fiber.addObserver(() => running.delete(source.url))
    return fiber
  }, Effect.uninterruptible)

  /** A copy that the upstream wants revalidated each time would only be asked for twice. */
  const isWorthReadingAhead = (source: IndexSource, now: number): boolean => {
    const held = copies.peek(source.url)
    return !isAway(source, now) && (held === undefined || (held.freshMillis > 0 && !isFresh(held, now)))
  }

  /** For an install: revalidated, or stale while the upstream is down. */
  const open = Effect.fnUntraced(function* (
    source: IndexSource,
    file?: string,
  ): Effect.fn.Return<PackageIndex, Failure> {
    const now = yield* Clock.currentTimeMillis
    const held = copies.get(source.url)
    const suffices = (copy: Copy): boolean =>
      file === undefined
        ? isFresh(copy, now)
        : now - copy.checkedAt < linksHoldMillis && copy.index.locate(file) !== undefined
    if (held !== undefined && suffices(held)) return held.index

    const refreshed = Effect.map(Fiber.join(yield* refreshing(source, held)), ({ index }) => index)
    // A copy that lacks the file must not turn an outage into "no such file".
    if (held === undefined || (file !== undefined && !held.index.locate(file))) return yield* refreshed
    if (isAway(source, now)) return held.index
    const giveUp = Effect.sync(() => {
      awayUntil.set(source.client.root, now + awayMillis)
      return held.index
    })
    return yield* refreshed.pipe(
      Effect.timeoutOrElse({ duration: patience, orElse: () => giveUp }),
      Effect.catchTag("BadUpstream", (error) =>
        isDenied(error)
          ? Effect.fail(error)
          : Effect.as(Effect.logWarning(`Serving a stale listing of ${source.key.name}: ${error.detail}`), held.index),
      ),
    )
  })

  /**
   * For facts: never stale, and asked for anew unless the copy at hand `suffices`. A caller that has stored what it
   * needs gives that answer's `validators`, and gets nothing while they hold.
   */
  const current = Effect.fnUntraced(function* (
    source: IndexSource,
    suffices: (index: PackageIndex) => boolean,
    validators?: Validators,
  ): Effect.fn.Return<Pick<Copy, "index" | "validators"> | undefined, Failure> {
    const held = copies.get(source.url)
    if (held !== undefined && isFresh(held, yield* Clock.currentTimeMillis) && suffices(held.index)) return held
    if (held !== undefined || validators === undefined || running.has(source.url))
      return yield* Fiber.join(yield* refreshing(source, held))
    return yield* bounded(
      source,
      Effect.flatMap(ask(source, validators), (answer) =>
        answer.response.statusCode === 304 ? Effect.undefined : keep(source, answer),
      ),
    )
  })

  return { open, current, isWorthReadingAhead }
})

export type IndexCache = Effect.Success<typeof indexCache>

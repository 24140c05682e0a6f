import { BadUpstream, type NotFound } from "@glacis/domain/errors"
import type { PackageIndex, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { Clock, Effect, Fiber } from "effect"
import { LRUCache } from "lru-cache"
import { readCapped } from "../../web/read-body.ts"
import { type WebResponse, webFailure } from "../../web/web.ts"
import { type Document, maxDocumentBytes } from "./jobs.ts"
import { headerOf, type upstreamClient } from "./upstream.ts"

type Failure = BadUpstream | NotFound

export interface IndexSource {
  readonly get: ReturnType<typeof upstreamClient>["get"]
  readonly read: (document: Document) => Effect.Effect<PackageIndex, Failure>
  readonly accept: string
  readonly urlOf: (name: string) => string
}

interface Copy {
  readonly document: Document
  readonly index: PackageIndex
  readonly validators: Readonly<Record<string, string>>
  readonly checkedAt: number
  readonly freshMillis: number
}

const keptBytes = 192 * 2 ** 20
const bytesPerOffer = 500

/** The upstream's own `max-age` counts, up to this. */
const longestFreshSeconds = 60
/** A file never changes, but a signed link to it expires. */
const linksHoldMillis = 600_000
/** Past this a stale copy is served, and for the next while without waiting at all. */
const patience = "5 seconds"
const awayMillis = 30_000

const freshnessOf = (response: WebResponse): number =>
  Math.min(longestFreshSeconds, Number(/\bmax-age=(\d+)/.exec(headerOf(response, "cache-control") ?? "")?.[1] ?? 0))

const isFresh = ({ checkedAt, freshMillis }: Copy, now: number): boolean => now - checkedAt < freshMillis

const validatorsOf = (response: WebResponse): Copy["validators"] => {
  const [etag, modified] = [headerOf(response, "etag"), headerOf(response, "last-modified")]
  return etag ? { "if-none-match": etag } : modified ? { "if-modified-since": modified } : {}
}

/** One upstream's metadata. Callers who want the same package at once share one request. */
export const indexCache = Effect.fnUntraced(function* ({ get, read, accept, urlOf }: IndexSource) {
  const scope = yield* Effect.scope
  const copies = new LRUCache<string, Copy>({
    maxSize: keptBytes,
    sizeCalculation: ({ document, index }) => document.bytes.length + (index.offers.length + 1) * bytesPerOffer,
  })
  const running = new Map<string, Fiber.Fiber<PackageIndex, Failure>>()
  let awayUntil = 0

  const readAnew = Effect.fnUntraced(function* (key: ProxiedPackage, url: string, response: WebResponse, held?: Copy) {
    const bytes = yield* Effect.tryPromise({
      try: () => readCapped(response.body, maxDocumentBytes),
      catch: (error) => new BadUpstream({ detail: webFailure(url, error).detail }),
    })
    const validators = validatorsOf(response)
    if (held !== undefined && bytes.equals(held.document.bytes)) return { ...held, validators }
    const document = { ...key, url, bytes, gzipped: headerOf(response, "content-encoding") === "gzip" }
    return { document, index: yield* read(document), validators }
  })

  const refresh = Effect.fnUntraced(function* (key: ProxiedPackage, held: Copy | undefined) {
    const { response, url } = yield* get(urlOf(key.name), { accept, "accept-encoding": "gzip", ...held?.validators })
    const copy = response.statusCode === 304 && held ? held : yield* readAnew(key, url, response, held)
    const checkedAt = yield* Clock.currentTimeMillis
    copies.set(key.name, { ...copy, checkedAt, freshMillis: freshnessOf(response) * 1000 })
    awayUntil = 0
    return copy.index
  }, Effect.scoped)

  /** Apart from the caller, so that a client who hangs up fails nobody else. */
  const startRefresh = Effect.fnUntraced(function* (key: ProxiedPackage, held: Copy | undefined) {
    const forget = () => Effect.sync(() => copies.delete(key.name))
    const fiber = yield* Effect.forkIn(Effect.tapErrorTag(refresh(key, held), "NotFound", forget), scope)
    running.set(key.name, fiber)
    fiber.addObserver(() => running.delete(key.name))
    return fiber
  }, Effect.uninterruptible)

  /** A copy that the upstream wants revalidated each time would only be asked for twice. */
  const isWorthReadingAhead = ({ name }: ProxiedPackage, now: number): boolean => {
    const held = copies.peek(name)
    return now >= awayUntil && (held === undefined || (held.freshMillis > 0 && !isFresh(held, now)))
  }

  const open = Effect.fnUntraced(function* (
    key: ProxiedPackage,
    file?: string,
  ): Effect.fn.Return<PackageIndex, Failure> {
    const now = yield* Clock.currentTimeMillis
    const held = copies.get(key.name)
    const suffices = (copy: Copy): boolean =>
      file === undefined
        ? isFresh(copy, now)
        : now - copy.checkedAt < linksHoldMillis && copy.index.locate(file) !== undefined
    if (held !== undefined && suffices(held)) return held.index

    const refreshed = Fiber.join(running.get(key.name) ?? (yield* startRefresh(key, held)))
    // A copy that lacks the file must not turn an outage into "no such file".
    if (held === undefined || (file !== undefined && !held.index.locate(file))) return yield* refreshed
    if (now < awayUntil) return held.index
    const giveUp = Effect.sync(() => {
      awayUntil = now + awayMillis
      return held.index
    })
    return yield* refreshed.pipe(
      Effect.timeoutOrElse({ duration: patience, orElse: () => giveUp }),
      Effect.catchTag("BadUpstream", ({ detail }) =>
        Effect.as(Effect.logWarning(`Serving a stale listing of ${key.name}: ${detail}`), held.index),
      ),
    )
  })

  return { open, isWorthReadingAhead }
})

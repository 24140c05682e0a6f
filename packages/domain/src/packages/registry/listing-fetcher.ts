import { Clock, Effect, Fiber, Semaphore } from "effect"
import { type ListingKey, ListingStore, Registries, type RegistryKey } from "./registry.ts"

const pauseMillis = 30_000
const maxQueued = 5000

/** Called when a fetch has ended, with the cause if it failed. */
type Report = (at: number, failure: string | undefined) => void

/** A listing to fetch, and the package as the caller named it. */
export interface ListingRequest extends ListingKey {
  readonly asked: RegistryKey
}

/**
 * Replaces the package's URL by the registry's, so that every package fails in the same words and a report gives the
 * cause once.
 */
const causeOf = ({ registry }: ListingKey, detail: string): string =>
  detail.replace(/^https?:\/\/\S+?(?=:? )/, registry)

/**
 * Fetches listings into the store. The work belongs to the application and not to a call, so that calls share it,
 * and what misses one call's deadline is there for the next.
 */
export const listingFetcher = Effect.fnUntraced(function* (concurrency: number) {
  const registries = yield* Registries
  const store = yield* ListingStore
  const scope = yield* Effect.scope
  const permits = yield* Semaphore.make(concurrency)
  const queued = new Map<string, Fiber.Fiber<void>>()
  const pauses = new Map<string, { readonly until: number; readonly cause: string }>()

  const causeOfPause = ({ registry }: ListingKey, now: number): string | undefined => {
    const pause = pauses.get(registry)
    return pause !== undefined && now < pause.until ? pause.cause : undefined
  }

  const pause = Effect.fnUntraced(function* (key: ListingKey, cause: string) {
    const now = yield* Clock.currentTimeMillis
    if (causeOfPause(key, now) !== undefined) return
    pauses.set(key.registry, { until: now + pauseMillis, cause })
    yield* Effect.logWarning(`The ${key.ecosystem} registry is out of reach: ${cause}`)
  })

  /** Gives the cause of a failure. */
  const fetchOne = Effect.fnUntraced(
    function* (key: ListingRequest, versions: ReadonlyArray<string>) {
      const fetchedAt = yield* Clock.currentTimeMillis
      const paused = causeOfPause(key, fetchedAt)
      if (paused !== undefined) return paused
      const [earlier] = yield* store.find([key])
      const listing = yield* registries.fetch(key.asked, versions, earlier?.listing ?? undefined)
      yield* store.save(key, { listing, fetchedAt })
      return undefined
    },
    (fetching, key) =>
      Effect.catch(fetching, (error) => {
        const cause = causeOf(key, error.detail)
        const isAway = error._tag === "RegistryFailed" && error.away
        return Effect.as(
          isAway ? pause(key, cause) : Effect.logDebug(`No facts for ${key.name}: ${error.detail}`),
          cause,
        )
      }),
  )

  /** Fetches of one package run one after another. In parallel, each would overwrite what the other had stored. */
  const latest = new Map<string, Fiber.Fiber<void>>()

  /** Gives the fiber that does the work, or nothing while the queue is full. */
  return Effect.fnUntraced(function* (key: ListingRequest, versions: ReadonlyArray<string>, report: Report) {
    const name = `${key.ecosystem} ${key.name} ${key.registry}`
    const id = [name, ...versions].join(" ")
    const running = queued.get(id)
    if (running !== undefined || queued.size >= maxQueued) return running
    const before = latest.get(name)
    const work = Effect.gen(function* () {
      if (before !== undefined) yield* Fiber.await(before)
      const failure = yield* permits.withPermit(fetchOne(key, versions))
      report(yield* Clock.currentTimeMillis, failure)
    })
    const fiber = yield* Effect.forkIn(work, scope)
    queued.set(id, fiber)
    latest.set(name, fiber)
    fiber.addObserver(() => {
      queued.delete(id)
      if (latest.get(name) === fiber) latest.delete(name)
    })
    return fiber
  })
})

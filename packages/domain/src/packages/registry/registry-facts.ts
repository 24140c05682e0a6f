import { Array as Arrays, Clock, Context, Duration, Effect, Fiber, Layer, Schema } from "effect"
import type { Ecosystem } from "../ecosystem.ts"
import { findRelease, isIncomplete } from "./listing.ts"
import { type ListingRequest, listingFetcher } from "./listing-fetcher.ts"
import { type NameFacts, nameFactsOf } from "./name-facts.ts"
import {
  type HomeRegistry,
  type Listing,
  ListingStore,
  Registries,
  type RegistryKey,
  type Release,
  type StoredListing,
} from "./registry.ts"

export const Standing = Schema.Literals(["listed", "unknown_version", "unknown_package", "private", "unavailable"])

/** What a registry says of one release, or why it says nothing. */
export interface RegistryAnswer extends NameFacts {
  readonly standing: typeof Standing.Type
  /** No registry is asked about it: its ecosystem has none, or Glacis is offline and none is named. */
  readonly unasked?: boolean | undefined
  /** Why the standing is `unavailable`. */
  readonly cause?: string | undefined
  /** The registry is still being asked. */
  readonly pending?: boolean | undefined
  readonly listing?: Listing | undefined
  readonly release?: Release | undefined
  /** When the registry was last heard, in epoch milliseconds. */
  readonly fetchedAt?: number | undefined
}

/** Under its normalised name. Without a version, the question is what the registry offers at present. */
export interface RegistryQuery extends Omit<RegistryKey, "ecosystem"> {
  readonly ecosystem: Ecosystem | undefined
  readonly version?: string
}

/** A query, together with the only registry that may be asked about the package. */
interface Routed extends ListingRequest {
  readonly version: string | undefined
  readonly home: HomeRegistry
}

interface Attempt {
  readonly at: number
  readonly failure: string | undefined
}

const refreshAfterMillis = Duration.toMillis(Duration.days(1))

/** A command ends before a refresh in the background does, so a listing of this age is waited for. */
const awaitAfterMillis = Duration.toMillis(Duration.days(7))

/** A registry is not asked the same query again within this time. */
const quietMillis = 60_000
/**
 * How long "not listed" is trusted. It is short because an unlisted release passes a rule on age, and may be published
 * at any moment.
 */
const absenceHoldsMillis = 10_000
const maxAttempts = 100_000

const unasked: RegistryAnswer = { standing: "unavailable", unasked: true }

const hasEcosystem = (query: RegistryQuery): query is RegistryQuery & RegistryKey => query.ecosystem !== undefined

const releaseIn = (stored: StoredListing | undefined, { ecosystem, version }: Routed): Release | undefined =>
  stored?.listing && version !== undefined ? findRelease(ecosystem, stored.listing, version) : undefined

const idOf = ({ ecosystem, name, registry, version = "" }: Routed): string =>
  `${ecosystem} ${name} ${registry} ${version}`

const notOurs =
  "this Glacis is not set up to ask (its operator can make it the upstream, or name the packages in GLACIS_PRIVATE_PACKAGES)"

/**
 * The answer when the stored listing lacks the release. Only a fresh reply from the registry can show that the release
 * does not exist; otherwise its facts are unavailable.
 */
const withoutRelease = (
  { home, version }: Routed,
  stored: StoredListing | undefined,
  attempt: Attempt | undefined,
): Pick<RegistryAnswer, "standing" | "cause"> => {
  const unavailable = (cause: string) => ({ standing: "unavailable", cause }) as const
  if (home.access === "unknown") return unavailable(`its registry is ${home.url}, which ${notOurs}`)
  if (attempt === undefined || stored === undefined || attempt.failure !== undefined)
    return unavailable(attempt?.failure ?? `${home.url} did not answer in time`)
  if (version === undefined && stored.listing !== null) return { standing: "listed" }
  if (!home.hasLastWord) return unavailable(`${home.url} does not show it`)
  return { standing: stored.listing === null ? "unknown_package" : "unknown_version" }
}

const make = Effect.gen(function* () {
  const registries = yield* Registries
  const store = yield* ListingStore
  // Two queues, so that a caller who waits for facts is never behind a background refresh.
  const fetchWanted = yield* listingFetcher(16)
  const fetchStale = yield* listingFetcher(2)
  const attempts = new Map<string, Attempt>()

  const noteAttempt = (queries: ReadonlyArray<Routed>) => (at: number, failure: string | undefined) => {
    if (attempts.size >= maxAttempts) attempts.clear()
    for (const query of queries) attempts.set(idOf(query), { at, failure })
  }

  const recentAttempt = (query: Routed, release: Release | undefined, now: number): Attempt | undefined => {
    if (query.home.access !== "open") return undefined
    const attempt = attempts.get(idOf(query))
    const isAbsence = release === undefined && query.version !== undefined && attempt?.failure === undefined
    return attempt && now - attempt.at < (isAbsence ? absenceHoldsMillis : quietMillis) ? attempt : undefined
  }

  const route = (query: RegistryQuery): Routed | undefined => {
    if (!hasEcosystem(query) || registries.isPrivate(query)) return undefined
    const { ecosystem, name, version } = query
    const home = registries.homeOf(query)
    return home && { ecosystem, name, version, registry: home.url, home, asked: query }
  }

  /** Gives the queries whose facts are missing. Facts that are merely old are used while they are refreshed. */
  const missingAmong = Effect.fnUntraced(function* (
    queries: ReadonlyArray<Routed>,
    stored: ReadonlyArray<StoredListing | undefined>,
    now: number,
  ) {
    const missing: Array<Routed> = []
    for (const [index, query] of queries.entries()) {
      const release = releaseIn(stored[index], query)
      const age = now - (stored[index]?.fetchedAt ?? 0)
      const isLacking = release === undefined || isIncomplete(release) || age >= awaitAfterMillis
      const isOld = age >= refreshAfterMillis
      if (!(isLacking || isOld) || query.home.access !== "open" || recentAttempt(query, release, now)) continue
      if (isLacking) missing.push(query)
      else yield* fetchStale(query, Arrays.fromNullishOr(query.version), noteAttempt([query]))
    }
    return missing
  })

  const fetchAndWait = Effect.fnUntraced(function* (queries: ReadonlyArray<Routed>, millis: number) {
    const groups = Object.values(Arrays.groupBy(queries, (query) => idOf({ ...query, version: undefined })))
    const fibers = yield* Effect.forEach(groups, (group) =>
      fetchWanted(
        group[0],
        group.flatMap(({ version }) => version ?? []),
        noteAttempt(group),
      ),
    )
    yield* Effect.timeoutOption(Fiber.awaitAll(fibers.flatMap((fiber) => fiber ?? [])), millis)
  })

  /** Answers in the order asked. An unreachable registry gives unknown facts, never a failure. */
  const lookUp = Effect.fnUntraced(function* (
    queries: ReadonlyArray<RegistryQuery>,
    waitMillis: number = registries.deadlineMillis,
  ) {
    const routes = queries.map(route)
    const routed = routes.filter((each) => each !== undefined)
    const now = yield* Clock.currentTimeMillis
    const known = yield* store.find(routed)
    const missing = yield* missingAmong(routed, known, now)
    if (missing.length > 0) yield* fetchAndWait(missing, waitMillis)
    const stored = missing.length > 0 ? yield* store.find(routed) : known
    const lookalike = yield* registries.lookalikes
    const pending = new Set(missing.filter((query) => (attempts.get(idOf(query))?.at ?? 0) < now))
    let next = 0
    return queries.map((query, index): RegistryAnswer => {
      if (!hasEcosystem(query)) return unasked
      const asked = routes[index]
      const { isPrivate, namesake, imitates } = nameFactsOf(registries, lookalike, query, asked?.home)
      if (asked === undefined) return isPrivate ? { standing: "private", isPrivate, namesake, imitates } : unasked
      const entry = stored[next++]
      const release = releaseIn(entry, asked)
      const absent = release ? undefined : withoutRelease(asked, entry, recentAttempt(asked, release, now))
      return {
        standing: absent?.standing ?? "listed",
        cause: absent?.cause,
        unasked: asked.home.access === "offline",
        pending: pending.has(asked),
        listing: entry?.listing ?? undefined,
        release,
        fetchedAt: entry?.fetchedAt,
        namesake,
        imitates,
      }
    })
  })

  return { lookUp }
})

/** What the npm and PyPI registries say of packages: stored, and fetched when missing. */
export class RegistryFacts extends Context.Service<RegistryFacts, Effect.Success<typeof make>>()(
  "glacis/packages/RegistryFacts",
) {}

export const registryFactsLayer = Layer.effect(RegistryFacts, make)

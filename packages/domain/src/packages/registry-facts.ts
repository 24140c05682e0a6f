import { Array as Arrays, Clock, Context, Duration, Effect, Fiber, Layer, Schema } from "effect"
import type { Ecosystem, PackageKey } from "./ecosystem.ts"
import { findRelease } from "./listing.ts"
import { listingFetcher } from "./listing-fetcher.ts"
import { type Listing, ListingStore, Registries, type Release, type StoredListing } from "./registry.ts"

export const Standing = Schema.Literals(["listed", "unknown_version", "unknown_package", "private", "unavailable"])

export interface RegistryAnswer {
  readonly standing: typeof Standing.Type
  /** No registry is asked about it: its ecosystem has none, or Glacis is offline and none is named. */
  readonly unasked?: boolean | undefined
  readonly listing?: Listing | undefined
  readonly release?: Release | undefined
  /** When the registry was last heard, in epoch milliseconds. */
  readonly fetchedAt?: number | undefined
  /** The popular name that this one resembles; null for none, and undefined when that cannot be told. */
  readonly imitates?: string | null | undefined
}

/** Under its normalised name. Without a version, the question is what the registry offers at present. */
export interface Question {
  readonly ecosystem: Ecosystem | undefined
  readonly name: string
  readonly version?: string
}

type Askable = Question & PackageKey

const refreshAfterMillis = Duration.toMillis(Duration.days(1))

/** For this long, a question that the registry has just had is not put to it again. */
const quietMillis = 60_000
const maxQuiet = 50_000

const unavailable: RegistryAnswer = { standing: "unavailable", unasked: true }
const secret: RegistryAnswer = { standing: "private", imitates: null }

const releaseIn = (stored: StoredListing | undefined, { ecosystem, version }: Askable): Release | undefined =>
  stored?.listing && version !== undefined ? findRelease(ecosystem, stored.listing, version) : undefined

const standingOf = (stored: StoredListing | undefined, found: boolean): RegistryAnswer["standing"] => {
  if (stored === undefined) return "unavailable"
  return stored.listing === null ? "unknown_package" : found ? "listed" : "unknown_version"
}

const idOf = ({ ecosystem, name, version = "" }: Askable): string => `${ecosystem} ${name} ${version}`

const make = Effect.gen(function* () {
  const registries = yield* Registries
  const store = yield* ListingStore
  // Apart, so that nobody who waits for an answer queues behind mere upkeep.
  const fetchWanted = yield* listingFetcher(16)
  const fetchStale = yield* listingFetcher(2)
  const askedAt = new Map<string, number>()

  const mayAskAgain = (question: Askable, now: number): boolean =>
    registries.mayAsk(question) && now - (askedAt.get(idOf(question)) ?? Number.NEGATIVE_INFINITY) >= quietMillis

  const noteAsked = (questions: ReadonlyArray<Askable>, now: number): void => {
    if (askedAt.size >= maxQuiet) askedAt.clear()
    for (const question of questions) askedAt.set(idOf(question), now)
  }

  const fetchAndWait = Effect.fnUntraced(function* (questions: ReadonlyArray<Askable>, now: number) {
    const groups = Object.values(Arrays.groupBy(questions, ({ ecosystem, name }) => `${ecosystem} ${name}`))
    const fibers = yield* Effect.forEach(groups, (group) =>
      Effect.tap(
        fetchWanted(
          group[0],
          group.flatMap(({ version }) => version ?? []),
        ),
        (fiber) => Effect.sync(() => fiber?.addObserver(() => noteAsked(group, now))),
      ),
    )
    yield* Effect.timeoutOption(Fiber.awaitAll(fibers.flatMap((fiber) => fiber ?? [])), registries.deadlineMillis)
  })

  /** Fetches what is missing, and tells whether it did. Facts that are merely old serve while they are renewed. */
  const catchUp = Effect.fnUntraced(function* (
    questions: ReadonlyArray<Askable>,
    stored: ReadonlyArray<StoredListing | undefined>,
    now: number,
  ) {
    const [missing, stale]: [Array<Askable>, Array<Askable>] = [[], []]
    for (const [index, question] of questions.entries()) {
      const release = releaseIn(stored[index], question)
      const lacking = release === undefined || release.licenseOnRequest
      const old = now - (stored[index]?.fetchedAt ?? 0) >= refreshAfterMillis
      if ((lacking || old) && mayAskAgain(question, now)) (lacking ? missing : stale).push(question)
    }
    noteAsked(stale, now)
    for (const question of stale) yield* fetchStale(question, [])
    if (missing.length > 0) yield* fetchAndWait(missing, now)
    return missing.length > 0
  })

  /** Answers in the order asked. A registry that is away gives unknown facts, never a failure. */
  const lookUp = Effect.fnUntraced(function* (questions: ReadonlyArray<Question>) {
    const hasEcosystem = (question: Question): question is Askable => question.ecosystem !== undefined
    const askable = questions.filter(hasEcosystem).filter((question) => !registries.isPrivate(question))
    const now = yield* Clock.currentTimeMillis
    const known = yield* store.find(askable)
    const stored = (yield* catchUp(askable, known, now)) ? yield* store.find(askable) : known
    const lookalike = yield* registries.lookalikes
    let next = 0
    return questions.map((question): RegistryAnswer => {
      if (!hasEcosystem(question)) return unavailable
      if (question !== askable[next]) return secret
      const entry = stored[next++]
      const release = releaseIn(entry, question)
      const found = release !== undefined || question.version === undefined
      // What was absent a while ago may have been published since.
      const outdated = release === undefined && now - (entry?.fetchedAt ?? 0) > quietMillis
      return {
        standing: outdated ? "unavailable" : standingOf(entry, found),
        unasked: release === undefined && !registries.mayAsk(question),
        listing: entry?.listing ?? undefined,
        release,
        fetchedAt: entry?.fetchedAt,
        imitates: lookalike(question),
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

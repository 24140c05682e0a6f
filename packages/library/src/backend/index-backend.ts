import { entryPaths } from "@glacis/adapters-index/files/journal"
import { discardIndex } from "@glacis/adapters-index/files/manifest"
import { type LookupIndex, openIndex } from "@glacis/adapters-index/files/open-index"
import { openSegment } from "@glacis/adapters-index/files/read-segment"
import { IndexUnreadable } from "@glacis/adapters-index/policy/lookups"
import { accessTo, type FeedAddress } from "@glacis/adapters-upstream/sync/feed-access"
import { feedsBehind } from "@glacis/adapters-upstream/sync/verdict-feeds"
import { Web } from "@glacis/adapters-upstream/web/web"
import { fetchFacts } from "@glacis/domain/firewall/await-facts"
import { evaluateProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { type Caller, operatorOf } from "@glacis/domain/kernel/access/caller"
import { invoke } from "@glacis/domain/kernel/access/gate"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { decodeReply, type InputSchema, type OutputSchema, type UseCase } from "@glacis/domain/kernel/access/use-case"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { dueAmong } from "@glacis/domain/sync/due"
import { Clock, Effect, Exit, Fiber, Layer, Scope } from "effect"
import { type IndexStamp, isCurrent, layoutOf } from "../lookup-index/layout.ts"
import type { Settings } from "../settings/settings.ts"
import { type IndexPorts, indexPortsLayer } from "../wiring/index-ports.ts"
import type { Backend, BackendError } from "./backend.ts"
import type { Operator } from "./operator-backend.ts"

/** The type checker holds each of these to the ports that the index has. */
const servedByIndex: ReadonlyArray<UseCase<InputSchema, OutputSchema, IndexPorts>> = [evaluateProject, fetchFacts]

/** A longer journal is first taken up, by a run on the database. Each entry of listings slows every lookup a little. */
const mostWaiting = { acts: 500, listings: 32 }

const closing = <Open extends { readonly close: () => void }>(open: () => Open | undefined) =>
  Effect.acquireRelease(Effect.try(open), (opened) => Effect.sync(() => opened?.close())).pipe(
    Effect.flatMap(Effect.fromNullishOr),
  )

/** Undefined unless exactly one organisation fits. The database then says what is wrong. */
const callerIn = ({ organizations }: IndexStamp, { org, tier = "enterprise" }: Operator): Caller | undefined => {
  const [only, other] = organizations.filter(({ id, name, isDefault }) =>
    org === undefined ? isDefault : id === org || name === org,
  )
  return only === undefined || other !== undefined ? undefined : operatorOf(only, tier)
}

const isAnyDue = Effect.fnUntraced(function* (
  settings: Settings,
  { head }: LookupIndex,
  feeds: ReadonlyArray<FeedAddress>,
) {
  const { mayContact } = yield* Web
  const { coverage } = yield* CoverageLookup
  const schedules = feeds.map((feed) => ({ ...feed, barred: accessTo(feed, settings.feeds, mayContact).barred }))
  const states = new Map(head.sources.map((state) => [state.name, state]))
  return dueAmong(schedules, states, yield* coverage, yield* Clock.currentTimeMillis).length > 0
})

/** Undefined when the index cannot stand in for the database. */
const openPorts = Effect.fnUntraced(
  function* (settings: Settings, operator: Operator, feeds: ReadonlyArray<FeedAddress>, portsScope: Scope.Scope) {
    const folders = layoutOf(settings.dataDir)
    const waiting = yield* Effect.try(() => ({
      acts: entryPaths(folders.journal, "acts"),
      listings: entryPaths(folders.journal, "listings"),
    }))
    if (waiting.acts.length >= mostWaiting.acts || waiting.listings.length >= mostWaiting.listings) return undefined
    // The journal first: what the database takes from it meanwhile breaks the seal, or is in the index.
    const listings = yield* Effect.forEach(waiting.listings, (path) => closing(() => openSegment(path)))
    const index = yield* closing(() => openIndex<IndexStamp>(folders.index))
    const caller = isCurrent(settings.dataDir, index.stamp) ? callerIn(index.stamp, operator) : undefined
    if (caller === undefined) return undefined
    const ports = yield* Layer.buildWithScope(indexPortsLayer(settings, index, listings), portsScope)
    if (yield* Effect.provideContext(isAnyDue(settings, index, feeds), ports)) return undefined
    return { stamp: index.stamp, caller, ports }
  },
  Effect.orElseSucceed(() => undefined),
)

/**
 * Gives verdicts from a data directory's index for as long as that is current, unless a feed that `packages` need
 * is due. Everything else goes to the backend that `openDatabase` gives, which is not opened until then.
 */
export const indexBackend = Effect.fnUntraced(function* (
  settings: Settings,
  operator: Operator,
  packages: ReadonlyArray<{ readonly ecosystem: string }>,
  openDatabase: Effect.Effect<Backend, BackendError, Scope.Scope>,
): Effect.fn.Return<Backend, BackendError, Scope.Scope> {
  const scope = yield* Effect.scope
  // Forked now, so that what the command opens later, such as a proxy, closes before the database does.
  const [portsScope, databaseScope] = [yield* Scope.fork(scope), yield* Scope.fork(scope)]
  let opened = yield* openPorts(settings, operator, feedsBehind(packages), portsScope)
  const switchToDatabase = Effect.suspend(() => {
    opened = undefined
    // That journals the listings which were fetched so far, for the database to take up.
    return Effect.andThen(Scope.close(portsScope, Exit.void), Scope.provide(openDatabase, databaseScope))
  })
  if (opened === undefined) return yield* switchToDatabase

  // In a fiber of its own, since the call that starts it may be given up.
  const opening = yield* Effect.cached(Effect.forkIn(switchToDatabase, scope))
  const database = Effect.flatMap(Effect.uninterruptible(opening), Fiber.join)
  const discard = Effect.ignore(Effect.try(() => discardIndex(layoutOf(settings.dataDir).index)))
  return {
    server: undefined,
    call: (useCase, input, options) =>
      Effect.suspend(() => {
        const onDatabase = Effect.flatMap(database, ({ call }) => call(useCase, input, options))
        const served = servedByIndex.find((each) => Object.is(each, useCase))
        if (served === undefined || opened === undefined || !isCurrent(settings.dataDir, opened.stamp))
          return onDatabase
        return invoke(served, {
          identify: Effect.succeed(opened.caller),
          input: decodeInput(served.input, input),
        }).pipe(
          Effect.flatMap((reply) => Effect.orDie(decodeReply(useCase, reply))),
          Effect.provideContext(opened.ports),
          // Every lookup comes before the first act, so nothing is done twice.
          Effect.catchIf(
            (error) => error instanceof IndexUnreadable,
            () => Effect.andThen(discard, onDatabase),
          ),
        )
      }),
    // It is only asked to fetch what is due, and nothing is.
    ifLocal: () => Effect.void,
  }
})

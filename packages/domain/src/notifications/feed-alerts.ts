import { Clock, Duration, Effect } from "effect"
import { AccountStore } from "../identity/accounts/account-store.ts"
import { Sources } from "../sync/source.ts"
import { describeStaleness, type SourceStatus, sourceStatuses } from "../sync/status.ts"
import { SyncStore } from "../sync/sync-store.ts"
import type { FeedNews } from "./notice.ts"
import { Outbox } from "./outbox.ts"

/** Upstreams have short outages all the time. */
const failingAfter = Duration.toMillis(Duration.hours(1))

/** Undefined while a fetch that will decide the state is still to come, as when a server starts after a long stop. */
const troubleOf = (source: SourceStatus, isFetched: boolean, now: number): FeedNews["state"] | undefined => {
  const { freshness, failing_since, turned_off, essential } = source
  if (turned_off !== null && !essential) return undefined
  if (freshness === "stale") return isFetched && failing_since === null ? undefined : "stale"
  if (failing_since === null) return freshness === "fresh" ? "ok" : undefined
  return now - Date.parse(failing_since) >= failingAfter ? "failing" : undefined
}

const detailOf = (source: SourceStatus, state: FeedNews["state"]): string => {
  if (state === "ok") return "up to date again"
  const cause = state === "stale" ? `stale: ${describeStaleness(source)}` : `failing since ${source.failing_since}`
  return source.last_error === null ? cause : `${cause} (${source.last_error})`
}

/** Queues one alert for each target when sources have gone stale, keep failing or have recovered since the last one. */
export const alertOnFeeds = Effect.fnUntraced(function* (targets: ReadonlyArray<string>) {
  const sources = yield* Sources
  const fetched = new Set(sources.flatMap(({ name, barred }) => (barred === undefined ? name : [])))
  const now = yield* Clock.currentTimeMillis
  const accountStore = yield* AccountStore
  const found = (yield* sourceStatuses).flatMap((source): ReadonlyArray<FeedNews> => {
    const state = troubleOf(source, fetched.has(source.name), now)
    return state === undefined ? [] : [{ source: source.name, state, detail: detailOf(source, state) }]
  })
  const organization = yield* accountStore.findOrganization()
  if (organization === undefined) return
  const outbox = yield* Outbox
  const syncStore = yield* SyncStore
  const troubles = new Map(found.map(({ source, state }) => [source, state === "ok" ? null : state]))
  yield* syncStore.reportTroubles(troubles, (changed) => {
    const notice = { type: "feeds.alert", data: { feeds: found.filter(({ source }) => changed.has(source)) } } as const
    return outbox.enqueue(targets.map((target) => ({ orgId: organization.id, target, notice })))
  })
})

export const keepWatchingFeeds = (targets: ReadonlyArray<string>) =>
  alertOnFeeds(targets).pipe(
    Effect.catchCause((cause) => Effect.logWarning("Could not check the feeds for alerts", cause)),
    Effect.andThen(Effect.sleep("1 minute")),
    Effect.forever,
  )

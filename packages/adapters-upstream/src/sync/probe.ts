import { FeedFailed, type Probe, type SyncRun } from "@glacis/domain/sync/source"
import { type Context, Deferred, Duration, Effect } from "effect"
import { describeUrl, Web, type WebResponse } from "../web/web.ts"
import { FeedBackoff } from "./download.ts"
import type { Feed, FeedServices, FeedWork, Upstream } from "./feed.ts"

const patienceSeconds = 30

const nothingThere = new FeedFailed({ detail: "none of its files is there" })

/** A first run that stores nothing. */
const dryRun: SyncRun = {
  cursor: new Map(),
  setCursor: () => Effect.void,
  dataDate: () => null,
  complete: () => undefined,
  earlierAge: undefined,
  beforeWrite: Effect.die("A probe ends before its first download is read"),
  tally: () => undefined,
  progress: () => undefined,
}

const judge = (url: string, { headers }: WebResponse): Effect.Effect<void, FeedFailed> =>
  headers["content-type"]?.startsWith("text/html")
    ? new FeedFailed({ detail: `${describeUrl(url)} answered with a web page, as a proxy does that wants a sign-in` })
    : Effect.void

/**
 * Starts the feed's own work, and stops it as its first file begins to arrive. So it asks for what a sync asks for, with
 * the same headers and fallbacks.
 */
const untilFirstFile = Effect.fnUntraced(function* (work: FeedWork): Effect.fn.Return<void, FeedFailed, FeedServices> {
  const web = yield* Web
  const answered = yield* Deferred.make<void, FeedFailed>()
  const get: typeof web.get = (url, headers) =>
    Effect.tap(web.get(url, headers), (response) =>
      response.statusCode === 200
        ? Effect.andThen(Deferred.complete(answered, judge(url, response)), Effect.never)
        : Effect.void,
    )
  return yield* work.pipe(
    Effect.provideService(Web, { ...web, get }),
    Effect.provideService(FeedBackoff, Duration.zero),
    Effect.mapError(({ detail }) => new FeedFailed({ detail })),
    Effect.andThen(Effect.fail(nothingThere)),
    Effect.raceFirst(Deferred.await(answered)),
    Effect.timeoutOrElse({
      duration: Duration.seconds(patienceSeconds),
      orElse: () => Effect.fail(new FeedFailed({ detail: `no file in ${patienceSeconds} s` })),
    }),
  )
})

/** `prefix` starts the names of the feed's settings. */
export const probesOf = (
  feed: Feed,
  upstream: Upstream,
  prefix: string,
  services: Context.Context<FeedServices>,
): ReadonlyArray<Probe> =>
  Object.entries(feed.routes?.(dryRun, upstream) ?? { URL: Effect.suspend(() => feed.pull(dryRun, upstream)) }).flatMap(
    ([suffix, work]) =>
      work ? { setting: `${prefix}_${suffix}`, attempt: Effect.provideContext(untilFirstFile(work), services) } : [],
  )

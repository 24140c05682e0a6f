import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Deferred, Duration, Effect } from "effect"
import { describeUrl, Web, type WebResponse } from "../web/web.ts"
import { FeedBackoff } from "./download.ts"
import type { Feed, FeedServices, Upstream } from "./feed.ts"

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

const judge = (url: string, { headers }: WebResponse): Effect.Effect<string, FeedFailed> =>
  headers["content-type"]?.startsWith("text/html")
    ? new FeedFailed({ detail: `${describeUrl(url)} answered with a web page, as a proxy does that wants a sign-in` })
    : Effect.succeed(new URL(url).host)

/**
 * Starts the feed's own pull, and stops it as its first file begins to arrive. So it asks for what a sync asks for, with
 * the same headers and fallbacks. Gives the host that answered.
 */
export const probeFeed = Effect.fnUntraced(function* (
  feed: Feed,
  upstream: Upstream,
): Effect.fn.Return<string, FeedFailed, FeedServices> {
  const web = yield* Web
  const answered = yield* Deferred.make<string, FeedFailed>()
  const get: typeof web.get = (url, headers) =>
    Effect.tap(web.get(url, headers), (response) =>
      response.statusCode === 200
        ? Effect.andThen(Deferred.complete(answered, judge(url, response)), Effect.never)
        : Effect.void,
    )
  return yield* feed.pull(dryRun, upstream).pipe(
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

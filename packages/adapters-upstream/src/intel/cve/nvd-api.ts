import { toInstant } from "@glacis/domain/kernel/text"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Clock, Data, Duration, Effect, Schema, Stream } from "effect"
import { downloadFile } from "../../sync/download.ts"
import { documentOf } from "../../sync/files.ts"
import { importCves } from "./nvd-import.ts"

export interface NvdApi {
  readonly url: string
  readonly key: string | undefined
  /** NVD's own API allows 5 requests in 30 seconds, or 50 with a key. A mirror has no such limit. */
  readonly throttled: boolean
}

const longestWindow = Duration.toMillis(Duration.days(120))

/** Records can show up in the API some time after their `lastModified`. */
const overlap = Duration.toMillis(Duration.hours(1))

const Page = Schema.Struct({ totalResults: Schema.Int, vulnerabilities: Schema.optional(Schema.Array(Schema.Unknown)) })

const pageSizes = { most: 2000, least: 50 }

/** One run's use of the API. The page shrinks when NVD cannot make it in time, and stays small for that run. */
interface Session extends NvdApi {
  pageSize: number
  readonly mostUpdates: number
}

export class MassUpdate extends Data.TaggedError("MassUpdate") {}

const fetchPage = Effect.fnUntraced(function* (api: Session, start: number, end: number, startIndex: number) {
  const address = (): string => {
    const url = new URL(api.url)
    url.searchParams.set("lastModStartDate", toInstant(start))
    url.searchParams.set("lastModEndDate", toInstant(end))
    url.searchParams.set("resultsPerPage", String(api.pageSize))
    url.searchParams.set("startIndex", String(startIndex))
    return url.href
  }
  const file = yield* downloadFile(address(), {
    headers: api.key === undefined ? {} : { apiKey: api.key },
    patience: api.throttled ? 6 : 1,
    compressed: true,
    lessThanBefore: () => {
      api.pageSize = Math.max(pageSizes.least, Math.floor(api.pageSize / 4))
      return address()
    },
  })
  const page = yield* documentOf(file, Page)
  if (api.throttled) yield* Effect.sleep(api.key === undefined ? "6 seconds" : "600 millis")
  return page
}, Effect.scoped)

/** Gives the window's end, which is that of the earlier run when it resumes one, and whether it had records. */
const pullWindow = Effect.fnUntraced(function* (run: SyncRun, api: Session, start: number, wantedEnd: number) {
  const saved = run.cursor.get("page")?.split(" ").map(Number) ?? []
  const resumed = saved[0] === start ? saved : []
  const end = resumed[1] ?? wantedEnd
  let [, , index = 0, total = 0] = resumed
  do {
    const { totalResults, vulnerabilities = [] } = yield* fetchPage(api, start, end, index)
    if (totalResults - index > api.mostUpdates) return yield* new MassUpdate()
    if (vulnerabilities.length === 0 && index < totalResults) {
      return yield* new FeedFailed({ detail: `NVD sent an empty page at ${index} of ${totalResults} records` })
    }
    const latest = yield* importCves(run, Stream.fromIterable(vulnerabilities))
    if (latest !== undefined) run.complete(latest)
    // A record that is modified meanwhile leaves the window and moves the later ones up, so step back over them.
    index = totalResults < total ? Math.max(0, index - (total - totalResults)) : index + vulnerabilities.length
    total = totalResults
    run.progress(`updates since ${toInstant(start).slice(0, 10)}`, index / Math.max(total, 1))
    yield* run.setCursor("page", index < total ? [start, end, index, total].join(" ") : undefined)
  } while (index < total)
  return { end, empty: total === 0 }
})

/**
 * Fetches what changed since the cursor, in time windows. An empty window is asked for twice before it is trusted.
 * Stops at a window that has more than `mostUpdates` records.
 */
export const pullUpdates = Effect.fnUntraced(function* (
  run: SyncRun,
  nvd: NvdApi,
  updatedTo: number,
  mostUpdates: number,
) {
  const api = { ...nvd, pageSize: pageSizes.most, mostUpdates }
  const now = yield* Clock.currentTimeMillis
  let trusted = true
  for (let start = Math.min(updatedTo, now) - overlap, end = start; end < now; start = end - overlap) {
    const window = yield* pullWindow(run, api, start, Math.min(start + longestWindow, now))
    const seenEmptyTo = Number(run.cursor.get("emptyTo") ?? 0)
    if (trusted) {
      const reached = window.empty
        ? Math.max(start + overlap, Math.min(seenEmptyTo > now ? 0 : seenEmptyTo, window.end))
        : window.end
      yield* run.setCursor("updatedTo", String(reached))
      trusted = reached === window.end
      if (!trusted) yield* run.setCursor("emptyTo", String(window.end))
    }
    end = window.end
  }
  run.complete()
})

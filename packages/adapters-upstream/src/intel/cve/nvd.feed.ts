import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { isInFuture } from "@glacis/domain/sync/data-age"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Array as Arrays, Clock, Duration, Effect } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { download, downloadFile } from "../../sync/download.ts"
import { below, type Feed, orInstead, type Upstream } from "../../sync/feed.ts"
import { arrayOf, digestOf, textOf } from "../../sync/files.ts"
import { type NvdApi, pullUpdates } from "./nvd-api.ts"
import { importCves } from "./nvd-import.ts"

const firstYear = 2002

const importFile = (run: SyncRun, file: string, step: string) =>
  importCves(
    run,
    arrayOf(file, "/vulnerabilities", (fraction) => run.progress(step, fraction)),
  )

/** Gives nothing when the upstream does not have the file. */
const readMeta = Effect.fnUntraced(function* (base: string, name: string) {
  const got = yield* download(below(base, `nvdcve-2.0-${name}.meta`))
  if (got.outcome !== "downloaded") return undefined
  const meta = yield* textOf(got.file)
  const sha256 = /^sha256:(\w+)/m.exec(meta)?.[1]?.toLowerCase()
  const writtenAt = instantOf(/^lastModifiedDate:(\S+)/m.exec(meta)?.[1])
  if (sha256 === undefined || writtenAt === undefined) {
    return yield* new FeedFailed({ detail: `nvdcve-2.0-${name}.meta lacks its hash or date` })
  }
  return { sha256, writtenAt: Date.parse(writtenAt) }
}, Effect.scoped)

/** Gives when NVD last wrote the file, or nothing when the upstream does not have it. */
const pullFeedFile = Effect.fnUntraced(function* (run: SyncRun, base: string, name: string) {
  const meta = yield* readMeta(base, name)
  if (meta === undefined) return undefined
  const { sha256, writtenAt } = meta
  if (run.cursor.get(`sha256:${name}`) !== sha256) {
    const onProgress = (fraction: number | undefined): void => run.progress(`downloading ${name}`, fraction)
    const file = yield* downloadFile(below(base, `nvdcve-2.0-${name}.json.gz`), { onProgress })
    if ((yield* digestOf(file)) !== sha256) {
      return yield* new FeedFailed({ detail: `nvdcve-2.0-${name}.json.gz does not match the hash in its .meta file` })
    }
    run.complete(yield* importFile(run, file, `importing ${name}`))
    yield* run.setCursor(`sha256:${name}`, sha256)
  }
  return writtenAt
}, Effect.scoped)

const pullFeedFiles = Effect.fnUntraced(function* (run: SyncRun, base: string, { withYears = true } = {}) {
  const now = yield* Clock.currentTimeMillis
  const thisYear = new Date(now).getUTCFullYear()
  const names = [...(withYears ? Arrays.range(firstYear, thisYear).reverse().map(String) : []), "modified"]
  const writtenAt = yield* Effect.forEach(names, (name) => pullFeedFile(run, base, name))
  // The new year's file appears some time after midnight.
  const missing = names.filter((name, index) => writtenAt[index] === undefined && name !== String(thisYear))
  if (missing.length > 0) return yield* new FeedFailed({ detail: `the upstream has no feed for ${missing.join(", ")}` })
  yield* run.setCursor("updatedTo", String(Math.min(writtenAt.at(-1) ?? now, now)))
  run.complete()
})

/** With a mirror of the feeds and none of the API, updates come from the feeds too. */
const apiOf = ({ isMirror, setting }: Upstream): NvdApi | undefined => {
  const [mirror, key] = [setting("API_URL"), setting("API_KEY")]
  if (mirror !== undefined) return { url: mirror, key, throttled: false }
  return isMirror ? undefined : { url: "https://services.nvd.nist.gov/rest/json/cves/2.0", key, throttled: true }
}

/** `modified` reaches back about eight days. */
const modifiedReach = Duration.toMillis(Duration.days(7))

/** NVD rewrites `modified` every two hours. Falling back to a much older copy would only hide the API's failure. */
const oldestStandIn = Duration.toMillis(Duration.days(1))

/**
 * Ten full pages. NVD has been known to touch nearly all records in one day, which would take hours through the API.
 */
const massUpdate = 20_000

const standInForApi = Effect.fnUntraced(function* (run: SyncRun, base: string, since: number) {
  const now = yield* Clock.currentTimeMillis
  const writtenAt = (yield* readMeta(base, "modified"))?.writtenAt ?? 0
  if (now - writtenAt > oldestStandIn) {
    return yield* new FeedFailed({ detail: "the feed files were not updated in the last day either" })
  }
  yield* pullFeedFiles(run, base, { withYears: now - since > modifiedReach })
})

const pullEveryPage = (run: SyncRun, api: NvdApi, updatedTo: number) =>
  Effect.catchTag(pullUpdates(run, api, updatedTo, Infinity), "MassUpdate", Effect.die)

const pull = Effect.fnUntraced(function* (run: SyncRun, upstream: Upstream) {
  const [api, updatedTo] = [apiOf(upstream), Number(run.cursor.get("updatedTo") ?? 0)]
  if (api === undefined || updatedTo === 0 || isInFuture(updatedTo, yield* Clock.currentTimeMillis)) {
    return yield* pullFeedFiles(run, upstream.url)
  }
  const updates = Effect.catchTag(pullUpdates(run, api, updatedTo, massUpdate), "MassUpdate", () =>
    orInstead(standInForApi(run, upstream.url, 0), pullEveryPage(run, api, updatedTo)),
  )
  yield* orInstead(updates, standInForApi(run, upstream.url, updatedTo))
})

const pullLatest = (run: SyncRun, api: NvdApi) =>
  Effect.flatMap(Clock.currentTimeMillis, (now) => pullEveryPage(run, api, now))

export const nvdFeed: Feed = {
  name: "nvd",
  folder: "nvd",
  title: "National Vulnerability Database",
  licence: "Public domain",
  notice: "This product uses data from the NVD API but is not endorsed or certified by the NVD.",
  every: Duration.hours(2),
  defaultUrl: "https://nvd.nist.gov/feeds/json/cve/2.0",
  pull,
  routes: (run, upstream) => {
    const api = apiOf(upstream)
    return { URL: pullFeedFiles(run, upstream.url), API_URL: api && pullLatest(run, api) }
  },
  recognises: (path) => /\.json(\.gz)?$/.test(path) && !/schema[^/]*$/.test(path),
  load: (run, file) =>
    Effect.map(importFile(run, file, "importing"), (latest) => void (latest && run.complete(latest))),
  count: CveStore.use((store) => store.count("cve")),
}

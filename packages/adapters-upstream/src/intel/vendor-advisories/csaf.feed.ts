import { VendorAdvisoryStore } from "@glacis/domain/intel/vendor-advisories/vendor-advisory"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Array as Arrays, Duration, Effect, Stream } from "effect"
import { download, downloadFile, missingFile } from "../../sync/download.ts"
import { below, type Feed, type FeedWork, orInstead, secondUrl, type Upstream } from "../../sync/feed.ts"
import { maxRecordBytes, parseJson, textOf } from "../../sync/files.ts"
import { noRecords } from "../../sync/ingest.ts"
import { entriesOf } from "../../sync/zip.ts"
import { importVendorAdvisories } from "./advisory-import.ts"
import { readCsaf } from "./csaf-document.ts"

const importText = Effect.fnUntraced(function* (run: SyncRun, text: string, listing: string | null) {
  const advisory = readCsaf(parseJson(text))
  const dataDate = yield* importVendorAdvisories(run, { source: "csaf", listing }, [advisory])
  if (advisory !== undefined) run.complete(dataDate)
})

interface Change {
  readonly path: string
  readonly listing: string
}

/** Providers quote the cells or not, and CISA has written paths from its repository's root. */
const readChanges = (csv: string): ReadonlyArray<Change> =>
  [...csv.matchAll(/(\d{4}\/[\w+.-]+\.json)"?,"?([^"\s]+)/g)].map(([, path = "", time]) => ({
    path,
    listing: `${path} ${time}`,
  }))

const cisaFolders = ["IT/white", "OT/white", "VA/white"]
const cisaArchive = "https://github.com/cisagov/CSAF/archive/refs/heads/develop.zip"

/** CISA's files are on a host that throttles, and from which other feeds come too. */
const mostSingleFetches = 100

/** Compares the whole index with what is stored, instead of keeping a time as the cursor: providers backdate entries. */
const unknownAmong = <Item extends Change>(changes: ReadonlyArray<Item>) =>
  VendorAdvisoryStore.use((store) =>
    Effect.map(store.listings("csaf"), (known) => changes.filter(({ listing }) => !known.has(listing))),
  )

/** Gives the changes with their whole addresses as paths. */
const readIndex = Effect.fnUntraced(function* (base: string, { mayBeAbsent = false } = {}) {
  const url = below(base, "changes.csv")
  const got = yield* download(url)
  if (got.outcome !== "downloaded") return mayBeAbsent ? [] : yield* missingFile(url)
  const changes = readChanges(yield* textOf(got.file))
  if (changes.length === 0) return yield* noRecords(got.file)
  return changes.map(({ path, listing }) => ({ path: below(base, path), listing }))
}, Effect.scoped)

const fetchEach = (run: SyncRun, wanted: ReadonlyArray<Change>) =>
  Effect.forEach(
    wanted,
    Effect.fnUntraced(function* ({ path, listing }, position) {
      run.progress("fetching advisories", position / wanted.length)
      const got = yield* download(path)
      if (got.outcome === "downloaded") yield* importText(run, yield* textOf(got.file), listing)
      else run.tally({ rejected: 1 })
    }, Effect.scoped),
    { concurrency: 4, discard: true },
  )

const utf8 = new TextDecoder()

/** Goes by the archive's own indexes, so that a file that has changed since it was packed is fetched afterwards. */
const importArchive = Effect.fnUntraced(function* (run: SyncRun, url: string) {
  const file = yield* downloadFile(url, { onProgress: (fraction) => run.progress("downloading", fraction) })
  const isIndex = (path: string): boolean => cisaFolders.some((folder) => path.endsWith(`${folder}/changes.csv`))
  const indexes = yield* Stream.runCollect(entriesOf(file, undefined, maxRecordBytes, isIndex))
  const changes = indexes.flatMap((index) =>
    readChanges(utf8.decode(index.content)).map(({ path, listing }) => ({
      path: index.path.replace(/changes\.csv$/, path),
      listing,
    })),
  )
  if (changes.length === 0) return yield* noRecords(file)
  const listings = new Map((yield* unknownAmong(changes)).map(({ path, listing }) => [path, listing]))
  yield* Stream.runForEach(
    entriesOf(
      file,
      (fraction) => run.progress("importing", fraction),
      maxRecordBytes,
      (path) => listings.has(path),
    ),
    ({ path, content }) => importText(run, utf8.decode(content), listings.get(path) ?? null),
  )
}, Effect.scoped)

/** Where the archive cannot be had, each run takes a share of the files. */
const fetchShare = Effect.fnUntraced(function* (run: SyncRun, wanted: ReadonlyArray<Change>) {
  yield* fetchEach(run, wanted.slice(0, mostSingleFetches))
  return yield* new FeedFailed({ detail: `${wanted.length - mostSingleFetches} advisories are left for later runs` })
})

const pullCisa = Effect.fnUntraced(function* (run: SyncRun, upstream: Upstream) {
  // A mirror may have been set up before CISA began its third folder.
  const [indexes, [failure]] = yield* Effect.partition(cisaFolders, (folder) =>
    readIndex(below(upstream.url, folder), { mayBeAbsent: upstream.isMirror && folder === "VA/white" }),
  )
  const wanted = yield* unknownAmong(indexes.flat())
  const archive = secondUrl(upstream, "ARCHIVE_URL", cisaArchive)
  if (archive !== undefined && wanted.length > mostSingleFetches) {
    yield* orInstead(importArchive(run, archive), fetchShare(run, wanted))
  }
  yield* fetchEach(run, yield* unknownAmong(wanted))
  if (failure !== undefined) return yield* failure
})

const pullProvider = Effect.fnUntraced(function* (run: SyncRun, base: string) {
  yield* fetchEach(run, yield* unknownAmong(yield* readIndex(base)))
})

/** By the suffix of each provider's setting. */
const providerPulls = (run: SyncRun, upstream: Upstream): Record<string, FeedWork> => {
  const others = Arrays.range(1, 9).flatMap((number) => {
    const suffix = `PROVIDER_${number}_URL`
    const base = upstream.setting(suffix)
    return base === undefined ? [] : [[suffix, pullProvider(run, base)] as const]
  })
  return { URL: pullCisa(run, upstream), ...Object.fromEntries(others) }
}

const pull = Effect.fnUntraced(function* (run: SyncRun, upstream: Upstream) {
  const pulls = Object.values(providerPulls(run, upstream))
  // One provider's outage does not keep the others out, but the run has failed.
  const [, [failure]] = yield* Effect.partition(pulls, (work) => work)
  return failure === undefined ? run.complete() : yield* failure
})

export const csafFeed: Feed = {
  name: "csaf",
  folder: "advisories",
  title: "CSAF advisories of CISA and other providers",
  licence: "Each publisher's own: CISA's are TLP:WHITE, Red Hat's CC-BY-4.0",
  every: Duration.hours(6),
  defaultUrl: "https://raw.githubusercontent.com/cisagov/CSAF/develop/csaf_files",
  pull,
  routes: (run, upstream) => {
    const archive = secondUrl(upstream, "ARCHIVE_URL", cisaArchive)
    return {
      ...providerPulls(run, upstream),
      ARCHIVE_URL: archive === undefined ? undefined : importArchive(run, archive),
    }
  },
  recognises: (path) => /^csaf\/.*\.json(\.gz)?$/i.test(path) && !/(feed|provider-metadata)[^/]*$/.test(path),
  load: (run, file) => Effect.flatMap(textOf(file), (text) => importText(run, text, null)),
  count: VendorAdvisoryStore.use((store) => store.count("csaf")),
}

import type { KevEntry } from "@glacis/domain/intel/cve/cve"
import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Effect, Option, Schema, Stream } from "effect"
import { instantOf } from "../../sync/dates.ts"
import type { DownloadOptions } from "../../sync/download.ts"
import { type Feed, type FeedWork, fileUrl, orInstead, pullFile, secondUrl, type Upstream } from "../../sync/feed.ts"
import { documentOf, unreadable } from "../../sync/files.ts"
import { saveSnapshot } from "../../sync/ingest.ts"
import { kevAddress, kevFileName } from "../../sync/verdict-feeds.ts"

const Catalogue = Schema.Struct({ dateReleased: Schema.String, vulnerabilities: Schema.Array(Schema.Unknown) })

const decodeEntry = Schema.decodeUnknownOption(
  Schema.Struct({
    cveID: Schema.String,
    dateAdded: Schema.String,
    vendorProject: maybe(Schema.String),
    product: maybe(Schema.String),
    vulnerabilityName: maybe(Schema.String),
    shortDescription: maybe(Schema.String),
    requiredAction: maybe(Schema.String),
    dueDate: maybe(Schema.String),
    knownRansomwareCampaignUse: maybe(Schema.String),
    cwes: maybeList(Schema.String),
  }),
)

const readEntry = (raw: unknown): KevEntry | undefined => {
  const entry = Option.getOrUndefined(decodeEntry(raw))
  const [cveId, addedOn] = [entry?.cveID.trim().toUpperCase() ?? "", instantOf(entry?.dateAdded)?.slice(0, 10)]
  if (entry === undefined || addedOn === undefined || !isCveId(cveId)) return undefined
  return {
    cveId,
    vendor: entry.vendorProject?.trim() ?? "",
    product: entry.product?.trim() ?? "",
    name: entry.vulnerabilityName?.trim() ?? "",
    description: entry.shortDescription?.trim() ?? "",
    requiredAction: entry.requiredAction?.trim() ?? "",
    addedOn,
    dueOn: instantOf(entry.dueDate)?.slice(0, 10) ?? null,
    ransomware: entry.knownRansomwareCampaignUse?.toLowerCase() === "known",
    cweIds: entry.cwes ?? [],
  }
}

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const { dateReleased, vulnerabilities } = yield* documentOf(file, Catalogue)
  const date = instantOf(dateReleased)
  if (date === undefined) return yield* unreadable(file)("dateReleased is no date")
  const { replaceKev } = yield* CveStore
  yield* saveSnapshot(run, {
    file,
    date,
    records: Stream.fromIterable(vulnerabilities),
    decode: readEntry,
    replace: replaceKev,
  })
})

/** CISA's site refuses some cloud networks. This copy is CISA's own, and follows it within minutes. */
const githubCopy = `https://raw.githubusercontent.com/cisagov/kev-data/develop/${kevFileName}`

const pull = (run: SyncRun, upstream: Upstream): FeedWork => {
  const from = (url: string, options?: DownloadOptions) =>
    pullFile(run, fileUrl(url, kevFileName), (file) => load(run, file), options)
  const fallback = secondUrl(upstream, "FALLBACK_URL", githubCopy)
  return fallback === undefined ? from(upstream.url) : orInstead(from(upstream.url, { mostRetries: 1 }), from(fallback))
}

export const kevFeed: Feed = {
  ...kevAddress,
  folder: "kev",
  title: "CISA Known Exploited Vulnerabilities",
  licence: "CC0-1.0",
  pull,
  recognises: (path) => /\.json(\.gz)?$/.test(path) && !/schema[^/]*$/.test(path),
  load,
  count: CveStore.use((store) => store.count("kev")),
}

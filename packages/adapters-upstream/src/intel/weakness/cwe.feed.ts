import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect, Option, Schema, Stream } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { documentOf, textOf, unreadable } from "../../sync/files.ts"
import { noRecords } from "../../sync/ingest.ts"
import { entriesOf } from "../../sync/zip.ts"
import { type RawCatalogue, readGroup, readWeakness } from "./cwe-entry.ts"
import { parseCweXml } from "./cwe-xml.ts"
import { countIn, readable, saveDocument } from "./save-document.ts"

const maxXmlBytes = 128 * 2 ** 20

const unzipXml = Effect.fnUntraced(function* (file: string) {
  const entries = Stream.filter(entriesOf(file, undefined, maxXmlBytes), ({ path }) => /\.xml$/i.test(path))
  const entry = Option.getOrUndefined(yield* Stream.runHead(entries))
  if (entry === undefined) return yield* noRecords(file)
  return entry.content?.toString() ?? (yield* new FeedFailed({ detail: `${entry.path} holds more than 128 MiB` }))
})

const readXml = (file: string): Effect.Effect<RawCatalogue, FeedFailed> =>
  Effect.flatMap(/\.zip$/i.test(file) ? unzipXml(file) : textOf(file), (xml) =>
    Effect.try({ try: () => parseCweXml(xml), catch: unreadable(file) }),
  )

const List = Schema.Array(Schema.Unknown)
/** MITRE's repository has bare lists, and its API wraps each in an object. */
const RestList = Schema.Union([List, Schema.Record(Schema.String, List)])
const Release = Schema.Struct({ ContentVersion: Schema.String, ContentDate: Schema.String })

const readRest = Effect.fnUntraced(function* (file: string): Effect.fn.Return<RawCatalogue, FeedFailed> {
  const beside = (name: string) =>
    [".json", ".json.gz"].map((ending) => join(dirname(file), name + ending)).find((path) => existsSync(path))
  const list = Effect.fnUntraced(function* (name: string, path = beside(name)) {
    if (path === undefined) return yield* new FeedFailed({ detail: `${basename(file)} needs ${name}.json beside it` })
    return Object.values(yield* documentOf(path, RestList)).flat()
  })
  const releaseFile = beside("cwev")
  const release = releaseFile === undefined ? undefined : yield* documentOf(releaseFile, Release)
  return {
    version: release?.ContentVersion,
    date: release?.ContentDate,
    weaknesses: yield* list("weaknesses", file),
    categories: yield* list("categories"),
    views: yield* list("views"),
  }
})

const isXml = (path: string): boolean => /\.xml(\.zip|\.gz)?$|(^|\/)cwec[^/]*\.zip$/i.test(path)
const isRestFile = (path: string): boolean => /^(weaknesses|categories|views|cwev)\.json(\.gz)?$/.test(basename(path))

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  // The other three lists are read with the weaknesses.
  if (isRestFile(file) && !basename(file).startsWith("weaknesses")) return
  const raw = yield* isRestFile(file) ? readRest(file) : readXml(file)
  const catalogue = {
    version: raw.version ?? null,
    date: instantOf(raw.date) ?? null,
    weaknesses: readable(run, raw.weaknesses, readWeakness),
    categories: readable(run, raw.categories, readGroup),
    views: readable(run, raw.views, readGroup),
  }
  yield* saveDocument(run, {
    name: "cwe",
    file,
    date: catalogue.date,
    records: catalogue.weaknesses.length,
    replaces: (stored) => stored,
    document: () => catalogue,
  })
})

const fileName = "cwec_latest.xml.zip"

export const cweFeed: Feed = {
  name: "cwe",
  folder: "cwe",
  title: "MITRE Common Weakness Enumeration",
  licence: "CWE Terms of Use",
  notice: "CWE © The MITRE Corporation, used under https://cwe.mitre.org/about/termsofuse.html.",
  every: Duration.days(1),
  // The REST API cuts its answer short when it is asked for all weaknesses.
  defaultUrl: `https://cwe.mitre.org/data/xml/${fileName}`,
  pull: (run, { url }) => pullFile(run, fileUrl(url, fileName), (file) => load(run, file)),
  recognises: (path) => isXml(path) || isRestFile(path),
  load,
  count: countIn("cwe", ({ weaknesses }) => weaknesses.length),
}

import { basename } from "node:path"
import type { EpssScore } from "@glacis/domain/intel/cve/cve"
import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { isCveId } from "@glacis/domain/packages/advisories/finding"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Duration, Effect, Option, Stream } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { linesOf, unreadable } from "../../sync/files.ts"
import { saveSnapshot } from "../../sync/ingest.ts"

const probability = (text: string | undefined): number | undefined =>
  text?.trim() && Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined

const readRow = (line: string): EpssScore | undefined => {
  const [cveId = "", ...numbers] = line.split(",")
  const [score, percentile] = numbers.map(probability)
  return isCveId(cveId) && score !== undefined && percentile !== undefined ? { cveId, score, percentile } : undefined
}

const isRow = (line: string): boolean => !/^(#|cve,|\s*$)/i.test(line)

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const firstLine = Option.getOrElse(yield* Stream.runHead(linesOf(file)), () => "")
  // The earliest files have their date in the name alone.
  const date = instantOf(/score_date:([^,]+)/.exec(firstLine)?.[1] ?? /\d{4}-\d\d-\d\d/.exec(basename(file))?.[0])
  if (date === undefined) return yield* unreadable(file)("it names no score date")
  if (date === run.dataDate()) return run.complete(date)
  const cveStore = yield* CveStore
  const records = Stream.filter(
    linesOf(file, (fraction) => run.progress("importing", fraction)),
    isRow,
  )
  yield* saveSnapshot(run, { file, date, records, decode: readRow, replace: cveStore.replaceEpss })
})

const fileName = "epss_scores-current.csv.gz"

export const epssFeed: Feed = {
  name: "epss",
  folder: "epss",
  title: "Exploit Prediction Scoring System",
  licence: "Free to use, with attribution",
  notice: "EPSS scores are published by FIRST (https://www.first.org/epss).",
  every: Duration.hours(6),
  defaultUrl: `https://epss.empiricalsecurity.com/${fileName}`,
  pull: (run, { url }) => pullFile(run, fileUrl(url, fileName), (file) => load(run, file)),
  recognises: (path) => /\.csv(\.gz)?$/.test(path),
  load,
  count: CveStore.use((store) => store.count("epss")),
}

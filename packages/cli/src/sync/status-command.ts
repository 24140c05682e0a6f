import { plural } from "@glacis/domain/kernel/text"
import { getStatus } from "@glacis/domain/surfaces/sync/get-status"
import { describeStaleness, type SourceStatus } from "@glacis/domain/sync/status"
import { Effect, Predicate } from "effect"
import { Command } from "effect/cli"
import { queryFlags } from "../backend/flags.ts"
import { openBackend } from "../backend/open-backend.ts"
import { print, printable, printJson } from "../terminal/output.ts"
import { type Cell, heading, type Style, table } from "../terminal/table.ts"

const stateStyles: Readonly<Record<SourceStatus["state"], Style>> = {
  ok: "green",
  syncing: "yellow",
  stale: "yellow",
  failed: "red",
  never_synced: "dim",
}

const noteOf = (source: SourceStatus): string => {
  const { progress, last_error, rejected_records, own_records, turned_off, freshness } = source
  if (progress !== null)
    return `${progress.step}${progress.fraction === null ? "" : ` ${Math.floor(progress.fraction * 100)}%`}`
  return [
    turned_off === null ? last_error : `not fetched: ${turned_off}`,
    freshness === "stale" && describeStaleness(source),
    own_records > 0 && `${plural(own_records, "record")} of your own`,
    rejected_records > 0 && `bad records skipped: ${rejected_records}`,
  ]
    .filter(Predicate.isString)
    .join("; ")
}

const toRow = (source: SourceStatus): ReadonlyArray<Cell> => [
  source.name,
  { text: source.state.replace("_", " "), style: stateStyles[source.state] },
  source.records.toLocaleString("en-US").padStart("RECORDS".length),
  source.data_date?.slice(0, 10) ?? "-",
  source.last_success?.replace(/T(.{5}).*/, " $1 UTC") ?? "-",
  noteOf(source),
]

export const statusCommand = Command.make(
  "status",
  queryFlags,
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    const status = yield* backend.call(getStatus, {})
    if (options.json) return yield* printJson(status)
    if (status.sample_data) yield* print("Only sample data is loaded. `glacis sync` replaces it.\n")
    yield* print(
      table([heading("SOURCE", "STATE", "RECORDS", "DATA DATE", "CURRENT AS OF"), ...status.sources.map(toRow)]),
    )
    for (const { name, last_error } of status.derived) {
      if (last_error !== null) yield* print(printable(`\nCould not compute ${name}: ${last_error}`))
    }
    const notices = status.sources.flatMap(({ notice, records }) => (notice && records > 0 ? printable(notice) : []))
    if (notices.length > 0) yield* print(`\n${[...new Set(notices)].join("\n")}`)
  }, Effect.scoped),
).pipe(Command.withDescription("Show each source's record count, data date and last success or error"))

import { syncNow } from "@glacis/domain/surfaces/sync/sync-now"
import "effect/schema/SchemaJITCompiler/enable"
import { planFolder, requireWork } from "@glacis/adapters-upstream/sync/folder"
import { exitCodes } from "@glacis/domain/inventory/scan"
import { plural } from "@glacis/domain/kernel/text"
import { findEcosystem } from "@glacis/domain/packages/ecosystem"
import { advisorySource } from "@glacis/domain/sync/coverage"
import type { SyncReport } from "@glacis/domain/sync/run-sync"
import { type Source, Sources } from "@glacis/domain/sync/source"
import { describeStaleness, sourceStatuses } from "@glacis/domain/sync/status"
import { CommandFailed } from "@glacis/library/command-failed"
import { refreshIndex } from "@glacis/library/lookup-index/refresh-index"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { version } from "@glacis/library/version"
import { appLayer } from "@glacis/library/wiring/app"
import { Effect, Option } from "effect"
import { exitWith, notify, print, printable } from "../terminal/output.ts"
import { inTerminal } from "./in-terminal.ts"

interface SyncOptions extends Overrides {
  readonly sources: ReadonlyArray<string>
  readonly from: Option.Option<string>
}

const isCalled = (source: Source, word: string): boolean => {
  const ecosystem = findEcosystem(word.replace(/^osv[-:/]/i, ""))
  return [source.name, source.folder].includes(ecosystem ? advisorySource(ecosystem) : word.toLowerCase())
}

const chooseSources = Effect.fnUntraced(function* (all: ReadonlyArray<Source>, words: ReadonlyArray<string>) {
  const unknown = words.find((word) => !all.some((source) => isCalled(source, word)))
  if (unknown !== undefined) {
    const names = [...new Set(all.flatMap(({ folder, name }) => [folder, name]))].join(", ")
    return yield* new CommandFailed({ detail: `There is no source ${unknown}. The sources are ${names}.` })
  }
  return words.length === 0 ? all : all.filter((source) => words.some((word) => isCalled(source, word)))
})

const shownSkips = 200

const fromFolder = Effect.fnUntraced(function* (folder: string, chosen: ReadonlyArray<Source>) {
  const plan = yield* planFolder(folder, chosen, yield* Sources, version)
  const { skipped } = plan
  for (const path of skipped.slice(0, shownSkips)) yield* notify(`skipped ${path}`)
  if (skipped.length > shownSkips) yield* notify(`skipped ${plural(skipped.length - shownSkips, "more file")}`)
  return yield* requireWork(folder, plan)
})

/** Fails when the command, or one of its words, would fetch nothing at all. */
const fromUpstreams = Effect.fnUntraced(function* (chosen: ReadonlyArray<Source>, words: ReadonlyArray<string>) {
  const groups = [chosen, ...words.map((word) => chosen.filter((source) => isCalled(source, word)))]
  const refused = groups.find((group) => group.every(({ barred }) => barred !== undefined))?.[0]
  if (refused !== undefined) {
    return yield* new CommandFailed({ detail: `Cannot sync ${refused.name}: ${refused.barred}. --from loads files.` })
  }
  for (const { name, barred } of chosen) if (barred !== undefined) yield* notify(`skipped ${name}: ${barred}`)
  return new Map(chosen.filter(({ barred }) => barred === undefined).map((source) => [source, source.pull]))
})

const describeReport = ({ source, records, changed, rejected, error }: SyncReport): string => {
  const bad = rejected > 0 ? `, ${plural(rejected, "bad record")} skipped` : ""
  const counts = `${plural(records, "record")}, ${changed.toLocaleString("en-US")} changed${bad}`
  return printable(`${source.padEnd(15)} ${counts}${error === null ? "" : ", incomplete"}`)
}

const announce = Effect.fnUntraced(function* (report: SyncReport) {
  yield* print(describeReport(report))
  if (report.error === null) return
  yield* notify(`glacis: the sync of ${report.source} is incomplete: ${report.error}`)
  yield* exitWith(exitCodes.couldNotRun)
})

/** A sync can end well and still leave verdicts without current data. */
const warnOfAge = Effect.fnUntraced(function* (synced: ReadonlyArray<Source>) {
  for (const source of yield* sourceStatuses) {
    const { name, essential, freshness, own_records, last_error } = source
    if (!essential || last_error !== null || !synced.some((candidate) => candidate.name === name)) continue
    if (freshness === "stale") yield* notify(`warning: ${name} is stale: ${describeStaleness(source)}`)
    if (freshness === "missing" && own_records > 0) {
      yield* notify(`warning: ${name} has single records only. Its packages are unchecked until its all.zip is loaded.`)
    }
  }
})

export const sync = Effect.fnUntraced(function* (options: SyncOptions) {
  const settings = yield* readSettings(process.env, { ...options, workload: "sync" })
  yield* Effect.gen(function* () {
    const chosen = yield* chooseSources(yield* Sources, options.sources)
    const work = Option.isSome(options.from)
      ? yield* fromFolder(options.from.value, chosen)
      : yield* fromUpstreams(chosen, options.sources)
    yield* syncNow(work, inTerminal(announce))
    yield* refreshIndex(settings)
    yield* warnOfAge([...work.keys()])
  }).pipe(Effect.provide(appLayer(settings)))
})

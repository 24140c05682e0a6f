import { possibleBuilds } from "@glacis/domain/surfaces/export/build"
import { describeExport, type ManifestEntry } from "@glacis/domain/surfaces/export/manifest"
import { SnapshotStore } from "@glacis/domain/surfaces/export/snapshot-store"
import { runPlan } from "@glacis/domain/sync/run-plan"
import { CommandFailed } from "@glacis/library/command-failed"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { appLayer } from "@glacis/library/wiring/app"
import { Effect, Option } from "effect"
import { columns } from "../../identity/administer.ts"
import { inTerminal } from "../../sync/in-terminal.ts"
import { print, printJson } from "../../terminal/output.ts"
import { writeFolder } from "./write-folder.ts"

interface Options extends Overrides {
  readonly to: Option.Option<string>
  readonly json: boolean
}

const entries = columns<ManifestEntry>({
  DATASET: ({ dataset }) => dataset,
  SNAPSHOT: ({ snapshot }) => snapshot?.snapshot_id ?? "none: no source of it is synced",
  RECORDS: ({ snapshot }) => snapshot?.records.toLocaleString("en-US") ?? "",
  BYTES: ({ snapshot }) => snapshot?.bytes.toLocaleString("en-US") ?? "",
})

const buildAll = Effect.gen(function* () {
  const builds = yield* possibleBuilds
  if (builds.length === 0) return yield* new CommandFailed({ detail: "There is nothing to export. Run `glacis sync`." })
  for (const build of builds) {
    const [report] = yield* runPlan({ derivations: [build], whenBusy: "wait" }, inTerminal())
    if (report?.error) return yield* new CommandFailed({ detail: `Cannot build ${build.name}: ${report.error}` })
  }
})

export const buildExport = Effect.fnUntraced(function* (options: Options) {
  const settings = yield* readSettings(process.env, options)
  yield* Effect.gen(function* () {
    const snapshotStore = yield* SnapshotStore
    yield* buildAll
    const built = yield* snapshotStore.current
    const manifest = yield* describeExport("premium", built)
    if (Option.isSome(options.to)) yield* writeFolder(options.to.value, manifest, [...built.values()])
    yield* options.json ? printJson(manifest) : print(entries.page({ items: manifest.datasets }))
  }).pipe(Effect.provide(appLayer(settings)))
})

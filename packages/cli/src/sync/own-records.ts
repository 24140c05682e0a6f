import { forgetFiles } from "@glacis/adapters-upstream/sync/unless-loaded"
import { AdminLog } from "@glacis/domain/identity/admin-log"
import { AdvisoryStore, type OwnRecord } from "@glacis/domain/packages/advisories/advisory-store"
import { deriveDue } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { advisorySource } from "@glacis/domain/sync/coverage"
import { runPlan } from "@glacis/domain/sync/run-plan"
import type { SyncRun } from "@glacis/domain/sync/source"
import { operatorCaller } from "@glacis/library/backend/operator-backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { appLayer } from "@glacis/library/wiring/app"
import { Array as Arrays, Effect } from "effect"
import { columns } from "../identity/administer.ts"
import { print, printable, printJson } from "../terminal/output.ts"
import { inTerminal } from "./in-terminal.ts"

interface Options extends Overrides {
  readonly json: boolean
}

const rows = columns<OwnRecord>({
  ID: ({ id }) => id,
  ECOSYSTEM: ({ ecosystems }) => ecosystems.join(" "),
  PACKAGES: ({ packages }) => packages.join(" "),
  MODIFIED: ({ modified }) => modified.slice(0, 10),
})

export const listOwnRecords = Effect.fnUntraced(function* (options: Options) {
  const app = appLayer(yield* readSettings(process.env, options))
  const items = yield* Effect.provide(
    AdvisoryStore.use(({ ownRecords }) => ownRecords),
    app,
  )
  yield* options.json ? printJson({ items, total: items.length }) : print(rows.page({ items }))
})

/** Removes nothing unless every id is one of the operator's. */
const removeAll = Effect.fnUntraced(function* (ids: ReadonlyArray<string>) {
  const store = yield* AdvisoryStore
  const operator = yield* operatorCaller({})
  const log = yield* AdminLog
  const own = yield* store.ownRecords
  const chosen: Array<OwnRecord> = []
  for (const id of Arrays.dedupe(ids)) {
    const record = own.find((it) => it.id === id) ?? own.find((it) => it.id.toLowerCase() === id.toLowerCase())
    if (record === undefined) {
      return yield* new CommandFailed({ detail: `${id} is none of your own records. Nothing was removed.` })
    }
    chosen.push(record)
  }
  for (const ecosystem of new Set(chosen.flatMap(({ ecosystems }) => ecosystems))) {
    const held = chosen.flatMap(({ id, ecosystems }) => (ecosystems.includes(ecosystem) ? id : []))
    const remove = Effect.fnUntraced(function* (run: SyncRun) {
      yield* forgetFiles(run)
      yield* log.record(operator, store.remove(ecosystem, held), () => ({
        action: "record.remove",
        orgId: null,
        target: held.join(", "),
        detail: { ecosystem },
      }))
      run.tally({ changed: held.length })
    })
    // As a run of the source, so that its count, and the data that is computed from it, follow.
    const source = { name: advisorySource(ecosystem), count: store.count(ecosystem) }
    const [report] = yield* runPlan({ jobs: [{ source, work: remove }], whenBusy: "wait" }, inTerminal())
    if (report?.error) return yield* new CommandFailed({ detail: report.error })
  }
  yield* deriveDue
  return chosen.map(({ id }) => id)
})

export const removeOwnRecords = Effect.fnUntraced(function* (
  options: Options & { readonly ids: ReadonlyArray<string> },
) {
  const removed = yield* Effect.provide(removeAll(options.ids), appLayer(yield* readSettings(process.env, options)))
  yield* options.json ? printJson({ removed }) : print(printable(`Removed ${removed.join(", ")}`))
})

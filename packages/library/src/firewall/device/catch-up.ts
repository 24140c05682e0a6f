import { renameSync, rmSync } from "node:fs"
import { basename } from "node:path"
import { entryPaths, removeAbandonedDrafts } from "@glacis/adapters-index/files/journal"
import { readActs } from "@glacis/adapters-index/firewall/journalled-acts"
import { type CopySource, type Renewal, renewCopy } from "@glacis/domain/firewall/endpoint/copy/renew-copy"
import {
  maxReportedVerdicts,
  type Report,
  reportVerdicts,
  toReport,
} from "@glacis/domain/firewall/endpoint/copy/report-verdicts"
import { downloadIndex, getIndexChanges } from "@glacis/domain/firewall/endpoint/copy/serve-copy"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Exit, Predicate } from "effect"
import type { Backend } from "../../backend/backend.ts"
import { toDomainError } from "../backend-registry.ts"
import { type DeviceFolders, keptCopy } from "./kept-copy.ts"

const onDisk = <Value>(work: () => Value): Effect.Effect<Value, Unavailable> =>
  Effect.try({ try: work, catch: (cause) => new Unavailable({ detail: `Cannot read the journal: ${cause}`, cause }) })

/** Kept for whoever wants to look into it, under a name that is not read again. */
const setAside = (path: string, why: "damaged" | "refused") =>
  Effect.andThen(
    onDisk(() => renameSync(path, `${path}.${why}`)),
    Effect.logWarning(`Could not deliver the verdicts in ${path}.${why}`),
  )

const reportIn = (path: string): Effect.Effect<Report | undefined, Unavailable> =>
  onDisk(() => toReport(basename(path), readActs(path))).pipe(
    Effect.catch(({ cause }) => {
      // Another process has delivered it.
      const isGone = Predicate.hasProperty(cause, "code") && cause.code === "ENOENT"
      return Effect.as(isGone ? Effect.void : setAside(path, "damaged"), undefined)
    }),
  )

type Batch = ReadonlyArray<{ readonly path: string; readonly report: Report }>

/** An entry is removed only once the server has it, and the server takes none twice. */
const deliver = (server: Backend, batch: Batch): Effect.Effect<void, ReturnType<typeof toDomainError>> =>
  server.call(reportVerdicts, { reports: batch.map(({ report }) => report) }, { repeatable: true }).pipe(
    Effect.andThen(onDisk(() => batch.map(({ path }) => rmSync(path, { force: true })))),
    // One entry that the server will never take must not hold up the others.
    Effect.catchTag(["InvalidInput", "TooLarge"], () =>
      Effect.forEach(batch, (entry) => (batch.length > 1 ? deliver(server, [entry]) : setAside(entry.path, "refused"))),
    ),
    Effect.mapBoth({ onFailure: toDomainError, onSuccess: () => undefined }),
  )

export const hasUndelivered = ({ journal }: DeviceFolders): boolean => entryPaths(journal, "acts").length > 0

/** Tells the server of the verdicts that were given without it, oldest first. */
export const deliverJournal = Effect.fnUntraced(function* (server: Backend, { journal }: DeviceFolders) {
  let batch: Array<Batch[number]> = []
  let verdicts = 0
  for (const path of yield* onDisk(() => entryPaths(journal, "acts"))) {
    const report = yield* reportIn(path)
    if (report === undefined) continue
    verdicts += report.verdicts.length
    if (verdicts > maxReportedVerdicts) {
      yield* deliver(server, batch)
      ;[batch, verdicts] = [[], report.verdicts.length]
    }
    batch.push({ path, report })
  }
  if (batch.length > 0) yield* deliver(server, batch)
  yield* onDisk(() => removeAbandonedDrafts(journal))
})

const sourceAt = ({ call }: Backend): CopySource => ({
  changes: (asked) => Effect.mapError(call(getIndexChanges, asked), toDomainError),
  page: (part, after) => Effect.mapError(call(downloadIndex, { part, after }), toDomainError),
})

/** Delivers the journal and renews the copy. Each is tried whether or not the other fails. */
export const catchUp = Effect.fnUntraced(function* (server: Backend, folders: DeviceFolders, renewal: Renewal) {
  const delivered = yield* Effect.exit(deliverJournal(server, folders))
  const renewed = yield* renewCopy(sourceAt(server), keptCopy(folders), renewal)
  if (Exit.isFailure(delivered)) yield* Effect.logWarning("Could not deliver this device's verdicts", delivered.cause)
  return renewed
})

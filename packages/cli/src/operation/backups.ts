import { createHash } from "node:crypto"
import { existsSync } from "node:fs"
import { clientLayer, type DatabaseLocation } from "@glacis/adapters-sql/database/client"
import { copyDataDirectory } from "@glacis/adapters-sql/embedded/copy"
import { backUp } from "@glacis/adapters-sql/operation/backup"
import { holdsGlacis, restore } from "@glacis/adapters-sql/operation/restore"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { hasJournalledActs } from "@glacis/library/lookup-index/take-up-journal"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { appLayer } from "@glacis/library/wiring/app"
import { databaseOf } from "@glacis/library/wiring/database"
import { secretOf } from "@glacis/library/wiring/secret"
import { Effect, Layer, Redacted, type Scope } from "effect"
import { print } from "../terminal/output.ts"
import { readBackup, writeBackup } from "./backup-file.ts"

interface Options extends Overrides {
  readonly file: string
}

const digestOf = (secret: string): string => createHash("sha256").update(`glacis-backup:${secret}`).digest("hex")

/** PostgreSQL keeps a snapshot for the backup beside its other work. The embedded engine needs a copy for that. */
const sourceOf = (database: DatabaseLocation): Effect.Effect<DatabaseLocation, Unavailable, Scope.Scope> =>
  "url" in database
    ? Effect.succeed(database)
    : Effect.map(copyDataDirectory(database.dataDir), (dataDir) => ({ ...database, dataDir }))

export const backUpTo = Effect.fnUntraced(function* (options: Options) {
  const settings = yield* readSettings(process.env, options)
  if (existsSync(options.file)) return yield* new CommandFailed({ detail: `${options.file} exists already` })
  const database = databaseOf(settings)
  if (!(yield* Effect.provide(holdsGlacis, clientLayer(database)))) {
    return yield* new CommandFailed({ detail: "The database is new: there is nothing to back up" })
  }
  // Starting Glacis takes the journal up, whose audit rows and approvals belong in the backup.
  if (yield* hasJournalledActs(settings)) yield* Effect.scoped(Layer.build(appLayer(settings)))
  const secret = Redacted.value(yield* secretOf(settings))
  const kept = { secret_digest: digestOf(secret), ...(settings.secret === undefined && { secret }) }
  const rows = yield* writeBackup(options.file, (write) =>
    Effect.flatMap(sourceOf(database), (source) => Effect.provide(backUp(kept, write), clientLayer(source))),
  )
  yield* print(`Wrote ${plural(rows, "row")} to ${options.file}`)
})

export const restoreFrom = Effect.fnUntraced(function* (options: Options) {
  const settings = yield* readSettings(process.env, options)
  const { header, parts } = yield* readBackup(options.file)
  const rows = yield* Effect.gen(function* () {
    const isNew = !(yield* holdsGlacis)
    if (isNew && digestOf(Redacted.value(yield* secretOf(settings, header.secret))) !== header.secret_digest) {
      const source = header.secret === undefined ? "what it was then" : "the `secret` in the backup's first line"
      return yield* new CommandFailed({
        detail: `The backup was made with another secret. Set GLACIS_SECRET to ${source}.`,
      })
    }
    return yield* restore(header, parts)
  }).pipe(Effect.provide(clientLayer(databaseOf(settings))))
  yield* print(`Restored ${plural(rows, "row")}`)
})

import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "./errors.ts"
import { Invalidation } from "./revisions.ts"

/** Once released, a migration is never edited. */
export interface Migration {
  readonly name: string
  readonly statements: ReadonlyArray<string>
}

const migrationLock = 0x676c6163

const pendingAmong = Effect.fnUntraced(function* (migrations: ReadonlyArray<Migration>) {
  const sql = yield* SqlClient.SqlClient
  const [ledger] = yield* sql`SELECT 1 WHERE to_regclass('migration') IS NOT NULL`
  const applied = ledger === undefined ? [] : yield* sql<{ name: string }>`SELECT name FROM migration`
  const unknown = applied.find(({ name }) => !migrations.some((migration) => migration.name === name))
  if (unknown !== undefined) {
    const detail = `The database was written by a newer Glacis (it has migration ${unknown.name}). Upgrade Glacis.`
    return yield* new Unavailable({ detail })
  }
  return migrations.filter((migration) => !applied.some(({ name }) => name === migration.name))
})

/**
 * For a reader that does not migrate: fails when a migration is pending, since it could miss data under an older
 * schema.
 */
export const requireMigrated = Effect.fnUntraced(function* (migrations: ReadonlyArray<Migration>) {
  const [missing] = yield* pendingAmong(migrations)
  if (missing === undefined) return
  const detail = `The database lacks migration ${missing.name}. Run \`glacis sync\` or \`glacis serve\` of this release on it.`
  return yield* new Unavailable({ detail })
}, orUnavailable)

/** Applies what is missing in one transaction. Of replicas that start together, one migrates and the others wait. */
export const migrate = Effect.fn("migrate")(function* (migrations: ReadonlyArray<Migration>) {
  const sql = yield* SqlClient.SqlClient
  if ((yield* pendingAmong(migrations)).length === 0) return
  yield* sql.withTransaction(
    Effect.gen(function* () {
      yield* sql`SELECT 1 FROM pg_advisory_xact_lock(${migrationLock})`
      yield* sql`CREATE TABLE IF NOT EXISTS migration (name text PRIMARY KEY, applied_at timestamptz DEFAULT now())`
      for (const { name, statements } of yield* pendingAmong(migrations)) {
        for (const statement of statements) yield* sql.unsafe(statement)
        yield* sql`INSERT INTO migration (name) VALUES (${name})`
      }
      yield* Effect.flatten(Invalidation)
    }),
  )
}, orUnavailable)

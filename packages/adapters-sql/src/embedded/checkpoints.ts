import type { PGlite } from "@electric-sql/pglite"

const lookEveryMillis = 2000

/**
 * Megabytes of write-ahead log between checkpoints. Reopening after a kill replays that log, at about 100 MB a second.
 */
const limits = { atRest: 128, duringImport: 1024 }

/** More megabytes of log than this between two checks means an import, since ordinary calls never write as much. */
const importPace = 2

/** A checkpoint stops every call for half a second and slows the next writes, so there are fewer during an import. */
export const isCheckpointDue = (megabytes: number, atLastLook: number): boolean =>
  megabytes > (megabytes - atLastLook > importPace ? limits.duringImport : limits.atRest)

/** PGlite runs no checkpoints of its own. The function that this gives is to be called between transactions. */
export const checkpointer = (engine: PGlite): (() => Promise<void>) => {
  let [lookedAt, atLastLook] = [performance.now(), 0]
  return async () => {
    if (performance.now() - lookedAt < lookEveryMillis) return
    const { rows } = await engine.query<{ megabytes: number }>(
      "SELECT (pg_current_wal_lsn() - redo_lsn)::float8 / 2 ^ 20 AS megabytes FROM pg_control_checkpoint()",
    )
    const megabytes = rows[0]?.megabytes ?? 0
    const isDue = isCheckpointDue(megabytes, atLastLook)
    if (isDue) await engine.exec("CHECKPOINT")
    lookedAt = performance.now()
    atLastLook = isDue ? 0 : megabytes
  }
}

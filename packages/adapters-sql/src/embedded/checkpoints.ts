import type { PGlite } from "@electric-sql/pglite"

const lookEveryMillis = 2000

/** In megabytes of log. Reopening after a kill replays all since the last checkpoint, at about 100 a second. */
const limits = { atRest: 128, duringImport: 1024 }

/** No traffic of calls writes this many megabytes between two looks. */
const importPace = 2

/** A checkpoint stops every call for half a second, and makes the next writes dearer, so an import has few of them. */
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

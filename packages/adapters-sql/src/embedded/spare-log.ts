import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { PGlite } from "@electric-sql/pglite"

const segmentMegabytes = 16

/**
 * A checkpoint renames spent segments of the write-ahead log for reuse, since a commit into a file that is already
 * allocated is quicker. Left to itself it keeps as many as the last import filled.
 */
const keptSegments = 3

export const spareLogSettings = ["min_wal_size", "max_wal_size"].map(
  (setting) => `${setting}=${keptSegments * segmentMegabytes}MB`,
)

/** Of the names in `pg_wal`, the segments that lie too far past the one being written. Those hold nothing yet. */
const surplusSegments = (names: ReadonlyArray<string>, current: string): ReadonlyArray<string> =>
  names
    .filter((name) => /^[0-9A-F]{24}$/.test(name) && name > current)
    .sort()
    .slice(keptSegments)

/** The engine never removes a segment that it has once kept, so a directory that holds more is trimmed here. */
export const trimSpareLog = async (engine: PGlite, directory: string): Promise<void> => {
  const folder = join(directory, "pg_wal")
  const { rows } = await engine.query<{ name: string }>("SELECT pg_walfile_name(pg_current_wal_insert_lsn()) AS name")
  for (const { name } of rows) {
    for (const surplus of surplusSegments(readdirSync(folder), name)) rmSync(join(folder, surplus))
  }
}

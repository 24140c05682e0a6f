import { existsSync, readdirSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { PGlite } from "@electric-sql/pglite"
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm"
import { DurableFs, fsyncPath } from "./durable-fs.ts"
import { invalidatesSetting } from "./holder.ts"
import { spareLogSettings, trimSpareLog } from "./spare-log.ts"

const settings = [
  // A smaller sample keeps ANALYZE of a wide table from holding up every other statement.
  "default_statistics_target=20",
  "work_mem=24MB",
  "wal_sync_method=fsync",
  "timezone=UTC",
  "jit=off",
  "wal_init_zero=off",
  `${invalidatesSetting}=on`,
  ...spareLogSettings,
]

const startParams = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...settings.flatMap((setting) => ["-c", setting]),
]

/** Made aside and renamed, so that a first start that is killed leaves no half-made database behind. */
const createCluster = async (directory: string): Promise<void> => {
  const draft = `${directory}.new`
  rmSync(draft, { recursive: true, force: true })
  await (await PGlite.create(draft, { initDbStartParams: ["--no-sync", "--set=shared_buffers=32MB"] })).close()
  for (const path of readdirSync(draft, { recursive: true, encoding: "utf8" })) fsyncPath(join(draft, path))
  renameSync(draft, directory)
  fsyncPath(dirname(directory))
}

export const openEngine = async (directory: string, bufferMegabytes: number): Promise<PGlite> => {
  if (!existsSync(directory)) await createCluster(directory)
  const engine = await PGlite.create({
    fs: new DurableFs(directory),
    startParams: [...startParams, "-c", `shared_buffers=${bufferMegabytes}MB`],
    extensions: { pg_trgm },
  })
  await trimSpareLog(engine, directory)
  return engine
}

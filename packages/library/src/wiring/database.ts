import type { DatabaseLocation } from "@glacis/adapters-sql/database/client"
import type { Settings } from "../settings/settings.ts"

/** The build puts the worker beside the command. */
export const builtWorker = new URL("./engine-worker.mjs", import.meta.url)

export const databaseOf = (
  { databaseUrl, dataDir, workload }: Settings,
  workerFile = builtWorker,
): DatabaseLocation => {
  if (databaseUrl !== undefined) return { url: databaseUrl }
  // The engine zeroes its buffers at every start, which a short command would feel.
  return { dataDir, workerFile, bufferMegabytes: workload === undefined ? 32 : 192, prepare: workload === "serve" }
}

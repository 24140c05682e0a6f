import { parentPort } from "node:worker_threads"
import type { Upload } from "@glacis/domain/firewall/uploads/ports"
import { Effect } from "effect"
import { readUploads } from "./read-uploads.ts"

parentPort?.on("message", async (uploads: ReadonlyArray<Upload>) => {
  parentPort?.postMessage(await Effect.runPromise(readUploads(uploads)))
})

import { parentPort, workerData } from "node:worker_threads"
import { Effect } from "effect"
import { readUploads } from "./read-uploads.ts"

parentPort?.postMessage(await Effect.runPromise(readUploads(workerData)))

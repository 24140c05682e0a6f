import { setFlagsFromString } from "node:v8"
import { parentPort, workerData } from "node:worker_threads"
import { checkpointer } from "./checkpoints.ts"
import { openEngine } from "./open-engine.ts"
import { statusAfter } from "./wire.ts"

// By default V8 optimises code that runs only at start, and a short command then waits for that on its way out.
setFlagsFromString("--wasm-tiering-budget=100000000 --wasm-lazy-validation")

const engine = await openEngine(String(workerData.directory), Number(workerData.bufferMegabytes))
const checkpointIfDue = checkpointer(engine)

const answer = async (request: Uint8Array | "close"): Promise<void> => {
  if (request === "close") {
    await engine.close()
    return parentPort?.close()
  }
  const chunks: Array<Buffer> = []
  await engine.execProtocolRawStream(request, { syncToFs: false, onRawData: (data) => chunks.push(Buffer.from(data)) })
  const reply = new Uint8Array(Buffer.concat(chunks))
  const idle = statusAfter(reply) === "I"
  parentPort?.postMessage(reply, [reply.buffer])
  if (idle) await checkpointIfDue()
}

let queue = Promise.resolve()
parentPort?.on("message", (request: Uint8Array | "close") => {
  queue = queue.then(() => answer(request))
})

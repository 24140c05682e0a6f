import { Worker } from "node:worker_threads"
import { Effect } from "effect"
import { type Job, type Order, type Product, perform, smallBytes } from "./jobs.ts"

/** A document that needs more ends the thread, and not the process. */
const resourceLimits = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 16 }

/** One thread, started on first use, which answers in the order asked. If it dies, the next job starts another. */
const lane = Effect.fnUntraced(function* (workerFile: URL) {
  let worker: Worker | undefined
  const waiting: Array<(product: Product) => void> = []
  const start = (): Worker =>
    new Worker(workerFile, { env: {}, resourceLimits })
      .on("message", (product: Product) => waiting.shift()?.(product))
      .on("error", (error) => {
        worker = undefined
        for (const answer of waiting.splice(0)) answer({ failure: `could not be read: ${error}` })
      })
  yield* Effect.addFinalizer(() => Effect.promise(async () => worker?.terminate()))
  return (order: Order) =>
    Effect.callback<Product>((resume) => {
      worker ??= start()
      waiting.push((product) => resume(Effect.succeed(product)))
      worker.postMessage(order)
    })
})

const largeBytes = 4 * 2 ** 20

/** Large documents stay off the event loop, and huge ones out of the way of the large. */
export const workerPool = Effect.fnUntraced(function* (workerFile: URL) {
  const [large, huge] = [yield* lane(workerFile), yield* lane(workerFile)]
  const benches = [
    { upTo: smallBytes, run: (order: Order) => Effect.promise(() => perform(order)) },
    { upTo: largeBytes, run: large },
  ]
  return Effect.fnUntraced(function* (job: Job) {
    for (const { upTo, run } of benches) {
      const product = job.document.bytes.length > upTo ? undefined : yield* run({ ...job, upTo })
      if (product !== undefined && !product.handedBack) return product
    }
    return yield* huge(job)
  })
})

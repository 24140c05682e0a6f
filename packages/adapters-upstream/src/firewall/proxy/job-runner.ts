import { WorkerPools } from "@glacis/domain/kernel/worker-pools"
import { Effect } from "effect"
import { type Job, type Order, type Product, perform, smallBytes } from "./jobs.ts"

const largeBytes = 4 * 2 ** 20

const openThread = Effect.gen(function* () {
  const workerPools = yield* WorkerPools
  const run = yield* workerPools.open<Order, Product>({
    script: "index-worker",
    threads: 1,
    reuseThreads: true,
    timeLimitSeconds: 120,
    memory: { heap: 512, youngHeap: 16 },
  })
  return (order: Order): Effect.Effect<Product> =>
    Effect.catch(run(order), ({ detail }) => Effect.succeed({ failure: `could not be read: ${detail}` }))
})

/** Small documents are handled on the event loop. Large and huge ones have a thread each, so the huge delay no others. */
export const jobRunner = Effect.gen(function* () {
  const [large, huge] = [yield* openThread, yield* openThread]
  const sizeClasses = [
    { upTo: smallBytes, run: (order: Order) => Effect.promise(() => perform(order)) },
    { upTo: largeBytes, run: large },
  ]
  return Effect.fnUntraced(function* (job: Job) {
    for (const { upTo, run } of sizeClasses) {
      const product = job.document.bytes.length > upTo ? undefined : yield* run({ ...job, upTo })
      if (product !== undefined && !product.handedBack) return product
    }
    return yield* huge(job)
  })
})

import { Worker } from "node:worker_threads"
import { WorkerFailed, type WorkerPoolOptions, WorkerPools } from "@glacis/domain/kernel/worker-pools"
import { Duration, Effect, Exit, Layer, Predicate, Semaphore } from "effect"

/** A worker may throw anything, and a parser's message may go on to quote the file. */
const firstLineOf = (error: unknown): string =>
  String(Predicate.hasProperty(error, "message") ? error.message : error).split("\n")[0] ?? ""

const replyFrom = <Result>(worker: Worker, job: unknown): Effect.Effect<Result, WorkerFailed> =>
  Effect.callback<Result, WorkerFailed>((resume) => {
    const onError = (error: unknown) => resume(Effect.fail(new WorkerFailed({ detail: firstLineOf(error) })))
    const onExit = () => onError("its thread ended without an answer")
    worker.once("error", onError).once("exit", onExit)
    worker.once("message", (result: Result) => {
      worker.off("error", onError).off("exit", onExit)
      resume(Effect.succeed(result))
    })
    worker.postMessage(job)
  })

const openPool = Effect.fnUntraced(function* <Job, Result>(file: URL, options: WorkerPoolOptions) {
  const { threads, reuseThreads, timeLimitSeconds, memory } = options
  const [alive, idle] = [new Set<Worker>(), new Set<Worker>()]
  const permits = yield* Semaphore.make(threads)

  const start = (): Worker => {
    const resourceLimits = {
      maxOldGenerationSizeMb: memory.heap,
      maxYoungGenerationSizeMb: memory.youngHeap,
      stackSizeMb: memory.stack,
    }
    // The environment holds secrets, of which a parser needs none.
    const worker = new Worker(file, { env: {}, resourceLimits })
    const forget = () => {
      alive.delete(worker)
      idle.delete(worker)
    }
    alive.add(worker)
    return worker.on("error", forget).on("exit", forget)
  }
  const stop = (worker: Worker) => Effect.promise(() => worker.terminate())
  yield* Effect.addFinalizer(() => Effect.forEach([...alive], stop, { discard: true }))

  const acquire = Effect.sync(() => {
    const [worker = start()] = idle
    idle.delete(worker)
    return worker
  })
  const withinTime = Effect.timeoutOrElse({
    duration: Duration.seconds(timeLimitSeconds),
    orElse: () => Effect.fail(new WorkerFailed({ detail: `it took over ${timeLimitSeconds} seconds` })),
  })
  return (job: Job) =>
    Effect.acquireUseRelease(
      acquire,
      (worker) => withinTime(replyFrom<Result>(worker, job)),
      // A thread that did not answer may still be working, and its answer must not reach the next job.
      (worker, exit) => (reuseThreads && Exit.isSuccess(exit) ? Effect.sync(() => idle.add(worker)) : stop(worker)),
    ).pipe(permits.withPermit)
})

/** The build puts all workers' scripts in one folder, the one that `beside` is in. */
export const workerPoolsLayer = (beside: URL): Layer.Layer<WorkerPools> =>
  Layer.succeed(WorkerPools, { open: (options) => openPool(new URL(`./${options.script}.mjs`, beside), options) })

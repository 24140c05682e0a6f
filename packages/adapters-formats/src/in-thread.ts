import { Worker } from "node:worker_threads"
import { Effect } from "effect"

const heapMebibytes = 1024

/**
 * Runs a worker on the input, and gives its one reply or the reason why there is none. A file crafted to hang a parser
 * or exhaust its memory then costs one call, not the server.
 */
export const inThread = <Result>(workerFile: URL, input: unknown, seconds: number): Effect.Effect<Result, string> =>
  Effect.callback<Result, string>((resume) => {
    const worker = new Worker(workerFile, {
      workerData: input,
      env: {},
      resourceLimits: { maxOldGenerationSizeMb: heapMebibytes, stackSizeMb: 32 },
    })
    worker.once("message", (result: Result) => resume(Effect.succeed(result)))
    worker.once("error", (error) => resume(Effect.fail(String(error?.message).split("\n")[0] ?? "")))
    return Effect.promise(() => worker.terminate())
  }).pipe(
    Effect.timeoutOrElse({ duration: seconds * 1000, orElse: () => Effect.fail(`it took over ${seconds} seconds`) }),
  )

import { Context, Data, type Effect, type Scope } from "effect"

export class WorkerFailed extends Data.TaggedError("WorkerFailed")<{ readonly detail: string }> {}

export interface WorkerPoolOptions {
  /** The name of a built script that answers each message with one message. */
  readonly script: string
  /** Further jobs wait for a thread, and their time limit starts when they get one. */
  readonly threads: number
  /** Whether a thread that finished a job takes the next one. Otherwise each job has a new thread. */
  readonly reuseThreads: boolean
  readonly timeLimitSeconds: number
  /** In mebibytes, for each thread. */
  readonly memory: { readonly heap: number; readonly youngHeap?: number; readonly stack?: number }
}

/** Jobs and results are plain data, since they are copied between threads. */
export type WorkerPool<Job, Result> = (job: Job) => Effect.Effect<Result, WorkerFailed>

/** Runs work on outside input in other threads, so that a file made to hang or swell a parser costs only its own job. */
export class WorkerPools extends Context.Service<
  WorkerPools,
  {
    /** No thread starts before the first job, and none outlives the scope. */
    open<Job, Result>(options: WorkerPoolOptions): Effect.Effect<WorkerPool<Job, Result>, never, Scope.Scope>
  }
>()("glacis/kernel/WorkerPools") {}

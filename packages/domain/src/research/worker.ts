import { Cause, Effect, Exit, Option } from "effect"
import { isProxied, ProxiedEcosystem } from "../firewall/proxy/ecosystems.ts"
import type { Unavailable } from "../kernel/errors.ts"
import { analyseCve } from "./analyse-cve.ts"
import { type JobFailed, type JobResult, maxErrorLength } from "./job.ts"
import { type JobOutcome, JobStore, type QueuedJob } from "./job-store.ts"
import { jobsPerDay } from "./jobs.ts"
import { refreshHistory } from "./refresh-history.ts"
import { scanPackage } from "./scan-package.ts"
import { releaseOfTarget } from "./target.ts"

const deadline = "5 minutes"

/** Nothing when no worker handles the job's target. */
const workFor = (job: QueuedJob) => {
  if (job.kind === "CVE_ANALYSIS") return analyseCve(job.target)
  const release = releaseOfTarget(job.target)
  if (!release || !isProxied(release.ecosystem)) return undefined
  return job.kind === "PACKAGE_SCAN" ? scanPackage(job, release) : refreshHistory(release)
}

type WorkServices = Effect.Services<NonNullable<ReturnType<typeof workFor>>>

const rejection = (job: QueuedJob): string | undefined => {
  if (job.bySubscription && jobsPerDay[job.orgTier] === 0) return "The organisation's tier no longer includes research"
  return workFor(job) === undefined
    ? `Only ${ProxiedEcosystem.literals.join(" and ")} packages can be researched`
    : undefined
}

const endingOf = (exit: Exit.Exit<Option.Option<JobResult>, JobFailed | Unavailable>): JobOutcome => {
  if (Exit.isSuccess(exit)) {
    return Option.isSome(exit.value)
      ? { state: "COMPLETED", result: exit.value.value }
      : { state: "EXPIRED", error: `The job ran past its deadline of ${deadline}` }
  }
  if (Cause.hasInterruptsOnly(exit.cause)) return { state: "EXPIRED", error: "The job's worker was stopped" }
  const detail = Option.getOrUndefined(Cause.findErrorOption(exit.cause))?.detail ?? "The worker failed unexpectedly"
  return { state: "FAILED", error: detail.slice(0, maxErrorLength) }
}

/** Runs or rejects the oldest queued job. Gives false when there is none. */
export const runNextJob = Effect.gen(function* () {
  const jobs = yield* JobStore
  const job = yield* jobs.claim(rejection)
  const work: Effect.Effect<JobResult, JobFailed | Unavailable, WorkServices> | undefined = job?.started
    ? workFor(job)
    : undefined
  if (job === undefined || work === undefined) return job !== undefined
  // A lost lease means that the job has been declared dead, so this worker must stop working on it.
  const whileLeased = jobs
    .renewLease(job.jobId)
    .pipe(Effect.delay("3 seconds"), Effect.repeat({ while: (held) => held }), Effect.andThen(Effect.interrupt))
  yield* Effect.raceFirst(Effect.timeoutOption(work, deadline), whileLeased).pipe(
    Effect.tapDefect((defect) => Effect.logError(`Research job ${job.jobId} failed`, Cause.die(defect))),
    Effect.onExit((exit) => Effect.ignore(jobs.finish(job.jobId, endingOf(exit)))),
    Effect.exit,
  )
  return true
})

const workerCount = 2

export const runResearchWorkers = Effect.gen(function* () {
  const jobs = yield* JobStore
  const worker = Effect.asVoid(Effect.repeat(runNextJob, { while: (foundWork) => foundWork }))
  // Expiry runs beside the workers. Queued behind a long backlog, it would leave a dead job RUNNING and its duplicates
  // waiting.
  const duties = [jobs.expireAbandoned, ...Effect.replicate(worker, workerCount)]
  yield* Effect.forEach(
    duties,
    (duty) =>
      duty.pipe(
        Effect.catchCause((cause) => Effect.logWarning("The research queue could not be read", cause)),
        Effect.andThen(Effect.sleep("1 second")),
        Effect.forever,
      ),
    { concurrency: "unbounded", discard: true },
  )
})

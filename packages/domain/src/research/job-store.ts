import { Context, type Effect } from "effect"
import type { Unavailable } from "../kernel/errors.ts"
import type { Page, PageRequest } from "../kernel/paging.ts"
import type { Tier } from "../kernel/shaping/tier.ts"
import type { Job, JobKind, JobResult, JobState } from "./job.ts"

export interface NewJob {
  readonly orgId: string
  readonly kind: JobKind
  readonly target: string
  /** Whether the job depends on the organisation's tier. A job from the internal plane does not. */
  readonly bySubscription: boolean
}

export interface QueuedJob extends NewJob {
  readonly jobId: string
  readonly orgTier: Tier
}

export type JobOutcome =
  | { readonly state: "COMPLETED"; readonly result: JobResult }
  | { readonly state: "FAILED" | "EXPIRED" | "REJECTED"; readonly error: string }

export class JobStore extends Context.Service<
  JobStore,
  {
    /** Gives the open job for the same work, if there is one, and nothing when the day's quota is used up. */
    enqueue(job: NewJob, dailyQuota: number): Effect.Effect<Job | undefined, Unavailable>
    find(orgId: string, jobId: string): Effect.Effect<Job | undefined, Unavailable>
    list(orgId: string, state: JobState | undefined, page: PageRequest): Effect.Effect<Page<Job>, Unavailable>
    /** Takes the oldest queued job, and starts it under a lease unless `rejection` gives a reason not to. */
    claim(
      rejection: (job: QueuedJob) => string | undefined,
    ): Effect.Effect<(QueuedJob & { readonly started: boolean }) | undefined, Unavailable>
    /** Gives false once the job has ended. */
    renewLease(jobId: string): Effect.Effect<boolean, Unavailable>
    /** Does nothing to a job that has already ended. */
    finish(jobId: string, ending: JobOutcome): Effect.Effect<void, Unavailable>
    /** Ends the running jobs whose workers have died. */
    readonly expireAbandoned: Effect.Effect<void, Unavailable>
  }
>()("glacis/research/JobStore") {}

import { Data, Schema } from "effect"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Instant } from "../kernel/text.ts"

export const JobKind = Schema.Literals(["PACKAGE_SCAN", "CVE_ANALYSIS", "PACKAGE_HISTORY_REFRESH"])
export type JobKind = typeof JobKind.Type

export const JobState = Schema.Literals(["QUEUED", "RUNNING", "COMPLETED", "FAILED", "EXPIRED", "REJECTED"])
export type JobState = typeof JobState.Type

const nextStates: Readonly<Partial<Record<JobState, ReadonlyArray<JobState>>>> = {
  QUEUED: ["RUNNING", "REJECTED"],
  RUNNING: ["COMPLETED", "FAILED", "EXPIRED"],
}

/** The states that a job may come from. No job returns to the queue, so none runs twice. */
export const statesBefore = (state: JobState): ReadonlyArray<JobState> =>
  JobState.literals.filter((from) => nextStates[from]?.includes(state))

export const Job = OpenStruct({
  job_id: Schema.String,
  org_id: Schema.String,
  kind: JobKind,
  target: Schema.String,
  job_state: JobState,
  result: Schema.NullOr(Schema.Record(Schema.String, Schema.Unknown)),
  error: Schema.NullOr(Schema.String),
  created_at: Instant,
  started_at: Schema.NullOr(Instant),
  finished_at: Schema.NullOr(Instant),
}).annotate({ identifier: "ResearchJob" })
export type Job = typeof Job.Type

export type JobResult = NonNullable<Job["result"]>

export const maxErrorLength = 2048

/** A worker could not do its job. The detail is shown to the tenant. */
export class JobFailed extends Data.TaggedError("JobFailed")<{ readonly detail: string }> {}

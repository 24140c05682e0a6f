import { type Job, statesBefore } from "@glacis/domain/research/job"
import { type JobOutcome, JobStore, type QueuedJob } from "@glacis/domain/research/job-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { firstRow } from "../database/rows.ts"

const times = ["created_at", "started_at", "finished_at"].map((name) => instantColumn(name, "j"))

export const jobStoreLayer = Layer.effect(
  JobStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const leaseEnd = sql`clock_timestamp() + interval '15 seconds'`
    const jobs = listing<Job>(sql, {
      columns: `job_id, org_id, kind, target, job_state, result, error, ${times.join(", ")}`,
      from: "research_job j",
      order: "j.created_at DESC, job_id",
    })

    const finish = (jobId: string, ending: JobOutcome) =>
      sql`UPDATE research_job SET job_state = ${ending.state}, finished_at = clock_timestamp(),
            result = ${ending.state === "COMPLETED" ? toJson(ending.result) : null},
            error = ${ending.state === "COMPLETED" ? null : ending.error.replaceAll("\0", "").toWellFormed()}
          WHERE job_id = ${jobId} AND job_state = ANY(${statesBefore(ending.state)})`.pipe(Effect.asVoid, orUnavailable)

    return JobStore.of({
      enqueue: ({ orgId, kind, target, bySubscription }, dailyQuota) =>
        Effect.gen(function* () {
          // The lock makes the count exact, and lets racing duplicates find one another.
          yield* sql`SELECT 1 FROM organization WHERE id = ${orgId} FOR NO KEY UPDATE`
          const open = yield* jobs.find(
            sql`org_id = ${orgId} AND kind = ${kind} AND target = ${target} AND job_state IN ('QUEUED', 'RUNNING')`,
          )
          if (open !== undefined) return open
          const [created] = yield* sql<{ jobId: string }>`
            INSERT INTO research_job (org_id, kind, target, by_subscription)
            SELECT ${orgId}::uuid, ${kind}, ${target}, ${bySubscription}
            WHERE (SELECT count(*) FROM research_job
                   WHERE org_id = ${orgId} AND created_at >= date_trunc('day', clock_timestamp(), 'UTC')) < ${dailyQuota}
            RETURNING job_id`
          return created && (yield* jobs.find(sql`job_id = ${created.jobId}`))
        }).pipe(sql.withTransaction, orUnavailable),

      find: (orgId, jobId) => jobs.find(sql`org_id = ${orgId} AND job_id = ${jobId}`),

      list: (orgId, state, page) =>
        jobs.page(sql`org_id = ${orgId} AND ${equalIfGiven(sql, "job_state", state)}`, page),

      claim: (rejection) =>
        Effect.gen(function* () {
          const [job] = yield* sql<QueuedJob>`
            SELECT job_id, org_id, kind, target, by_subscription, o.tier::text AS org_tier
            FROM research_job j JOIN organization o ON o.id = j.org_id
            WHERE job_state = 'QUEUED' ORDER BY j.created_at LIMIT 1 FOR UPDATE OF j SKIP LOCKED`
          if (job === undefined) return undefined
          const error = rejection(job)
          yield* error === undefined
            ? sql`UPDATE research_job SET job_state = 'RUNNING', started_at = clock_timestamp(), lease_until = ${leaseEnd}
                  WHERE job_id = ${job.jobId}`
            : finish(job.jobId, { state: "REJECTED", error })
          return { ...job, started: error === undefined }
        }).pipe(sql.withTransaction, orUnavailable),

      renewLease: (jobId) =>
        firstRow(sql`
          UPDATE research_job SET lease_until = ${leaseEnd} WHERE job_id = ${jobId} AND job_state = 'RUNNING' RETURNING 1`).pipe(
          Effect.map((row) => row !== undefined),
        ),

      finish,

      expireAbandoned: sql`
        UPDATE research_job SET job_state = 'EXPIRED', finished_at = clock_timestamp(), error = 'The job''s worker died'
        WHERE job_state = 'RUNNING' AND lease_until < clock_timestamp()`.pipe(Effect.asVoid, orUnavailable),
    })
  }),
)

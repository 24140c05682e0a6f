import { Clock, Effect, Result, Schema } from "effect"
import { type Caller, organizationIdOf } from "../kernel/access/caller.ts"
import type { Policy } from "../kernel/access/policy.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { Forbidden, invalidField, LimitReached, NotFound } from "../kernel/errors.ts"
import { PageOf, pageFields } from "../kernel/paging.ts"
import type { Tier } from "../kernel/shaping/tier.ts"
import { FilledText, Uuid } from "../kernel/text.ts"
import { Job, JobKind, JobState } from "./job.ts"
import { JobStore } from "./job-store.ts"
import { canonicalTarget } from "./target.ts"

export const jobsPerDay: Readonly<Record<Tier, number>> = { free: 0, registered: 0, pro: 25, enterprise: 250 }

const policy: Policy = {
  flags: ["enable_intel_research_triggers"],
  accepts: ["session", "fetch", "bundle"],
  minSubscription: "pro",
}

const researcher = Effect.fnUntraced(function* (caller: Caller) {
  const orgId = organizationIdOf(caller)
  if (orgId === undefined)
    return yield* new Forbidden({ detail: "Research needs a key that is bound to an organisation" })
  const subscribed = caller.audience === "internal" ? undefined : caller.member?.orgTier
  return { orgId, quota: jobsPerDay[subscribed ?? "enterprise"], bySubscription: subscribed !== undefined }
})

const secondsPerDay = 86_400

export const startResearch = useCase({
  name: "startResearch",
  summary: "Queue a package scan, a CVE analysis or a refresh of a package's history",
  policy,
  input: Schema.Struct({ kind: JobKind, target: FilledText(512) }),
  output: Job,
  run: Effect.fnUntraced(function* ({ kind, target: spelt }, { caller }) {
    const { orgId, quota, bySubscription } = yield* researcher(caller)
    const target = canonicalTarget(kind, spelt)
    if (Result.isFailure(target)) return yield* invalidField("target", target.failure)
    const jobStore = yield* JobStore
    const job = yield* jobStore.enqueue({ orgId, kind, target: target.success, bySubscription }, quota)
    if (job !== undefined) return job
    const retryAfterSeconds = secondsPerDay - (Math.floor((yield* Clock.currentTimeMillis) / 1000) % secondsPerDay)
    return yield* new LimitReached({
      detail: `The organisation has used its ${quota} research jobs for today`,
      retryAfterSeconds,
    })
  }),
})

export const getResearch = useCase({
  name: "getResearch",
  summary: "Show one of the organisation's research jobs",
  policy,
  input: Schema.Struct({ job_id: Uuid }),
  output: Job,
  run: Effect.fnUntraced(function* ({ job_id }, { caller }) {
    const jobStore = yield* JobStore
    const job = yield* jobStore.find((yield* researcher(caller)).orgId, job_id)
    return job ?? (yield* new NotFound({ detail: "Research job not found" }))
  }),
})

export const listResearch = useCase({
  name: "listResearch",
  summary: "List the organisation's research jobs",
  policy,
  input: Schema.Struct({ state: Schema.optionalKey(JobState), ...pageFields() }),
  output: PageOf(Job),
  run: Effect.fnUntraced(function* ({ state, ...page }, { caller }) {
    const jobStore = yield* JobStore
    return yield* jobStore.list((yield* researcher(caller)).orgId, state, page)
  }),
})

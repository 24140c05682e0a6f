import { Array as Arrays, Effect, Schema } from "effect"
import { type Caller, memberOf } from "../../kernel/access/caller.ts"
import { administers, teamsLedBy } from "../../kernel/access/role-authority.ts"
import { type DomainError, Forbidden, Refused } from "../../kernel/errors.ts"
import { extended, OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Text } from "../../kernel/text.ts"
import { LinkageView } from "../allowlist/linkage.ts"
import { forecastFields, forecastsOf } from "./forecast.ts"
import type { Proposal } from "./proposal.ts"

const maxBulk = 200

export const BulkIds = Schema.Array(Text(64)).annotate({ description: `1 to ${maxBulk} ids` })

/** Checks that the caller may decide in bulk, and gives that member and the ids without duplicates. */
export const openBulk = Effect.fnUntraced(function* (caller: Caller, field: string, given: ReadonlyArray<string>) {
  const decider = yield* memberOf(caller)
  if (!administers(decider, decider.orgId) && teamsLedBy(decider).length === 0) {
    return yield* new Forbidden({ detail: "Only a team admin or a tenant admin decides requests" })
  }
  if (given.length === 0 || given.length > maxBulk) {
    return yield* new Refused({ detail: `${field} takes 1 to ${maxBulk} ids` })
  }
  return { decider, ids: [...new Set(given.map((id) => id.toLowerCase()))] }
})

const Undecided = Schema.Array(
  OpenStruct({ id: Schema.String, reason: Schema.String, linkage: Schema.optionalKey(LinkageView) }),
)

export const undecidedFields = { flagged: Undecided, refused: Undecided, failed: Undecided }

/** Each request has a transaction of its own, so one that cannot be decided holds back no other. */
export const decideEach = Effect.fnUntraced(function* <Decided, R>(
  ids: ReadonlyArray<string>,
  decide: (id: string) => Effect.Effect<Decided, DomainError, R>,
) {
  const [decided, undecided] = Arrays.separate(
    yield* Effect.forEach(ids, (id) => Effect.result(Effect.mapError(decide(id), (error) => ({ id, error })))),
  )
  const where = (test: (tag: DomainError["_tag"]) => boolean) =>
    undecided
      .filter(({ error }) => test(error._tag))
      .map(({ id, error }) => ({
        id,
        reason: error.detail,
        ...("linkage" in error && error.linkage && { linkage: error.linkage }),
      }))
  return {
    decided,
    flagged: where((tag) => tag === "NeedsAcknowledgement"),
    refused: where((tag) => tag === "Refused"),
    failed: where((tag) => tag !== "NeedsAcknowledgement" && tag !== "Refused"),
  }
})

export const previewFields = {
  ...open({
    total: Schema.Int,
    malicious_flagged: Schema.Int,
    malicious_refused: Schema.Int,
    unauthorized: Schema.Int,
    /** Includes the flagged requests, which need an acknowledgement. */
    decidable: Schema.Int,
  }),
  ...extended({
    /** For an approval, each pending request that the caller may decide. */
    forecasts: Schema.Array(OpenStruct({ id: Schema.String, ...forecastFields, flagged: Schema.Boolean })),
  }),
}

/** `permitted` are the requests that the caller may decide. A rejection meets no obstacle. */
export const preview = Effect.fnUntraced(function* (
  action: "approve" | "reject",
  total: number,
  permitted: ReadonlyArray<Proposal>,
) {
  const pending = permitted.filter(({ status }) => status === "pending")
  const forecasts = [...(yield* forecastsOf(action === "approve" ? pending : []))].map(([id, forecast]) => ({
    ...forecast,
    id,
    flagged: forecast.obstacle === null && forecast.gate.refusal !== undefined,
  }))
  const refused = forecasts.filter(({ obstacle }) => obstacle !== null)
  return {
    total,
    malicious_flagged: forecasts.filter(({ flagged }) => flagged).length,
    malicious_refused: refused.filter(({ gate }) => gate.linkage?.status === "wildcard_covers_compromised").length,
    unauthorized: total - permitted.length,
    decidable: pending.length - refused.length,
    forecasts,
  }
})

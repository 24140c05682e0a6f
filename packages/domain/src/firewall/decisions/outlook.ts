import { Effect, Schema } from "effect"
import type { Member } from "../../kernel/access/caller.ts"
import { OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { authorityOver } from "../../policy/authority.ts"
import { AllowlistStore } from "../allowlist/allowlist-store.ts"
import { forecastFields, forecastsOf } from "./forecast.ts"
import type { Proposal } from "./proposal.ts"
import { whyIrrevocable } from "./revoke.ts"

const Outlook = OpenStruct({ ...forecastFields, may_decide: Schema.Boolean, may_revoke: Schema.Boolean })

export const outlookField = open({ outlook: Schema.optionalKey(Outlook) })

export const withOutlookField = {
  with_outlook: Schema.optionalKey(
    Schema.Boolean.annotate({ description: "Adds, to pending and approved rows, the verdict and what you may do" }),
  ),
}

/** Adds to each pending or approved row of one tenant how it stands today, and what the member may do about it. */
export const withOutlooks = Effect.fnUntraced(function* <Row extends { readonly id: string }>(
  member: Member,
  rows: ReadonlyArray<Row>,
  proposals: ReadonlyArray<Proposal>,
) {
  const allowlistStore = yield* AllowlistStore
  const live = proposals.filter(({ status }) => status === "pending" || status === "approved")
  const forecasts = yield* forecastsOf(live)
  const ids = live.flatMap(({ entryId }) => entryId ?? [])
  const entries = yield* allowlistStore.list(member.orgId, { ids, limit: ids.length, offset: 0 })
  return rows.map((row): Row & { readonly outlook?: typeof Outlook.Type } => {
    const [proposal, forecast] = [live.find(({ origin }) => origin.id === row.id), forecasts.get(row.id)]
    if (proposal === undefined || forecast === undefined) return row
    const isPending = proposal.status === "pending"
    const entry = entries.items.find(({ entry_id }) => entry_id === proposal.entryId)
    const outlook = {
      before: forecast.before,
      after: isPending ? forecast.after : null,
      obstacle: isPending ? forecast.obstacle : null,
      may_decide: isPending && authorityOver(member, proposal.allowRequest).may === "decide",
      may_revoke: whyIrrevocable(member, proposal, entry) === undefined,
    }
    return { ...row, outlook }
  })
})

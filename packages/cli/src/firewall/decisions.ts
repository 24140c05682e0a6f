import type { undecidedFields } from "@glacis/domain/firewall/decisions/bulk-decision"
import type { outlookField } from "@glacis/domain/firewall/decisions/outlook"
import { Effect, type Schema } from "effect"
import { Flag } from "effect/cli"
import { exitWith, notify, print, printJson } from "../terminal/output.ts"
import { verdicts } from "./verdict.ts"

/** An exception request, or a held release. */
type QueuedRequest = Schema.Struct<typeof outlookField>["Type"] & {
  readonly status: string
  readonly reason: string
  readonly revoked_at?: string | null
}

type BulkReply<Item> = Schema.Struct<typeof undecidedFields>["Type"] &
  ({ readonly approved: ReadonlyArray<Item> } | { readonly rejected: ReadonlyArray<Item> })

export const reasonFlag = Flag.String("reason").pipe(Flag.withDescription("Why"))

export const statusOf = ({ status, revoked_at }: QueuedRequest): string => (revoked_at ? "revoked" : status)

export const outlookColumns = {
  TODAY: ({ outlook }: QueuedRequest): string => (outlook?.before ? verdicts[outlook.before.action].text : ""),
  REASON: ({ reason, outlook }: QueuedRequest): string =>
    outlook?.obstacle ? `${reason} (Cannot be approved. ${outlook.obstacle})` : reason,
}

export const reportDecisions = Effect.fnUntraced(function* <Item>(
  reply: BulkReply<Item>,
  describe: (item: Item) => string,
  json: boolean,
) {
  const decided = "approved" in reply ? reply.approved : reply.rejected
  const undecided = [...reply.flagged, ...reply.refused, ...reply.failed]
  yield* json ? printJson(reply) : Effect.forEach(decided, (item) => print(describe(item)))
  for (const { id, reason } of undecided) yield* notify(`glacis: ${id}: ${reason}`)
  if (undecided.length > 0) yield* exitWith(1)
})

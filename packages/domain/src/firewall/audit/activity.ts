import { Array as Arrays, Clock, Context, Effect, Schema } from "effect"
import { viewScopeOf } from "../../identity/view-scope.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { addDays, dayOf } from "../../kernel/days.ts"
import type { Unavailable } from "../../kernel/errors.ts"
import { intBetween } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

const Day = OpenStruct({ date: Schema.String, blocked: Schema.Int, held: Schema.Int, warned: Schema.Int })

const Stopped = OpenStruct({
  ecosystem: Schema.String,
  name: Schema.String,
  version: Schema.String,
  action: Schema.Literals(["block", "require_approval"]),
  times: Schema.Int,
  last_at: Instant,
})

export interface ActivityTally {
  readonly days: ReadonlyArray<typeof Day.Type>
  /** The ten releases that were last blocked or held. */
  readonly stopped: ReadonlyArray<typeof Stopped.Type>
  /** How many of the tenant's entries were read, and the day of the earliest. */
  readonly entries: number
  readonly firstDay: string | null
}

interface TallyQuery {
  readonly orgId: string
  readonly userId: string | undefined
  readonly since: number
  readonly latest: number
}

export class AuditTally extends Context.Service<
  AuditTally,
  { tally(query: TallyQuery): Effect.Effect<ActivityTally, Unavailable> }
>()("glacis/firewall/AuditTally") {}

/** The log grows with every evaluation, and the embedded engine does nothing else while it counts. */
const latest = 100_000

export const getActivity = useCase({
  name: "getFirewallActivity",
  summary: "Count what was blocked, held and warned of by day: for a member, or for all of an admin's tenant",
  policy: { accepts: ["session"] },
  input: Schema.Struct({ days: Schema.optionalKey(intBetween(1, 365)) }),
  output: OpenStruct({
    scope: Schema.Literals(["organization", "user"]),
    /** Days before the counted entries are left out, so that they do not look like days without activity. */
    days: Schema.Array(Day),
    /** The earlier days are missing, and the first one is counted only in part. */
    capped: Schema.Boolean,
    stopped: Schema.Array(Stopped),
  }),
  run: Effect.fnUntraced(function* ({ days = 30 }, { caller }) {
    const auditTally = yield* AuditTally
    const { orgId, userId, wholeTenant } = viewScopeOf(yield* memberOf(caller))
    const from = addDays(dayOf(yield* Clock.currentTimeMillis), 1 - days)
    const query = { orgId, userId: wholeTenant ? undefined : userId, since: Date.parse(from), latest }
    const tally = yield* auditTally.tally(query)
    const capped = tally.entries === latest
    const counted = new Map(tally.days.map((day) => [day.date, day]))
    return {
      scope: wholeTenant ? ("organization" as const) : ("user" as const),
      days: Arrays.makeBy(days, (offset) => addDays(from, offset))
        .filter((date) => !capped || date >= (tally.firstDay ?? from))
        .map((date) => counted.get(date) ?? { date, blocked: 0, held: 0, warned: 0 }),
      capped,
      stopped: tally.stopped,
    }
  }),
})

import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { nameOf } from "../../identity/directory.ts"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { viewScopeOf } from "../../identity/view-scope.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, NotFound } from "../../kernel/errors.ts"
import { intBetween, PageOf, pageFields } from "../../kernel/paging.ts"
import { Optional, plural, Text, Uuid } from "../../kernel/text.ts"
import { SeatRequest, SeatRequestStatus, SeatStore } from "./seat-store.ts"

const forMembers: Policy = { flags: ["enable_scf_seat_licensing"], accepts: ["session"] }
const forGlobalAdmins: Policy = { ...forMembers, minRole: "global_admin" }

const Note = Optional(Text(500))

export const requestSeats = useCase({
  name: "requestSeats",
  summary: "Ask a global admin for more seats",
  policy: forMembers,
  input: Schema.Struct({ requested_seats: intBetween(1, 100_000), note: Note }),
  output: SeatRequest,
  run: Effect.fnUntraced(function* ({ requested_seats, note = null }, { caller }) {
    const seatStore = yield* SeatStore
    const { orgId, userId } = yield* memberOf(caller)
    const request = seatStore.request({ org_id: orgId, requested_by: userId, requested_seats, note })
    return yield* audited(caller, request, ({ id }) => ({
      action: "seat_request.create",
      orgId,
      target: id,
      detail: { name: plural(requested_seats, "seat"), reason: note || null },
    }))
  }),
})

export const listOwnSeatRequests = useCase({
  name: "listOwnSeatRequests",
  summary: "List your seat requests and their answers, or as an admin the tenant's",
  policy: forMembers,
  input: Schema.Struct({ ...tenantField, ...pageFields() }),
  output: PageOf(SeatRequest),
  run: Effect.fnUntraced(function* ({ org_id, ...page }, { caller }) {
    const seatStore = yield* SeatStore
    const { orgId, wholeTenant, userId } = viewScopeOf(yield* actingIn(caller, org_id))
    return yield* seatStore.listRequests({ org_id: orgId, ...(!wholeTenant && { requested_by: userId }) }, page)
  }),
})

export const listSeatRequests = useCase({
  name: "listSeatRequests",
  summary: "List seat requests",
  policy: forGlobalAdmins,
  input: Schema.Struct({
    org_id: Schema.optionalKey(Uuid),
    status: Schema.optionalKey(SeatRequestStatus),
    ...pageFields(),
  }),
  output: PageOf(SeatRequest),
  run: ({ limit, offset, ...filter }) => SeatStore.use((store) => store.listRequests(filter, { limit, offset })),
})

const deciding = <Verb extends "approve" | "reject">(verb: Verb, status: SeatRequest["status"], summary: string) =>
  useCase({
    name: `${verb}SeatRequest`,
    summary,
    policy: forGlobalAdmins,
    input: Schema.Struct({ id: Uuid, decision_reason: Note }),
    output: SeatRequest,
    run: Effect.fnUntraced(function* ({ id, decision_reason = null }, { caller }) {
      const store = yield* SeatStore
      const { userId } = yield* memberOf(caller)
      const request = yield* store.findRequest(id)
      if (request === undefined) return yield* new NotFound({ detail: "Seat request not found" })
      const requester = yield* nameOf(request.org_id, request.requested_by)
      const decide = Effect.flatMap(store.decideRequest(id, { status, decided_by: userId, decision_reason }), (done) =>
        done ? Effect.succeed(done) : Effect.fail(new Conflict({ detail: "The seat request is no longer pending" })),
      )
      return yield* audited(caller, decide, ({ org_id, requested_seats }) => ({
        action: `seat_request.${verb}`,
        orgId: org_id,
        target: id,
        detail: {
          name: plural(requested_seats, "seat"),
          requested_seats,
          for: requester,
          reason: decision_reason || null,
        },
      }))
    }),
  })

export const approveSeatRequest = deciding("approve", "approved", "Approve a seat request, which adds the seats")
export const rejectSeatRequest = deciding("reject", "rejected", "Reject a seat request")

import { type SeatRequest, SeatStore } from "@glacis/domain/firewall/seats/seat-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { equalIfGiven, instantColumn, listing } from "../../database/listing.ts"
import { Revisions } from "../../database/revisions.ts"
import { onlyRow } from "../../database/rows.ts"

const columns = `id, org_id, requested_by, requested_seats, note, status, decided_by, decision_reason,
  ${instantColumn("created_at", "r")}, ${instantColumn("decided_at", "r")}`

export const seatStoreLayer = Layer.effect(
  SeatStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const requests = listing<SeatRequest>(sql, { columns, from: "seat_request r", order: "r.created_at DESC, id" })

    return SeatStore.of({
      changeTerms: (orgId, { purchased_seats = null, endpoint_topup = null, suspended = null }) =>
        changing(
          "access",
          Effect.gen(function* () {
            yield* sql`INSERT INTO firewall_license (org_id) VALUES (${orgId}) ON CONFLICT DO NOTHING`
            yield* sql`
              UPDATE firewall_license SET purchased_seats = coalesce(${purchased_seats}::int, purchased_seats),
                endpoint_topup = coalesce(${endpoint_topup}::int, endpoint_topup),
                suspended = coalesce(${suspended}::boolean, suspended)
              WHERE org_id = ${orgId}`
          }),
        ),

      occupancy: (orgId) =>
        onlyRow(sql<{ seats: number; endpoints: number }>`
          SELECT (SELECT count(*)::int FROM app_user WHERE org_id = ${orgId} AND NOT disabled) AS seats,
            (SELECT count(*)::int FROM device WHERE org_id = ${orgId} AND revoked_at IS NULL) AS endpoints`),

      request: ({ org_id, requested_by, requested_seats, note }) =>
        onlyRow(
          sql<SeatRequest>`
            INSERT INTO seat_request AS r (org_id, requested_by, requested_seats, note)
            VALUES (${org_id}, ${requested_by}, ${requested_seats}, ${note}) RETURNING ${sql.literal(columns)}`
            .withoutTransform,
        ),

      findRequest: (id) => requests.find(sql`id = ${id}`),

      listRequests: ({ org_id, requested_by, status }, page) =>
        requests.page(
          sql.and([
            equalIfGiven(sql, "org_id", org_id),
            equalIfGiven(sql, "requested_by", requested_by),
            equalIfGiven(sql, "status", status),
          ]),
          page,
        ),

      decideRequest: (id, { status, decided_by, decision_reason }) =>
        changing(
          "access",
          Effect.gen(function* () {
            const [decided] = yield* sql<SeatRequest>`
              UPDATE seat_request r
              SET status = ${status}, decided_by = ${decided_by}, decided_at = now(), decision_reason = ${decision_reason}
              WHERE id = ${id} AND status = 'pending' RETURNING ${sql.literal(columns)}`.withoutTransform
            if (decided?.status === "approved") {
              yield* sql`
                INSERT INTO firewall_license AS l (org_id, purchased_seats)
                VALUES (${decided.org_id}, ${decided.requested_seats})
                ON CONFLICT (org_id) DO UPDATE SET purchased_seats = l.purchased_seats + excluded.purchased_seats`
            }
            return decided
          }),
        ),
    })
  }),
)

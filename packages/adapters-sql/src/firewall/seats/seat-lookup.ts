import { SeatLookup } from "@glacis/domain/firewall/seats/seat-lookup"
import type { SeatTerms } from "@glacis/domain/firewall/seats/seat-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { Revisions } from "../../database/revisions.ts"
import { firstRow } from "../../database/rows.ts"

const tierAlone: SeatTerms = { purchased_seats: 0, endpoint_topup: 0, suspended: false }

export const seatLookupLayer = Layer.effect(
  SeatLookup,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const terms = cache<SeatTerms>("access", 10_000)

    const loadTerms = (orgId: string) =>
      firstRow(
        sql<SeatTerms>`SELECT purchased_seats, endpoint_topup, suspended FROM firewall_license WHERE org_id = ${orgId}`
          .withoutTransform,
      ).pipe(Effect.map((row) => row ?? tierAlone))

    return SeatLookup.of({
      terms: (orgId) =>
        terms.get(
          orgId,
          Effect.suspend(() => loadTerms(orgId)),
        ),
    })
  }),
)

import { type Charge, type MeterReading, Meters } from "@glacis/domain/kernel/metering/meters"
import { compareText } from "@glacis/domain/kernel/text"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { groupCommit } from "../database/group-commit.ts"
import { withCredit } from "./prepaid.ts"
import { usageCounters } from "./usage-counters.ts"

interface Alike {
  readonly charge: Charge
  /** Where each of the equal charges stood in the group. */
  readonly positions: Array<number>
}

/** Sorted, so that replicas lock rows in one order and cannot deadlock. */
const groupAlike = (charges: ReadonlyArray<Charge>): ReadonlyArray<Alike> => {
  const groups = new Map<string, Alike>()
  for (const [position, charge] of charges.entries()) {
    const key = [charge.subject, charge.meter, charge.window, charge.amount, charge.cap].join("\0")
    const group = groups.get(key) ?? { charge, positions: [] }
    group.positions.push(position)
    groups.set(key, group)
  }
  return [...groups].sort(([a], [b]) => compareText(a, b)).map(([, group]) => group)
}

export const metersLayer = Layer.effect(
  Meters,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient

    const upsert = ({ charge: { subject, meter, window, amount, cap }, positions }: Alike) => {
      const step = Math.max(amount, 1)
      const grant = (used: "0" | "meter.used") =>
        sql`least(${amount * positions.length}::bigint,
                  greatest(${cap ?? Number.MAX_SAFE_INTEGER}::bigint - ${sql.literal(used)}, 0) / ${step} * ${step})`
      return sql<{ used: bigint; lastGrant: bigint }>`
        INSERT INTO meter VALUES (${subject}, ${meter}, ${new Date(window)}, ${grant("0")}, ${grant("0")})
        ON CONFLICT (subject, name, window_start)
        DO UPDATE SET used = meter.used + ${grant("meter.used")}, last_grant = ${grant("meter.used")}
        RETURNING used, last_grant`
    }

    // A single statement is sent alone, because it is prepared once, whereas a batch is parsed and planned each time.
    const runAll = (statements: ReadonlyArray<ReturnType<typeof upsert>>) =>
      statements.length === 1 ? Effect.all(statements) : sql.batch(statements)

    const charge = yield* groupCommit(
      Effect.fnUntraced(function* (charges: ReadonlyArray<Charge>) {
        const groups = groupAlike(charges)
        const results = yield* orUnavailable(runAll(groups.map(upsert)))
        const readings = new Map<number, MeterReading>()
        for (const [index, { charge, positions }] of groups.entries()) {
          const [used, granted] = [Number(results[index]?.[0]?.used), Number(results[index]?.[0]?.lastGrant)]
          for (const [rank, position] of positions.entries()) {
            const upToHere = (rank + 1) * charge.amount
            readings.set(position, { granted: upToHere <= granted, used: used - Math.max(granted - upToHere, 0) })
          }
        }
        return (position: number): MeterReading => readings.get(position) ?? { granted: false, used: 0 }
      }),
    )
    return Meters.of({ charge: withCredit(charge), ...(yield* usageCounters) })
  }),
)

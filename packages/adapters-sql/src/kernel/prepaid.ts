import type { Charge, MeterReading, Meters } from "@glacis/domain/kernel/metering/meters"
import { Effect } from "effect"
import { LRUCache } from "lru-cache"

interface Credit {
  readonly left: number
  /** The meter's count, with the credit. */
  readonly used: number
}

/** Serves charges with `ahead` from credit reserved earlier, so that only one in many waits for a commit. */
export const withCredit = (charge: Meters["Service"]["charge"]): Meters["Service"]["charge"] => {
  const credits = new LRUCache<string, Credit>({ max: 10_000 })
  const onCredit = Effect.fnUntraced(function* (wanted: Charge, ahead: number) {
    const account = `${wanted.subject} ${wanted.meter} ${wanted.window}`
    const creditOf = (): Credit => credits.get(account) ?? { left: 0, used: 0 }
    if (creditOf().left < wanted.amount) {
      const { granted, used } = yield* charge({ ...wanted, amount: wanted.amount + ahead })
      if (!granted) return yield* charge(wanted)
      credits.set(account, { left: creditOf().left + wanted.amount + ahead, used })
    }
    const { left, used } = creditOf()
    credits.set(account, { left: left - wanted.amount, used })
    return { granted: true, used: used - left + wanted.amount } satisfies MeterReading
  })
  return (wanted) => (wanted.ahead ? onCredit(wanted, wanted.ahead) : charge(wanted))
}

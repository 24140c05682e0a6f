import { Clock, Effect } from "effect"
import { networkOf } from "../../kernel/access/caller.ts"
import { LimitReached } from "../../kernel/errors.ts"
import { Meters } from "../../kernel/metering/meters.ts"

const windowMillis = 15 * 60_000

/**
 * The tightest cap is for one network and one account together, so that a stranger's guesses do not lock the owner out.
 */
const capsFor = (account: string, network: string): ReadonlyArray<readonly [subject: string, cap: number]> => [
  [`${network} ${account}`, 10],
  [network, 100],
  [account, 100],
]

/**
 * Limits wrong passwords. A try is charged before it is checked, so that racing guesses cannot pass a cap, and is
 * given back when it was right or never checked.
 */
export const throttled = Effect.fnUntraced(function* <E, R>(
  account: string,
  address: string,
  isRight: Effect.Effect<boolean, E, R>,
) {
  const meters = yield* Meters
  const now = yield* Clock.currentTimeMillis
  const window = now - (now % windowMillis)
  const charges = capsFor(account, networkOf(address)).map(([subject, cap]) => ({
    subject,
    cap,
    meter: "login",
    window,
  }))
  const chargeAll = (some: typeof charges, amount: 1 | -1) =>
    Effect.forEach(some, (charge) => meters.charge({ ...charge, amount }), { concurrency: "unbounded" })

  const readings = yield* chargeAll(charges, 1)
  const granted = charges.filter((_, index) => readings[index]?.granted)
  if (granted.length < charges.length) {
    yield* chargeAll(granted, -1)
    const retryAfterSeconds = Math.ceil((window + windowMillis - now) / 1000)
    return yield* new LimitReached({ detail: "Too many wrong passwords. Try again later.", retryAfterSeconds })
  }
  const right = yield* isRight
  if (right) yield* chargeAll(charges, -1)
  return right
})

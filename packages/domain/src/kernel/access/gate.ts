import { Effect, Predicate } from "effect"
import { type DomainError, LimitReached } from "../errors.ts"
import { Meters } from "../metering/meters.ts"
import { chargeQuota, quotaApplies } from "../metering/quota.ts"
import { chargeProxyRate, chargeRate, type RateState } from "../metering/rate-limit.ts"
import type { UsageName } from "../metering/usage.ts"
import { project } from "../shaping/projector.ts"
import { type Caller, meteredAs } from "./caller.ts"
import { FlagStore } from "./flags.ts"
import { callerRefusal, flagRefusal, type Policy } from "./policy.ts"
import type { Call, InputSchema, OutputSchema, UseCase } from "./use-case.ts"

/** A transport's side of a call. Both steps are lazy, so that nothing is read for a call that is refused earlier. */
export interface Invocation<Input, R, R2> extends Pick<Call, "beforeSending"> {
  readonly identify: Effect.Effect<Caller, DomainError, R>
  readonly input: Effect.Effect<Input, DomainError, R2>
  /** Receives the state of the rate limit on every call made with a key, even a refused call. */
  readonly onRate?: (rate: RateState) => void
  /** The transport's own counter, raised beside the use case's. */
  readonly countsAs?: UsageName
  /** Set when the transport has already charged its own rate limit for the request that holds this call. */
  readonly prepaid?: true
}

/** The checks that come before any input. The registry proxy makes them once for all that a request needs. */
export const enter = Effect.fnUntraced(function* <R>(
  policy: Policy,
  { identify, onRate, prepaid }: Omit<Invocation<never, R, never>, "input">,
): Effect.fn.Return<Call, DomainError, R | FlagStore | Meters> {
  const flagStore = yield* FlagStore
  const { enabled: flags } = yield* flagStore.current
  const switchedOff = flagRefusal(policy, flags)
  if (switchedOff !== undefined) return yield* switchedOff

  const caller = yield* identify
  const refusal = callerRefusal(policy, caller, flags)
  const charge = policy.rate === "proxy" ? chargeProxyRate : chargeRate
  const rate = prepaid ? undefined : yield* charge(caller, refusal === undefined ? 1 : 0)
  if (rate !== undefined) onRate?.(rate)
  if (refusal !== undefined) return yield* refusal
  if (rate?.granted === false) {
    return yield* new LimitReached({ detail: "Rate limit exceeded", retryAfterSeconds: rate.retryAfterSeconds })
  }
  return { caller, flags }
})

/** The one way into a use case: flag, credential, category, tier or role, rate, input, quota; then the shaped reply. */
export const invoke = Effect.fnUntraced(function* <Input extends InputSchema, Output extends OutputSchema, R, R2, R3>(
  useCase: UseCase<Input, Output, R>,
  { input, countsAs, beforeSending, ...entry }: Invocation<Input["Type"], R2, R3>,
): Effect.fn.Return<unknown, DomainError, R | R2 | R3 | FlagStore | Meters> {
  const meters = yield* Meters
  const { caller, flags } = yield* enter(useCase.policy, entry)
  const decoded = yield* input
  const { quota, usage = [] } = useCase.policy
  const isSearch = quotaApplies(quota, flags)
  if (isSearch) yield* chargeQuota(caller, quota)

  const running = useCase.run(decoded, { caller, flags, beforeSending })
  const reply = yield* running.pipe(Effect.withSpan(useCase.name, {}, { captureStackTrace: false }))
  const owner = meteredAs(caller)
  if (owner !== undefined) {
    const counted = [countsAs, isSearch ? ("searches" as const) : undefined, ...usage]
    yield* meters.count(owner, counted.filter(Predicate.isNotUndefined))
  }
  const audience = useCase.audience?.({ caller, flags }) ?? caller.audience
  return project(useCase.output, { audience, flags }, reply)
})

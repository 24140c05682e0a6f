import { Clock, Duration, Effect } from "effect"
import { type ClaimedMessage, type DeliveryOutcome, DeliveryStore } from "./delivery-store.ts"
import { DeliveryFailed, Notifier } from "./notifier.ts"
import { slackRefusal } from "./slack-channels.ts"
import { parseTarget } from "./target.ts"

const batchSize = 16
const deadline = Duration.seconds(15)
const leaseMillis = 2 * Duration.toMillis(deadline)
const longestPauseMillis = Duration.toMillis("1 hour")
const longestRestMillis = Duration.toMillis("1 minute")
const patienceMillis = Duration.toMillis("3 days")
const retentionMillis = Duration.toMillis("7 days")

/** The pause doubles from two seconds to an hour. */
export const afterFailure = (
  { attempts, createdAt }: Pick<ClaimedMessage, "attempts" | "createdAt">,
  { detail: error, final }: Pick<DeliveryFailed, "detail" | "final">,
  now: number,
): DeliveryOutcome => {
  if (final || now - Date.parse(createdAt) >= patienceMillis) return { status: "failed", error }
  const pause = Math.min(1000 * 2 ** attempts, longestPauseMillis)
  return { status: "pending", error, retryAt: now + pause, targetRestsUntil: now + Math.min(pause, longestRestMillis) }
}

/** One attempt. */
export const send = Effect.fnUntraced(function* (message: ClaimedMessage) {
  const target = parseTarget(message.target)
  if (target === undefined) {
    return yield* new DeliveryFailed({ detail: "A target is a URL, slack:#channel or mailto:address", final: true })
  }
  const barred = target.kind === "slack" ? yield* slackRefusal(message.orgId, target.channel) : undefined
  if (barred !== undefined) return yield* new DeliveryFailed({ detail: barred, final: true })
  const deliveryStore = yield* DeliveryStore
  const notifier = yield* Notifier
  const secret = yield* deliveryStore.signingSecret(message.orgId)
  yield* notifier.deliver(target, message, secret).pipe(
    Effect.timeoutOrElse({
      duration: deadline,
      orElse: () => Effect.fail(new DeliveryFailed({ detail: "No answer in time", final: false })),
    }),
    Effect.catchDefect((defect) => Effect.fail(new DeliveryFailed({ detail: String(defect), final: false }))),
  )
})

const attempt = Effect.fnUntraced(function* (message: ClaimedMessage) {
  const deliveryStore = yield* DeliveryStore
  const outcome = yield* send(message).pipe(
    Effect.as<DeliveryOutcome>({ status: "delivered" }),
    Effect.catchTag("DeliveryFailed", (failure) =>
      Effect.map(Clock.currentTimeMillis, (now) => afterFailure(message, failure, now)),
    ),
  )
  if (outcome.status === "failed") yield* Effect.logWarning(`Gave up on notification ${message.id}: ${outcome.error}`)
  yield* deliveryStore.settle(message, outcome)
})

/** Tries every message that is due, once. */
export const deliverDue = Effect.gen(function* () {
  const deliveryStore = yield* DeliveryStore
  for (;;) {
    const due = yield* deliveryStore.claim(batchSize, (yield* Clock.currentTimeMillis) + leaseMillis)
    yield* Effect.forEach(due, attempt, { concurrency: batchSize, discard: true })
    if (due.length < batchSize) return
  }
})

const purge = Effect.flatMap(Clock.currentTimeMillis, (now) =>
  DeliveryStore.use((store) => store.purge(now - retentionMillis)),
)

const every = <E, R>(pause: Duration.Input, work: Effect.Effect<void, E, R>): Effect.Effect<never, never, R> =>
  work.pipe(
    Effect.catchCause((cause) => Effect.logWarning("Could not work through the outbox", cause)),
    Effect.andThen(Effect.sleep(pause)),
    Effect.forever,
  )

/** Any number of replicas can run this side by side. */
export const keepDelivering = Effect.all([every("1 second", deliverDue), every("1 hour", purge)], { concurrency: 2 })

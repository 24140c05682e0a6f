import { Unavailable } from "@glacis/domain/kernel/errors"
import { Cause, Effect } from "effect"
import { SqlError } from "effect/sql"

/** These say that a statement of ours is wrong, which no retry mends. */
const faults = new Set(["SqlSyntaxError", "UniqueViolation", "ConstraintError"])

const unavailable = (cause: unknown): Effect.Effect<never, Unavailable> =>
  Effect.fail(new Unavailable({ detail: "The database is unavailable", cause }))

const isOutage = (error: unknown): boolean => SqlError.isSqlError(error) && !faults.has(error.reason._tag)

const isOtherError = <E>(error: E): error is Exclude<E, SqlError.SqlError> => !SqlError.isSqlError(error)

/** Every store method ends with this, so that no SQL error reaches the domain. */
export const orUnavailable = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
): Effect.Effect<A, Exclude<E, SqlError.SqlError> | Unavailable, R> =>
  effect.pipe(
    Effect.catch((error): Effect.Effect<never, Exclude<E, SqlError.SqlError> | Unavailable> => {
      if (isOtherError(error)) return Effect.fail(error)
      return isOutage(error) ? unavailable(error) : Effect.die(error)
    }),
    // On a lost connection the rollback fails too, and the driver turns that into a defect, along with the original
    // error. Such a defect is an outage, not a bug.
    Effect.catchCause((cause) => {
      const outage = cause.reasons.filter(Cause.isDieReason).find(({ defect }) => isOutage(defect))
      return outage === undefined ? Effect.failCause(cause) : unavailable(outage.defect)
    }),
  )

const patienceSeconds = 20

/**
 * A time limit for the statements that every call waits on. A server that has vanished neither closes the connection
 * nor sends an error.
 */
export const promptly = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E | Unavailable, R> =>
  Effect.timeoutOrElse(effect, {
    duration: patienceSeconds * 1000,
    orElse: () => unavailable(new Cause.TimeoutError(`no answer in ${patienceSeconds} seconds`)),
  })

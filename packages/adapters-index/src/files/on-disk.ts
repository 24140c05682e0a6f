import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"

/** Runs work on files. Its failure has `detail`, and what was thrown as its cause. */
export const onDisk = <Value>(detail: string, work: () => Value): Effect.Effect<Value, Unavailable> =>
  Effect.try({ try: work, catch: (cause) => new Unavailable({ detail, cause }) })

import { Context, Effect, Schema } from "effect"
import { useCase } from "../kernel/access/use-case.ts"
import type { Unavailable } from "../kernel/errors.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"

/** Fails unless the database answers and has room to write: no verdict is given without its audit row. */
export class StorageCheck extends Context.Service<StorageCheck, { readonly run: Effect.Effect<void, Unavailable> }>()(
  "glacis/sync/StorageCheck",
) {}

export const getReadiness = useCase({
  name: "getReadiness",
  summary: "Answer once the database does, and can be written to",
  policy: { accepts: "anyone" },
  input: Schema.Struct({}),
  output: OpenStruct({ status: Schema.Literal("ready") }),
  run: () => StorageCheck.use(({ run }) => Effect.as(run, { status: "ready" as const })),
})

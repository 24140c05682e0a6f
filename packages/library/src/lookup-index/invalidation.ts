import { breakSeal } from "@glacis/adapters-index/files/seal"
import { Invalidation } from "@glacis/adapters-sql/database/revisions"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Layer } from "effect"
import type { Settings } from "../settings/settings.ts"
import { layoutOf } from "./layout.ts"

/** Has every write to an embedded database that can change a verdict break the index's seal. */
export const invalidationLayer = ({ databaseUrl, dataDir }: Settings): Layer.Layer<never> =>
  databaseUrl !== undefined
    ? Layer.empty
    : Layer.succeed(
        Invalidation,
        Effect.try({
          try: () => breakSeal(layoutOf(dataDir).seal),
          catch: (cause) => new Unavailable({ detail: "Cannot invalidate the lookup index", cause }),
        }),
      )

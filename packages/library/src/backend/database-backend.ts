import { Effect, Exit, Layer } from "effect"
import { hasIndex, refreshIndex } from "../lookup-index/refresh-index.ts"
import type { Settings } from "../settings/settings.ts"
import { appLayer } from "../wiring/app.ts"
import { type Operator, operatorBackend } from "./operator-backend.ts"

/** When the command ends, it brings the index up to date. Only a command that `wantsIndex` waits for a first one. */
export const databaseBackend = Effect.fnUntraced(function* (
  settings: Settings,
  operator: Operator,
  wantsIndex: boolean,
) {
  const app = yield* Layer.build(appLayer(settings))
  yield* Effect.addFinalizer((exit) =>
    !Exit.hasInterrupts(exit) && (wantsIndex || hasIndex(settings))
      ? Effect.provideContext(refreshIndex(settings), app)
      : Effect.void,
  )
  return yield* Effect.provideContext(operatorBackend(operator), app)
})

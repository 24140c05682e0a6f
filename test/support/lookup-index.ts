import { readdirSync } from "node:fs"
import { join } from "node:path"
import { evaluateProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { stoppedAt } from "@glacis/domain/kernel/stopped-clock"
import { indexBackend } from "@glacis/library/backend/index-backend"
import { operatorBackend } from "@glacis/library/backend/operator-backend"
import { refreshIndex } from "@glacis/library/lookup-index/refresh-index"
import { readSettings } from "@glacis/library/settings/settings"
import { Clock, Effect, Option } from "effect"

/** Asks an app's database, or only the index beside it, as the operator. The index may answer `"declined"`. */
export const indexOf = async (app) => {
  const settings = await app.run(readSettings(app.environment, { dataDir: Option.none(), preset: Option.none() }))
  const ask = (open, input, at) =>
    Clock.clockWith((clock) =>
      Effect.flatMap(open, ({ call }) => call(evaluateProject, { look: true, ...input })).pipe(
        Effect.catch((error) => Effect.succeed(error.detail ?? error)),
        Effect.provideService(Clock.Clock, stoppedAt(clock, at)),
        Effect.scoped,
      ),
    )
  return {
    refresh: () => app.run(refreshIndex(settings)),
    files: (folder) => readdirSync(join(settings.dataDir, folder)),
    fromDatabase: (input, { at = Date.now(), org } = {}) => app.run(ask(operatorBackend({ org }), input, at)),
    fromIndex: (input, { at = Date.now(), org } = {}) =>
      Effect.runPromise(ask(indexBackend(settings, { org }, input.packages, Effect.fail("declined")), input, at)),
  }
}

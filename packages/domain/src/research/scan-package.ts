import { Clock, Context, Effect } from "effect"
import { concludeScan } from "../intel/malware/scan-result.ts"
import type { Inspection } from "../intel/malware/signals.ts"
import { type ReleaseKey, VerdictStore } from "../intel/malware/verdict-store.ts"
import { toInstant } from "../kernel/text.ts"
import { Registries } from "../packages/registry/registry.ts"
import { RegistryFacts } from "../packages/registry/registry-facts.ts"
import type { JobFailed } from "./job.ts"
import type { QueuedJob } from "./job-store.ts"
import { gatherOpinions } from "./opinions.ts"

export interface Archive {
  readonly format: "npm" | "sdist" | "wheel"
  readonly packing: "tar.gz" | "zip"
  readonly bytes: Uint8Array
}

export class ReleaseArchives extends Context.Service<
  ReleaseArchives,
  {
    /** The files of a release, each checked against the registry's hash. They stay in memory. */
    fetch(release: ReleaseKey): Effect.Effect<ReadonlyArray<Archive>, JobFailed>
  }
>()("glacis/research/ReleaseArchives") {}

export class Inspector extends Context.Service<
  Inspector,
  {
    /** Reads the code without running it. Fails past its limits, since half a scan must not say CLEAN. */
    inspect(archives: ReadonlyArray<Archive>): Effect.Effect<Inspection, JobFailed>
  }
>()("glacis/research/Inspector") {}

export const scanPackage = Effect.fn("scanPackage")(function* ({ jobId, orgId }: QueuedJob, release: ReleaseKey) {
  const verdicts = yield* VerdictStore
  const inspector = yield* Inspector
  const releaseArchives = yield* ReleaseArchives
  const registryFacts = yield* RegistryFacts
  const registries = yield* Registries
  const inspection = yield* inspector.inspect(yield* releaseArchives.fetch(release))
  const [registry = { standing: "unavailable" }] = yield* registryFacts.lookUp([release])
  const conclusion = concludeScan(inspection, registry, yield* verdicts.knownIndicators)
  yield* verdicts.saveScan({
    ...release,
    ...conclusion,
    scanId: jobId,
    orgId: registries.isPrivate(release) ? orgId : null,
    scannedAt: toInstant(yield* Clock.currentTimeMillis),
  })
  return yield* gatherOpinions(orgId, release, conclusion.result, inspection).pipe(
    Effect.as(conclusion.result),
    Effect.catch(({ detail }) =>
      Effect.as(Effect.logWarning(`Scan ${jobId} has no model opinions: ${detail}`), {
        ...conclusion.result,
        opinions_error: detail,
      }),
    ),
  )
})

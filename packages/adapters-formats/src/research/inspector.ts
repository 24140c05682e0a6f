import type { Inspection } from "@glacis/domain/intel/malware/signals"
import { WorkerPools } from "@glacis/domain/kernel/worker-pools"
import { JobFailed } from "@glacis/domain/research/job"
import { type Archive, Inspector } from "@glacis/domain/research/scan-package"
import { Effect, Layer } from "effect"

export const inspectorLayer: Layer.Layer<Inspector, never, WorkerPools> = Layer.effect(
  Inspector,
  Effect.gen(function* () {
    const workerPools = yield* WorkerPools
    const inspect = yield* workerPools.open<ReadonlyArray<Archive>, Inspection>({
      script: "inspect-worker",
      // The research queue limits how many jobs run at once.
      threads: Number.POSITIVE_INFINITY,
      reuseThreads: false,
      timeLimitSeconds: 120,
      memory: { heap: 1024, stack: 32 },
    })
    return Inspector.of({
      inspect: (archives) =>
        Effect.mapError(
          inspect(archives),
          ({ detail }) => new JobFailed({ detail: `The release could not be inspected: ${detail}` }),
        ),
    })
  }),
)

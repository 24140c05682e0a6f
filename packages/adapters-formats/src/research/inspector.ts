import type { Inspection } from "@glacis/domain/intel/malware/signals"
import { JobFailed } from "@glacis/domain/research/job"
import { Inspector } from "@glacis/domain/research/scan-package"
import { Effect, Layer } from "effect"
import { inThread } from "../in-thread.ts"

const mostSeconds = 120

export const inspectorLayer = (workerFile: URL): Layer.Layer<Inspector> =>
  Layer.succeed(Inspector, {
    inspect: (archives) =>
      Effect.mapError(
        inThread<Inspection>(workerFile, archives, mostSeconds),
        (cause) => new JobFailed({ detail: `The release could not be inspected: ${cause}` }),
      ),
  })

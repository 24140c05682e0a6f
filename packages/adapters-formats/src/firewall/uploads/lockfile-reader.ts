import { createHash } from "node:crypto"
import { LockfileReader, type Upload } from "@glacis/domain/firewall/uploads/ports"
import { type InvalidInput, invalidField, TooLarge } from "@glacis/domain/kernel/errors"
import { WorkerPools } from "@glacis/domain/kernel/worker-pools"
import { Effect, Layer } from "effect"
import type { readUploads } from "./read-uploads.ts"

type Reading = Effect.Success<ReturnType<typeof readUploads>>

/** Even a file crafted to be slow is parsed faster than a thread starts, if it is no longer than this. */
const smallLength = 32 * 1024

// Loaded on first use: the parsers are large, and most commands read no lockfile.
const parsers = Effect.promise(() => import("./read-uploads.ts"))

export interface UploadJob<Maven> {
  readonly uploads: ReadonlyArray<Upload>
  /** How the thread reaches the operator's Maven upstream, if there is one. */
  readonly maven: Maven | undefined
}

export const lockfileReaderLayer = <Maven>(maven: Maven | undefined): Layer.Layer<LockfileReader, never, WorkerPools> =>
  Layer.effect(
    LockfileReader,
    Effect.gen(function* () {
      const workerPools = yield* WorkerPools
      const readInThread = yield* workerPools.open<UploadJob<Maven>, Reading>({
        script: "upload-worker",
        threads: 2,
        reuseThreads: false,
        timeLimitSeconds: 30,
        memory: { heap: 1024, stack: 32 },
      })
      const readAside = (uploads: ReadonlyArray<Upload>): Effect.Effect<Reading, InvalidInput> =>
        Effect.mapError(readInThread({ uploads, maven }), ({ detail }) =>
          invalidField("lockfiles", `The upload could not be read: ${detail}`),
        )
      return {
        read: Effect.fnUntraced(function* (uploads: ReadonlyArray<Upload>) {
          // A small POM may lead to a large tree.
          const mayGrow = maven !== undefined && uploads.some(({ path }) => /pom\.xml$/i.test(path))
          const isSmall = !mayGrow && uploads.reduce((sum, { content }) => sum + content.length, 0) < smallLength
          const { readUploads, screenUpload } = yield* parsers
          // Only the largest file is checked against the limits here: that can save a thread, and checking all would hold
          // up other calls.
          const [largest] = uploads.toSorted((a, b) => b.content.length - a.content.length)
          const refusal = isSmall || largest === undefined ? undefined : screenUpload(largest)
          const reading = refusal ?? (yield* isSmall ? readUploads(uploads) : readAside(uploads))
          if (!("detail" in reading)) return reading
          const { detail, hasTooManyEntries } = reading
          return yield* hasTooManyEntries ? new TooLarge({ detail }) : invalidField("lockfiles", detail)
        }),
        sha256: ({ content, encoding }) => createHash("sha256").update(content, encoding).digest("hex"),
      }
    }),
  )

import { mkdir, rename, rm, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { bytesOfSnapshot } from "@glacis/domain/surfaces/export/download"
import type { Manifest } from "@glacis/domain/surfaces/export/manifest"
import { type Snapshot, SnapshotStore } from "@glacis/domain/surfaces/export/snapshot-store"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Stream } from "effect"

/** Writes all the files before it replaces any, so that a failure leaves an earlier export whole. */
export const writeFolder = Effect.fnUntraced(function* (
  folder: string,
  manifest: Manifest,
  snapshots: ReadonlyArray<Snapshot>,
) {
  const store = yield* SnapshotStore
  const contents = new Map<string, AsyncIterable<Uint8Array> | string>([
    ...snapshots.map((snapshot) => {
      const bytes = bytesOfSnapshot(store, snapshot, { start: 0, end: snapshot.bytes })
      return [`${snapshot.dataset}.ndjson.gz`, Stream.toAsyncIterable(bytes)] as const
    }),
    ["manifest.json", `${JSON.stringify(manifest, null, 2)}\n`],
  ])
  const draftOf = (name: string): string => join(folder, `${name}.partial`)
  yield* Effect.tryPromise({
    try: async () => {
      await mkdir(folder, { recursive: true })
      try {
        for (const [name, content] of contents) await writeFile(draftOf(name), content, { flush: true })
        for (const name of contents.keys()) await rename(draftOf(name), join(folder, name))
      } finally {
        for (const name of contents.keys()) await rm(draftOf(name), { force: true })
      }
    },
    catch: (error) =>
      new CommandFailed({
        detail: `Cannot write to ${folder}: ${error instanceof Unavailable ? error.detail : error}`,
      }),
  })
})

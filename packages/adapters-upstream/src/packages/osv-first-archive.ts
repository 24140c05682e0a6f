import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import type { SyncError } from "@glacis/domain/sync/source"
import { Context, Effect, type Stream } from "effect"

/** A downloaded copy of an ecosystem's `all.zip`. */
export interface Archive {
  /** Without credentials. */
  readonly url: string
  readonly file: string
  readonly etag: string | undefined
}

/** The archive of a source that was indexed and not yet imported, which spares downloading it again. */
export const KeptArchives = Context.Reference<(source: string) => Archive | undefined>("glacis/upstream/KeptArchives", {
  defaultValue: () => () => undefined,
})

/**
 * Set while a verdict waits for a sync. It is offered each source's first archive, with a stream of its records. When it
 * gives true it has indexed them, and the import is left to a later sync.
 */
export const IndexInstead = Context.Reference<
  (
    source: string,
    archive: Archive,
    advisories: Stream.Stream<Advisory, SyncError>,
  ) => Effect.Effect<boolean, SyncError>
>("glacis/upstream/IndexInstead", { defaultValue: () => () => Effect.succeed(false) })

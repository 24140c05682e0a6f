import type { CveDetail } from "@glacis/domain/intel/cve/cve-detail"
import { CveDetailCache } from "@glacis/domain/intel/cve/detail-cache"
import type { Flags } from "@glacis/domain/kernel/access/flags"
import { Effect, Layer } from "effect"
import { Revisions } from "../../database/revisions.ts"

export const cveDetailCacheLayer = Layer.effect(
  CveDetailCache,
  Effect.gen(function* () {
    const revisions = yield* Revisions
    // Every write empties this cache, so a block added to the detail later needs no invalidation of its own.
    const details = revisions.cache<{ readonly flags: Flags; readonly detail: CveDetail }>("any", 2000)
    return (id, flags, assemble) =>
      details
        .get(
          id,
          Effect.map(assemble, (detail) => ({ flags, detail })),
        )
        .pipe(Effect.flatMap((kept) => (kept.flags === flags ? Effect.succeed(kept.detail) : assemble)))
  }),
)

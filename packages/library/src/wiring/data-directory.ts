import { onDisk } from "@glacis/adapters-index/files/on-disk"
import { breakSeal } from "@glacis/adapters-index/files/seal"
import { Invalidation } from "@glacis/adapters-sql/database/revisions"
import { KeptArchives } from "@glacis/adapters-upstream/packages/osv-first-archive"
import { Layer } from "effect"
import { keptArchive } from "../lookup-index/first-archives.ts"
import { layoutOf } from "../lookup-index/layout.ts"
import type { Settings } from "../settings/settings.ts"

/** Ties an embedded database to the files beside it: its writes break the index's seal, and its syncs use kept archives. */
export const dataDirectoryLayer = ({ databaseUrl, dataDir }: Settings): Layer.Layer<never> => {
  if (databaseUrl !== undefined) return Layer.empty
  const invalidation = onDisk("Cannot invalidate the lookup index", () => breakSeal(layoutOf(dataDir).seal))
  return Layer.merge(
    Layer.succeed(Invalidation, invalidation),
    Layer.succeed(KeptArchives, (source) => keptArchive(dataDir, source)),
  )
}

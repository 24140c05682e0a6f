import { join } from "node:path"
import { isSealedBy } from "@glacis/adapters-index/files/seal"
import type { IndexedOrganization } from "@glacis/domain/policy/lookup-index/index-source"
import { version } from "../version.ts"

export const layoutOf = (dataDir: string) => ({
  index: join(dataDir, "index"),
  journal: join(dataDir, "journal"),
  archives: join(dataDir, "first-archives"),
  // Among the database's own files, so that it goes when they are deleted or replaced.
  seal: join(dataDir, "db", "index-seal"),
})

/** What a data directory's index was made from. */
export interface IndexStamp {
  readonly release: string
  /** Their names. A migration may change records that the change log does not name. */
  readonly migrations: string
  readonly seal: string
  /** In the change log. */
  readonly cursor: string
  readonly organizations: ReadonlyArray<IndexedOrganization>
}

export const isCurrent = (dataDir: string, stamp: IndexStamp | undefined): boolean =>
  stamp?.release === version && isSealedBy(layoutOf(dataDir).seal, stamp.seal)

import { join } from "node:path"
import { isSealedBy } from "@glacis/adapters-index/files/seal"
import { migrations } from "@glacis/adapters-sql/migrations/index"
import type { IndexedOrganization } from "@glacis/domain/policy/lookup-index/index-source"
import { version } from "../version.ts"

export const layoutOf = (dataDir: string) => ({
  index: join(dataDir, "index"),
  journal: join(dataDir, "journal"),
  archives: join(dataDir, "first-archives"),
  // Among the database's own files, so that it goes when they are deleted or replaced.
  seal: join(dataDir, "db", "index-seal"),
})

/** Another release may shape records otherwise, and a migration may change some that the change log does not name. */
export const edition = `${version} ${migrations.length}`

/** What a data directory's index was made from. */
export interface IndexStamp {
  readonly edition: string
  readonly seal: string
  /** In the change log. */
  readonly cursor: string
  readonly organizations: ReadonlyArray<IndexedOrganization>
}

export const isCurrent = (dataDir: string, stamp: IndexStamp | undefined): boolean =>
  stamp?.edition === edition && isSealedBy(layoutOf(dataDir).seal, stamp.seal)

import { createHash } from "node:crypto"
import { existsSync } from "node:fs"
import { rm } from "node:fs/promises"
import { join } from "node:path"
import { discardIndex, manifestPath, readManifest } from "@glacis/adapters-index/files/manifest"
import { openIndex } from "@glacis/adapters-index/files/open-index"
import { writeIndex } from "@glacis/adapters-index/files/write-index"
import { reading } from "@glacis/adapters-index/policy/lookups"
import type { CopyStamp, FormerCopy, KeptCopy } from "@glacis/domain/firewall/endpoint/copy/renew-copy"
import type { IndexHead } from "@glacis/domain/policy/lookup-index/records"
import { Effect } from "effect"

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex")

export interface DeviceFolders {
  readonly index: string
  readonly journal: string
}

/** They belong to one key, so a device that is enrolled anew starts afresh. */
export const deviceFolders = (dataDir: string, agentKey: string): DeviceFolders => {
  const folder = join(dataDir, "endpoint", sha256(agentKey).slice(0, 16))
  return { index: join(folder, "index"), journal: join(folder, "journal") }
}

export const hasCopy = ({ index }: DeviceFolders): boolean => existsSync(manifestPath(index))

export const stampOf = ({ index }: DeviceFolders): CopyStamp | undefined => readManifest<CopyStamp>(index)?.stamp

/** Undefined also when a file of the copy is missing or cut short. */
export const wholeStampOf = ({ index }: DeviceFolders): CopyStamp | undefined => {
  const opened = openIndex<CopyStamp>(index)
  opened?.close()
  return opened?.stamp
}

/** The journal stays: it is the only record of the verdicts that were not delivered. */
export const removeCopy = ({ index }: DeviceFolders): Effect.Effect<void> =>
  Effect.ignore(Effect.tryPromise(() => rm(index, { recursive: true, force: true })))

/** The next renewal then downloads it again. */
export const discardDamaged = ({ index }: DeviceFolders): Effect.Effect<void> =>
  Effect.ignore(Effect.try(() => discardIndex(index)))

/** A device has no sources or flags of its own. What it knows of the server's is in the stamp. */
const headOf = ({ data }: CopyStamp): IndexHead => ({
  sources: [],
  sample: data.sample,
  isEmpty: data.empty,
  flags: [],
})

export const keptCopy = (folders: DeviceFolders): KeptCopy => {
  const withKnownSignals: FormerCopy["withKnownSignals"] = (records) =>
    reading(() => {
      if (records.length === 0) return records
      const index = openIndex(folders.index)
      if (index === undefined) throw new Error("it is gone")
      try {
        return records.filter(([id]) => index.get("signals", id) !== undefined)
      } finally {
        index.close()
      }
    }).pipe(Effect.tapError(() => discardDamaged(folders)))
  return {
    update: (plan) =>
      writeIndex(folders.index, (former: { readonly stamp: CopyStamp } | undefined) =>
        Effect.map(
          plan(former && { stamp: former.stamp, withKnownSignals }),
          (update) => update && { ...update, head: headOf(update.stamp) },
        ),
      ),
  }
}

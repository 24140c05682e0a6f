import { rmSync } from "node:fs"
import { join } from "node:path"
import type { IndexHead, IndexPart } from "@glacis/domain/policy/lookup-index/records"
import { readChecked } from "./checked-file.ts"

/** Raise it with any change to the files, or to the shape of a record. */
export const indexFormat = 2

export interface SegmentFile {
  readonly name: string
  readonly bytes: number
}

/** Names the segments that make up the index. Replacing this one file moves readers from one state to the next. */
export interface Manifest<Stamp> {
  readonly format: number
  readonly head: IndexHead
  /** Its writer's own note of what the index was made from. */
  readonly stamp: Stamp
  /** Each part's segments, newest first. */
  readonly parts: Readonly<Partial<Record<IndexPart, ReadonlyArray<SegmentFile>>>>
}

export const manifestPath = (folder: string): string => join(folder, "manifest")

/** Undefined when it is missing, damaged or of another format. */
export const readManifest = <Stamp>(folder: string): Manifest<Stamp> | undefined => {
  try {
    const manifest = readChecked<Manifest<Stamp>>(manifestPath(folder))
    return manifest.format === indexFormat ? manifest : undefined
  } catch {
    return undefined
  }
}

/** Makes the next writer start from nothing. */
export const discardIndex = (folder: string): void => rmSync(manifestPath(folder), { force: true })

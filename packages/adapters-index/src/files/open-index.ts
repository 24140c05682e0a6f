import { join } from "node:path"
import type { IndexPart, IndexValues } from "@glacis/domain/policy/lookup-index/records"
import { type Manifest, readManifest } from "./manifest.ts"
import { newestIn, openSegment, type Segment } from "./read-segment.ts"
import { readers } from "./values.ts"

/** The index as it was when it was opened, whatever is written later. */
export interface LookupIndex<Stamp = unknown> extends Pick<Manifest<Stamp>, "head" | "stamp"> {
  /** Throws `IndexDamaged`. */
  readonly get: <Part extends IndexPart>(part: Part, key: string) => IndexValues[Part] | undefined
  readonly close: () => void
}

/** Undefined when any of its files is missing, cut short or of another format. */
export const openIndex = <Stamp>(folder: string): LookupIndex<Stamp> | undefined => {
  const manifest = readManifest<Stamp>(folder)
  if (manifest === undefined) return undefined
  const parts = new Map<string, Array<Segment>>()
  const close = (): void => {
    for (const segments of parts.values()) for (const segment of segments) segment.close()
  }
  try {
    for (const [part, files] of Object.entries(manifest.parts)) {
      const segments: Array<Segment> = []
      parts.set(part, segments)
      for (const { name } of files) segments.push(openSegment(join(folder, name)))
    }
  } catch {
    close()
    return undefined
  }
  return {
    head: manifest.head,
    stamp: manifest.stamp,
    get: (part, key) => {
      const text = newestIn(parts.get(part) ?? [], key)
      return text === undefined ? undefined : readers[part](text)
    },
    close,
  }
}

import { closeSync, fstatSync, openSync, readSync } from "node:fs"
import { crc32 } from "node:zlib"
import type { IndexRecord } from "@glacis/domain/policy/lookup-index/records"
import { footerBytes, hashOf, IndexDamaged, recordHeadBytes, segmentMark, slotBytes } from "./segment-layout.ts"

/** Its functions throw `IndexDamaged`. It stays readable when its file is deleted. */
export interface Segment {
  /** Null for a record that was removed, and undefined when the segment says nothing of the key. */
  readonly get: (key: string) => string | null | undefined
  readonly records: () => Iterable<IndexRecord>
  readonly close: () => void
}

const segmentAt = (descriptor: number, path: string): Segment => {
  const read = (position: number, length: number): Buffer => {
    if (position < 0) throw new IndexDamaged(path)
    const bytes = Buffer.allocUnsafe(length)
    if (readSync(descriptor, bytes, 0, length, position) !== length) throw new IndexDamaged(path)
    return bytes
  }
  const footerAt = fstatSync(descriptor).size - footerBytes
  const footer = read(footerAt, footerBytes)
  const count = footer.readUInt32LE(0)
  if (footer.readUInt32LE(8) !== segmentMark) throw new IndexDamaged(path)
  const table = read(footerAt - count * slotBytes, count * slotBytes)
  if (crc32(table) !== footer.readUInt32LE(4)) throw new IndexDamaged(path)
  const slots = new DataView(table.buffer, table.byteOffset, table.length)
  const hashAt = (slot: number): number => slots.getUint32(slot * slotBytes, true)

  const recordAt = (slot: number): readonly [key: Buffer, json: string | null] => {
    const record = read(slots.getUint32(slot * slotBytes + 4, true), slots.getUint32(slot * slotBytes + 8, true))
    const keyEnd = recordHeadBytes + record.readUInt32LE(4)
    const key = record.subarray(recordHeadBytes, keyEnd)
    if (crc32(record.subarray(4)) !== record.readUInt32LE(0) || hashOf(key) !== hashAt(slot))
      throw new IndexDamaged(path)
    return [key, keyEnd === record.length ? null : record.toString("utf8", keyEnd)]
  }

  const firstSlotFrom = (hash: number): number => {
    let low = 0
    for (let high = count; low < high; ) {
      const middle = (low + high) >>> 1
      if (hashAt(middle) < hash) low = middle + 1
      else high = middle
    }
    return low
  }

  return {
    get: (text) => {
      const wanted = Buffer.from(text)
      const hash = hashOf(wanted)
      for (let slot = firstSlotFrom(hash); slot < count && hashAt(slot) === hash; slot++) {
        const [key, json] = recordAt(slot)
        if (key.equals(wanted)) return json
      }
      return undefined
    },
    *records() {
      for (let slot = 0; slot < count; slot++) {
        const [key, json] = recordAt(slot)
        // Of two records with one key, the table has the later one first.
        const isShadowed = slot > 0 && hashAt(slot - 1) === hashAt(slot) && this.get(key.toString()) !== json
        if (!isShadowed) yield [key.toString(), json]
      }
    },
    close: () => closeSync(descriptor),
  }
}

export const openSegment = (path: string): Segment => {
  const descriptor = openSync(path, "r")
  try {
    return segmentAt(descriptor, path)
  } catch (error) {
    closeSync(descriptor)
    throw error
  }
}

/** The text under a key in the newest of the segments that says anything of it. They are given newest first. */
export const newestIn = (segments: ReadonlyArray<Segment>, key: string): string | undefined => {
  for (const segment of segments) {
    const json = segment.get(key)
    if (json !== undefined) return json ?? undefined
  }
  return undefined
}

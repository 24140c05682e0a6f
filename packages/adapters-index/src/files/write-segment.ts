import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs"
import { crc32 } from "node:zlib"
import type { IndexRecord } from "@glacis/domain/policy/lookup-index/records"
import { footerBytes, hashOf, recordHeadBytes, segmentMark, slotBytes } from "./segment-layout.ts"

export interface SegmentWriter {
  /** Of two records with one key, the later one counts. */
  readonly add: (records: Iterable<IndexRecord>) => void
  /** Puts the file on disk, and gives the bytes of its records. */
  readonly finish: () => number
  readonly close: () => void
}

const bytesPerWrite = 2 ** 20

const encode = (key: Buffer, json: string): Buffer => {
  const record = Buffer.allocUnsafe(recordHeadBytes + key.length + Buffer.byteLength(json))
  record.writeUInt32LE(key.length, 4)
  key.copy(record, recordHeadBytes)
  record.write(json, recordHeadBytes + key.length)
  record.writeUInt32LE(crc32(record.subarray(4)), 0)
  return record
}

export const createSegment = (path: string): SegmentWriter => {
  const descriptor = openSync(path, "wx", 0o600)
  const slots: Array<{ readonly hash: number; readonly offset: number; readonly length: number }> = []
  let unwritten: Array<Buffer> = []
  let [written, size] = [0, 0]

  const flush = (): void => {
    writeFileSync(descriptor, Buffer.concat(unwritten))
    unwritten = []
    written = size
  }

  return {
    add: (records) => {
      for (const [text, json] of records) {
        const key = Buffer.from(text)
        const record = encode(key, json ?? "")
        slots.push({ hash: hashOf(key), offset: size, length: record.length })
        unwritten.push(record)
        size += record.length
        if (size - written >= bytesPerWrite) flush()
      }
    },
    finish: () => {
      slots.sort((a, b) => a.hash - b.hash || b.offset - a.offset)
      const end = Buffer.allocUnsafe(slots.length * slotBytes + footerBytes)
      let at = 0
      for (const { hash, offset, length } of slots)
        at = end.writeUInt32LE(length, end.writeUInt32LE(offset, end.writeUInt32LE(hash, at)))
      const checksum = crc32(end.subarray(0, at))
      end.writeUInt32LE(segmentMark, end.writeUInt32LE(checksum, end.writeUInt32LE(slots.length, at)))
      unwritten.push(end)
      flush()
      fsyncSync(descriptor)
      return size
    },
    close: () => closeSync(descriptor),
  }
}

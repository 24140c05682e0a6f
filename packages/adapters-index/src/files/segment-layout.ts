import { crc32 } from "node:zlib"

/**
 * A segment is a file of keyed records that never changes once written: the records, a table of them in the order of
 * their keys' hashes, and a footer. Every byte is under a checksum, since a record that went unfound would be a clean
 * verdict. Numbers are unsigned, of 32 bits and little-endian.
 *
 *   record  checksum of the rest, length of the key, key, text (none for a record that was removed)
 *   slot    hash of the key, offset of the record, its length
 *   footer  number of slots, checksum of the table, mark
 */
export const recordHeadBytes = 8
export const slotBytes = 12
export const footerBytes = 12
export const segmentMark = 0x31786c67

export const hashOf = (key: Buffer): number => crc32(key)

export class IndexDamaged extends Error {
  constructor(path: string) {
    super(`${path} is damaged`)
  }
}

import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { crc32 } from "node:zlib"
import { IndexDamaged } from "./segment-layout.ts"

/** Sorts by time, and is unique among the processes that share a folder. It need not be hard to guess. */
export const freshName = (): string =>
  `${Date.now().toString(36)}-${process.pid.toString(36)}-${Math.random().toString(36).slice(2)}`

export const draftSuffix = ".draft"

export const syncFolder = (folder: string): void => {
  const descriptor = openSync(folder, "r")
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Gives a finished draft its name, in a way that outlives a power cut. */
export const publish = (draft: string, path: string): void => {
  renameSync(draft, path)
  syncFolder(dirname(path))
}

/** A line with a checksum, and then JSON. The file appears whole or not at all. */
export const writeChecked = (path: string, value: unknown): void => {
  const json = JSON.stringify(value)
  const draft = `${path}.${freshName()}${draftSuffix}`
  writeFileSync(draft, `${crc32(json)}\n${json}`, { mode: 0o600, flush: true })
  publish(draft, path)
}

/** The checksum shows that this is what `writeChecked` was given, so its shape is not checked again. */
export const readChecked = <Value>(path: string): Value => {
  const bytes = readFileSync(path)
  const lineEnd = bytes.indexOf("\n")
  const json = bytes.subarray(lineEnd + 1)
  if (json.length === 0 || bytes.toString("latin1", 0, lineEnd) !== String(crc32(json))) throw new IndexDamaged(path)
  return JSON.parse(json.toString())
}

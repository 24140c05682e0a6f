import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { freshName, syncFolder } from "./checked-file.ts"

/**
 * A seal shows that nothing was written since an index's records were read. Its writer sets a new one before it reads the
 * first record, and notes it in the manifest. Every write to the database removes it, in its transaction. The engine runs
 * one transaction at a time, so a write either is among the records or has taken the seal away.
 */
export const setSeal = (path: string): string => {
  const seal = freshName()
  writeFileSync(path, seal, { mode: 0o600 })
  return seal
}

export const breakSeal = (path: string): void => {
  rmSync(path, { force: true })
  syncFolder(dirname(path))
}

export const isSealedBy = (path: string, seal: string): boolean => {
  try {
    return readFileSync(path, "latin1") === seal
  } catch {
    return false
  }
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { Effect } from "effect"
import { InstallerFailed } from "../installer-failed.ts"

/** A private folder for what the tool is given to read. The user's own files are never changed for a run. */
export interface Scratch {
  readonly folder: string
  /** Gives the file's path. */
  readonly write: (name: string, text: string) => string
}

export const openScratch = Effect.acquireRelease(
  Effect.try({
    try: (): Scratch => {
      const folder = mkdtempSync(join(tmpdir(), "glacis-run-"))
      const write = (name: string, text: string): string => {
        const path = join(folder, name)
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, text, { mode: 0o700 })
        return path
      }
      return { folder, write }
    },
    catch: (error) => new InstallerFailed({ detail: `Cannot make a temporary folder: ${error}` }),
  }),
  ({ folder }) => Effect.sync(() => rmSync(folder, { recursive: true, force: true })),
)

import { Context, type Result } from "effect"
import type { StoredEntry } from "../entry.ts"

/** Other names for an entry's reason. */
export const remarkFields = ["note", "notes", "comment", "comments", "remark", "remarks", "description"]

export interface ImportRow {
  /** As they would stand in JSON. Blank cells are absent. */
  readonly fields: unknown
  /** In the file, counted from 1. */
  readonly line?: number
  /** Why the row cannot be read, if it cannot. */
  readonly fault?: string | undefined
}

export class AllowlistCsv extends Context.Service<
  AllowlistCsv,
  {
    /** Fails with the reason when the file as a whole is unreadable. It may stop reading soon after `limit` rows. */
    read(text: string, limit: number): Result.Result<ReadonlyArray<ImportRow>, string>
    write(entries: ReadonlyArray<StoredEntry>): string
  }
>()("glacis/firewall/AllowlistCsv") {}

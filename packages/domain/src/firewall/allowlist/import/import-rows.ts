import { Effect, Predicate, Result, Schema } from "effect"
import { tenantField } from "../../../identity/tenant.ts"
import { decodeInput } from "../../../kernel/access/input.ts"
import { Refused } from "../../../kernel/errors.ts"
import { Optional, plural } from "../../../kernel/text.ts"
import { StoredEntry } from "../entry.ts"
import { EntryInput, InstantInput } from "../entry-input.ts"
import { AllowlistCsv, type ImportRow, remarkFields } from "./allowlist-csv.ts"
import { FileFormat } from "./export-entries.ts"
import { inApiWords } from "./row-words.ts"

export const maxImportRows = 1000

/** Each row is checked by itself, so that one bad row does not cost the others. */
const Rows = Optional(Schema.Array(Schema.Unknown))

export const ImportInput = Schema.Struct({
  format: Schema.optionalKey(FileFormat),
  entries: Rows,
  items: Rows.annotateKey({ description: "Another name for entries, so that an export can be sent as it is" }),
  content: Optional(Schema.String),
  ...tenantField,
})

export const readRows = Effect.fnUntraced(function* ({ format, entries, items, content }: typeof ImportInput.Type) {
  const allowlistCsv = yield* AllowlistCsv
  const rows: Result.Result<ReadonlyArray<ImportRow>, string> = format === "csv"
    ? allowlistCsv.read(content ?? "", maxImportRows)
    : Result.fromNullishOr(
        (entries ?? items)?.map((fields) => ({ fields })),
        () => "Send entries, or format csv and content",
      )
  if (Result.isFailure(rows)) return yield* new Refused({ detail: rows.failure })
  if (rows.success.length <= maxImportRows) return rows.success
  return yield* new Refused({ detail: `An import takes at most ${plural(maxImportRows, "row")}. Split the file.` })
})

const knownFields = new Set([
  ...Object.keys({ ...EntryInput.fields, ...StoredEntry.fields }),
  ...remarkFields,
  ...["floor", "tenant_id", "origin", "matches_nothing"],
])

const RowInput = Schema.Struct({ ...EntryInput.fields, created_at: Optional(InstantInput) })

export const decodeRow = Effect.fnUntraced(function* ({ fields, fault }: ImportRow) {
  if (fault !== undefined) return yield* new Refused({ detail: fault })
  if (!Predicate.isObject(fields)) return yield* decodeInput(RowInput, fields)
  // Passing over a misspelt `verdict` or `version` would turn a block into an allow, or one version into all.
  const unknown = Object.keys(fields).find((name) => !knownFields.has(name))
  if (unknown !== undefined)
    return yield* new Refused({ detail: `The field ${JSON.stringify(unknown.slice(0, 64))} is unknown` })
  const row = inApiWords(fields)
  return yield* Result.isFailure(row) ? new Refused({ detail: row.failure }) : decodeInput(RowInput, row.success)
})

import { Array as Arrays, Clock, Effect, Predicate, Result, Schema } from "effect"
import { audited } from "../../access/admin-log.ts"
import { decodeInput } from "../../access/input.ts"
import type { Tier } from "../../access/tier.ts"
import { useCase } from "../../access/use-case.ts"
import { OpenStruct } from "../../access/visibility.ts"
import { type DomainError, Refused } from "../../errors.ts"
import { Optional, plural } from "../../text.ts"
import { settleApprovals } from "../approvals/settle.ts"
import { actingIn, tenantField } from "../tenant.ts"
import { allowlistAdmins } from "./access.ts"
import { AllowlistCsv, type ImportRow, remarkFields } from "./allowlist-csv.ts"
import { StoredEntry } from "./entry.ts"
import { EntryInput, toDraft } from "./entry-input.ts"
import { FileFormat } from "./export-entries.ts"
import { Linkage } from "./linkage.ts"
import { writeEntries } from "./write-entries.ts"

export const maxImportRows = 1000

/** Each row is checked by itself, so that one bad row does not cost the others. */
const Rows = Optional(Schema.Array(Schema.Unknown))

const ImportInput = Schema.Struct({
  format: Schema.optionalKey(FileFormat),
  entries: Rows,
  items: Rows.annotateKey({ description: "Another name for entries, so that an export can be sent as it is" }),
  content: Optional(Schema.String),
  ...tenantField,
})

const readRows = Effect.fnUntraced(function* ({ format, entries, items, content }: typeof ImportInput.Type) {
  const rows: Result.Result<ReadonlyArray<ImportRow>, string> = format === "csv"
    ? (yield* AllowlistCsv).read(content ?? "", maxImportRows)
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
  "tenant_id",
])

const draftOf = Effect.fnUntraced(function* ({ fields, fault }: ImportRow, orgTier: Tier, now: number) {
  if (fault !== undefined) return yield* new Refused({ detail: fault })
  // Passing over a misspelt `verdict` or `version` would turn a block into an allow, or one version into all.
  const unknown = Predicate.isObject(fields) ? Object.keys(fields).find((name) => !knownFields.has(name)) : undefined
  if (unknown !== undefined)
    return yield* new Refused({ detail: `The field ${JSON.stringify(unknown.slice(0, 64))} is unknown` })
  return yield* toDraft(yield* decodeInput(EntryInput, fields), orgTier, now)
})

interface Rejection {
  readonly index: number
  readonly row: ImportRow
  readonly error: DomainError
}

const textAt = ({ fields }: ImportRow, name: string): string | null =>
  Predicate.hasProperty(fields, name) && Predicate.isString(fields[name]) ? fields[name].slice(0, 512) : null

const report = (imported: number, rejections: ReadonlyArray<Rejection>) => {
  const [flagged, errors] = Arrays.separate(
    rejections
      .toSorted((a, b) => a.index - b.index)
      .map(({ index, row, error }) => {
        const place = { index, package_name: textAt(row, "package_name") }
        return error._tag === "NeedsAcknowledgement"
          ? Result.succeed({ ...place, version: textAt(row, "version"), linkage: error.linkage })
          : Result.fail({ ...place, reason: (row.line === undefined ? "" : `Line ${row.line}: `) + error.detail })
      }),
  )
  return { status: "ok" as const, imported, failed: errors.length, errors, flagged }
}

const placeFields = { index: Schema.Int, package_name: Schema.NullOr(Schema.String) }

export const importEntries = useCase({
  name: "importAllowlist",
  summary: "Append entries from JSON or CSV. Each row passes or fails alone.",
  policy: allowlistAdmins,
  input: ImportInput,
  output: OpenStruct({
    status: Schema.Literal("ok"),
    imported: Schema.Int,
    failed: Schema.Int,
    errors: Schema.Array(OpenStruct({ ...placeFields, reason: Schema.String })),
    flagged: Schema.Array(OpenStruct({ ...placeFields, version: Schema.NullOr(Schema.String), linkage: Linkage })),
  }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const admin = yield* actingIn(caller, input.org_id)
    const now = yield* Clock.currentTimeMillis
    const checked = yield* Effect.forEach(yield* readRows(input), (row, index) =>
      Effect.match(draftOf(row, admin.orgTier, now), {
        onFailure: (error) => Result.fail({ index, row, error }),
        onSuccess: (draft) => Result.succeed({ index, row, draft }),
      }),
    )
    const [valid, invalid] = Arrays.separate(checked)
    const drafts = valid.map(({ draft }) => draft)
    const written = yield* audited(caller, writeEntries(admin, drafts), (results) => ({
      action: "allowlist.import",
      orgId: admin.orgId,
      target: admin.orgId,
      detail: { imported: results.filter(Result.isSuccess).length },
    }))
    const entryIds = Arrays.getSuccesses(written).map(({ entry_id }) => entry_id)
    yield* settleApprovals(admin.orgId, admin.userId, entryIds)
    const refused = Arrays.zip(valid, written).flatMap(([{ index, row }, result]) =>
      Result.isFailure(result) ? [{ index, row, error: result.failure }] : [],
    )
    return report(valid.length - refused.length, [...invalid, ...refused])
  }),
})

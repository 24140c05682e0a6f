import { readAllowlistCsv } from "@glacis/adapters-formats/firewall/allowlist/csv"
import type { ImportRow } from "@glacis/domain/firewall/allowlist/import/allowlist-csv"
import { importEntries } from "@glacis/domain/firewall/allowlist/import/import-entries"
import { maxImportRows } from "@glacis/domain/firewall/allowlist/import/import-rows"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { Array as Arrays, Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { type Backend, openBackend } from "../../backend/open-backend.ts"
import { exitWith, notify, print, printable, printJson } from "../../terminal/output.ts"
import { readJsonList, readText } from "../policy-files.ts"
import { policyFlags } from "../policy-input.ts"

type Report = typeof importEntries.output.Type

const maxFileRows = 100_000

export const readImportFile = Effect.fnUntraced(function* (path: string) {
  const text = yield* readText(path)
  const rows: ReadonlyArray<ImportRow> =
    /\.json$/i.test(path) || /^\s*(\{\s*"|\[\s*\{)/.test(text)
      ? (yield* readJsonList(path, text)).map((fields) => ({ fields }))
      : yield* Effect.mapError(
          Effect.fromResult(readAllowlistCsv(text, maxFileRows)),
          (detail) => new CommandFailed({ detail }),
        )
  if (rows.length <= maxFileRows) return rows
  return yield* new CommandFailed({ detail: `${path} has more than the limit of ${plural(maxFileRows, "row")}` })
})

/** An export can be longer than one call takes. The report's indexes and lines are those of the whole file. */
export const importRows = Effect.fnUntraced(function* (backend: Pick<Backend, "call">, rows: ReadonlyArray<ImportRow>) {
  const errors: Array<Report["errors"][number]> = []
  const flagged: Array<Report["flagged"][number]> = []
  const malware: Array<NonNullable<Report["malware_allowed"]>[number]> = []
  let [imported, skipped] = [0, 0]
  for (const [number, batch] of Arrays.chunksOf(rows, maxImportRows).entries()) {
    const start = number * maxImportRows
    // A row with an unreadable cell keeps its place, as one that is sure to fail.
    const entries = batch.map(({ fields, fault }) => (fault === undefined ? fields : null))
    const reply = yield* Effect.tapError(backend.call(importEntries, { entries }), () =>
      start === 0 ? Effect.void : notify(`Imported ${imported} of the first ${start} rows, and stopped there.`),
    )
    imported += reply.imported
    skipped += reply.skipped ?? 0
    malware.push(...(reply.malware_allowed ?? []).map((row) => ({ ...row, index: start + row.index })))
    flagged.push(...reply.flagged.map((row) => ({ ...row, index: start + row.index })))
    for (const error of reply.errors) {
      const { line, fault = error.reason } = batch[error.index] ?? {}
      errors.push({
        ...error,
        index: start + error.index,
        reason: line === undefined ? fault : `Line ${line}: ${fault}`,
      })
    }
  }
  const leftOut = { failed: errors.length, errors, flagged }
  const report: Report = { status: "ok", imported, ...leftOut, skipped, malware_allowed: malware }
  return report
})

const describeImport = ({
  imported,
  skipped,
  malware_allowed = [],
  errors,
  flagged,
}: Report): ReadonlyArray<string> => [
  `Imported ${plural(imported, "entry", "entries")}${skipped ? `, and skipped ${plural(skipped, "repeat")}` : ""}`,
  ...malware_allowed.map(({ package_name, version }) => `Malware is now allowed: ${package_name}@${version}`),
  ...errors.map(({ index, package_name, reason }) => `Failed: ${package_name ?? `row ${index + 1}`}: ${reason}`),
  ...flagged.map(
    ({ package_name, version, linkage }) =>
      `Needs malicious_override_ack: ${package_name}@${version ?? "*"} (${[linkage.status, ...linkage.sources].join(", ")})`,
  ),
]

export const importCommand = Command.make(
  "import",
  { ...policyFlags, file: Argument.String("file").pipe(Argument.withDescription("JSON or CSV")) },
  Effect.fnUntraced(function* (options) {
    const rows = yield* readImportFile(options.file)
    const report = yield* importRows(yield* openBackend({ ...options, extended: true }), rows)
    yield* options.json ? printJson(report) : print(describeImport(report).map(printable).join("\n"))
    if (report.failed + report.flagged.length > 0) yield* exitWith(1)
  }, Effect.scoped),
).pipe(Command.withDescription("Append the entries of a file that are new. Exits with 1 if a row was left out."))

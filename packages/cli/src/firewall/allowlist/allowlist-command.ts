import { writeAllowlistCsv } from "@glacis/adapters-formats/firewall/allowlist/csv"
import { exportEntries, FileFormat } from "@glacis/domain/firewall/allowlist/import/export-entries"
import { deleteEntry, listEntries } from "@glacis/domain/firewall/allowlist/manage-entries"
import { Scope } from "@glacis/domain/policy/cascade"
import { Effect, Option } from "effect"
import { Command } from "effect/cli"
import { operatorFlags, switchFlag } from "../../backend/flags.ts"
import { openBackend } from "../../backend/open-backend.ts"
import { given, optionalChoice, optionalText } from "../../terminal/optional-flags.ts"
import { print, printable, printJson } from "../../terminal/output.ts"
import { offsetFlag, printPage } from "../../terminal/page.ts"
import { idArguments, policyFlags } from "../policy-input.ts"
import { releaseName, scopeName } from "./describe-entry.ts"
import { importCommand } from "./import-command.ts"

const list = Command.make(
  "list",
  {
    ...policyFlags,
    scope: optionalChoice("scope", Scope.literals, "Only this scope"),
    name: optionalText("package", "Only this package"),
    offset: offsetFlag,
  },
  Effect.fnUntraced(function* (options) {
    const query = { ...given({ scope: options.scope, package_name: options.name }), offset: options.offset, limit: 200 }
    const backend = yield* openBackend({ ...options, extended: true })
    yield* printPage(yield* backend.call(listEntries, query), options, {
      ID: (entry) => entry.entry_id,
      VERDICT: (entry) => entry.verdict + (entry.overridable ? "" : " (floor)"),
      PACKAGE: (entry) => releaseName(entry.ecosystem, entry.package_name, entry.version),
      SCOPE: scopeName,
      EXPIRES: (entry) => entry.expires_at?.slice(0, 10) ?? "never",
      REASON: ({ matches_nothing, reason }) =>
        matches_nothing ? `MATCHES NOTHING. ${matches_nothing}` : (reason ?? ""),
    })
  }, Effect.scoped),
).pipe(Command.withDescription("List the entries, newest first"))

const remove = Command.make(
  "remove",
  { ...operatorFlags, ids: idArguments("an entry"), force: switchFlag("force", "Remove floors too") },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    for (const entry_id of options.ids) {
      const removed = yield* backend.call(deleteEntry, { entry_id, force: options.force })
      yield* print(printable(`Removed ${removed.entry_id}`))
    }
  }, Effect.scoped),
).pipe(Command.withDescription("Remove entries"))

const exportAll = Command.make(
  "export",
  { ...operatorFlags, format: optionalChoice("format", FileFormat.literals, "JSON unless given") },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    const exported = yield* backend.call(exportEntries, {})
    yield* Option.contains(options.format, "csv")
      ? print(writeAllowlistCsv(exported.items).trimEnd())
      : printJson(exported)
  }, Effect.scoped),
).pipe(Command.withDescription("Print every entry, in a form that import reads"))

export const allowlistCommand = Command.make("allowlist").pipe(
  Command.withDescription("List, remove, import and export what allow and block write"),
  Command.withSubcommands([list, remove, importCommand, exportAll]),
)

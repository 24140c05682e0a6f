import { type AdminLogEntry, listAdminLog } from "@glacis/domain/identity/admin-log"
import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { backupCommand, restoreCommand } from "../operation/backup-commands.ts"
import { exportCommand } from "../surfaces/export/export-command.ts"
import { internalKeysCommand } from "../surfaces/internal/key-commands.ts"
import { recordsCommand } from "../sync/records-command.ts"
import { adminFlags, administer, columns } from "./administer.ts"
import { bundleCommand } from "./bundle-command.ts"
import { flagsCommand } from "./flag-commands.ts"
import { keysCommand } from "./key-commands.ts"
import { organizationsCommand, teamsCommand } from "./organization-commands.ts"
import { organizationFilter, orgFlag } from "./references.ts"
import { serviceAccountsCommand, usersCommand } from "./user-commands.ts"

const entries = columns<AdminLogEntry>({
  WHEN: ({ created_at }) => created_at,
  WHO: ({ actor }) => actor,
  ACTION: ({ action }) => action,
  TARGET: ({ target }) => target,
  DETAIL: ({ detail }) => JSON.stringify(detail),
})

const limit = Flag.Int("limit").pipe(Flag.withDescription("How many entries (default 50)"), Flag.withDefault(50))

const logCommand = Command.make("audit-log", { ...adminFlags, org: orgFlag, limit }, (options) =>
  administer(
    options,
    (backend) =>
      Effect.flatMap(organizationFilter(backend, options.org), (filter) =>
        backend.call(listAdminLog, { ...filter, limit: options.limit }),
      ),
    entries.page,
  ),
).pipe(Command.withDescription(listAdminLog.summary))

export const adminCommand = Command.make("admin").pipe(
  Command.withDescription("Manage accounts, keys, flags, exports and backups"),
  Command.withSubcommands([
    usersCommand,
    serviceAccountsCommand,
    organizationsCommand,
    teamsCommand,
    keysCommand,
    internalKeysCommand,
    bundleCommand,
    flagsCommand,
    logCommand,
    recordsCommand,
    exportCommand,
    backupCommand,
    restoreCommand,
  ]),
)

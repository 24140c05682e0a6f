import { ExportTier } from "@glacis/domain/kernel/internal/internal-key"
import { plural } from "@glacis/domain/kernel/text"
import { clearObservations, getAllowlistReport } from "@glacis/domain/surfaces/internal/allowlist-report"
import type { InternalKeyView } from "@glacis/domain/surfaces/internal/key-store"
import { createInternalKey, listInternalKeys, revokeInternalKey } from "@glacis/domain/surfaces/internal/keys"
import type { Observation } from "@glacis/domain/surfaces/internal/observations"
import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import type { Backend } from "../../backend/open-backend.ts"
import { adminFlags, administer, allPages, columns } from "../../identity/administer.ts"
import { organizationFilter, orgFlag, pick } from "../../identity/references.ts"
import { given } from "../../terminal/optional-flags.ts"
import { notify } from "../../terminal/output.ts"
import { table } from "../../terminal/table.ts"

const keys = columns<InternalKeyView>({
  NAME: ({ name }) => name,
  PREFIX: ({ prefix }) => prefix,
  STATUS: ({ status }) => status,
  FROM: ({ ip_allowlist, domain_allowlist }) => [...ip_allowlist, ...domain_allowlist].join(" ") || "anywhere",
  EXPORT: ({ export_tier }) => export_tier,
  "LAST USED": ({ last_used_at }) => last_used_at?.slice(0, 10) ?? "never",
  ID: ({ id }) => id,
})

const allKeys = ({ call }: Backend) => allPages((page) => call(listInternalKeys, page))

const list = Command.make("list", adminFlags, (options) => administer(options, allKeys, keys.page)).pipe(
  Command.withDescription(listInternalKeys.summary),
)

const create = Command.make(
  "create",
  {
    ...adminFlags,
    name: Argument.String("name").pipe(Argument.withDescription("A label, such as the service's name")),
    org: orgFlag,
    allow: Flag.String("allow").pipe(
      Flag.withDescription("An address, CIDR range or domain that may use the key; may be repeated"),
      Flag.atLeast(0),
    ),
    exportTier: Flag.Literals("export-tier", ExportTier.literals).pipe(
      Flag.withDescription("Which datasets it may export (default premium)"),
      Flag.optional,
    ),
  },
  ({ name, org, allow, exportTier, ...options }) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const fields = { ...(yield* organizationFilter(backend, org)), ...given({ export_tier: exportTier }) }
        const created = yield* backend.call(createInternalKey, { name, ip_allowlist: allow, ...fields })
        yield* notify("Send both headers with each call. They are shown once.")
        return created
      }),
      ({ key, int_token }) => `x-int-key: ${key}\nx-int-token: ${int_token}`,
    ),
).pipe(Command.withDescription("Generate a key and its companion token, and print them as headers"))

const revoke = Command.make(
  "revoke",
  { ...adminFlags, key: Argument.String("key").pipe(Argument.withDescription("Its name or id")) },
  (options) =>
    administer(
      options,
      Effect.fnUntraced(function* (backend) {
        const active = (yield* allKeys(backend)).items.filter(({ status }) => status === "active")
        const { id } = yield* pick("active internal key", active, options.key)
        return yield* backend.call(revokeInternalKey, { key_id: id })
      }),
      keys.one,
    ),
).pipe(Command.withDescription(revokeInternalKey.summary))

const observations = columns<Observation>({
  WHEN: ({ observed_at }) => observed_at,
  LIST: ({ layer }) => layer,
  ADDRESS: ({ client_ip }) => client_ip,
  CALL: ({ method, path }) => `${method} ${path}`,
})

const describeReport = (report: typeof getAllowlistReport.output.Type): string => {
  const settings = table([
    ["system allowlist", report.system_allowlist.join(" ") || "none"],
    ["mode", report.mode],
    ["keys", report.key_mode],
    ["trusted proxy hops", String(report.trusted_proxy_hops)],
    ["let through", plural(report.observation_total, "call")],
  ])
  return report.observations.length === 0
    ? settings
    : `${settings}\n\n${observations.page({ items: report.observations })}`
}

/** A server keeps the misses in its memory and the settings in its environment, so a local command cannot see them. */
const onServer = ({ server }: Backend) =>
  server === undefined
    ? notify("This is the command's own process. For a server's, run `glacis login` first.")
    : Effect.void

const report = Command.make("allowlist", adminFlags, (options) =>
  administer(
    options,
    (backend) => Effect.andThen(onServer(backend), backend.call(getAllowlistReport, {})),
    describeReport,
  ),
).pipe(Command.withDescription(getAllowlistReport.summary))

const clear = Command.make("clear-observations", adminFlags, (options) =>
  administer(
    options,
    (backend) => Effect.andThen(onServer(backend), backend.call(clearObservations, {})),
    ({ dropped }) => `Dropped ${plural(dropped, "observation")}`,
  ),
).pipe(Command.withDescription(clearObservations.summary))

export const internalKeysCommand = Command.make("internal-keys").pipe(
  Command.withDescription("Manage the keys of the internal plane"),
  Command.withSubcommands([list, create, revoke, report, clear]),
)

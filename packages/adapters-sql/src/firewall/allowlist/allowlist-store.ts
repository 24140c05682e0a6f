import { createHash } from "node:crypto"
import { AllowlistStore } from "@glacis/domain/firewall/allowlist/allowlist-store"
import type { KeptEntry, ScopeKey } from "@glacis/domain/firewall/allowlist/entry"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { equalIfGiven, listing } from "../../database/listing.ts"
import { Revisions } from "../../database/revisions.ts"
import { firstRow } from "../../database/rows.ts"
import { entryColumns } from "./entry-columns.ts"
import { makeWriting } from "./writing.ts"

const postureSetting = "allowlist_malicious_gate_posture"

const keyOf = ({ scope, scope_ref }: ScopeKey): string => JSON.stringify([scope, scope_ref ?? ""])

export const allowlistStoreLayer = Layer.effect(
  AllowlistStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache } = yield* Revisions
    const versions = cache<ReadonlyMap<string, number>>("policy", 2000)
    const entries = cache<ReadonlyArray<KeptEntry>>("policy", 200)
    const columns = sql.literal(entryColumns)
    const newestFirst = listing<KeptEntry>(sql, {
      columns: entryColumns,
      from: "allowlist_entry",
      order: "position DESC",
    })

    const loadVersions = (orgId: string) =>
      sql<ScopeKey & { version: number }>`
        SELECT scope, scope_ref, version::float8 FROM allowlist_version WHERE org_id = ${orgId}`.withoutTransform.pipe(
        Effect.map((rows) => new Map(rows.map((row) => [keyOf(row), row.version]))),
        orUnavailable,
      )

    return AllowlistStore.of({
      writing: yield* makeWriting,

      find: (entryId) =>
        firstRow(
          sql<KeptEntry & { org_id: string }>`
            SELECT ${columns}, org_id FROM allowlist_entry WHERE entry_id = ${entryId}`.withoutTransform,
        ),

      list: (orgId, query) =>
        newestFirst.page(
          sql`org_id = ${orgId} AND ${equalIfGiven(sql, "scope", query.scope)}
            AND ${equalIfGiven(sql, "scope_ref", query.scope_ref?.toLowerCase())}
            AND ${equalIfGiven(sql, "lower(package_name)", query.package_name?.toLowerCase())}
            AND ${query.ids === undefined ? sql`true` : sql`entry_id = ANY(${query.ids}::text[]::uuid[])`}`,
          query,
        ),

      all: (orgId) =>
        entries.get(
          orgId,
          orUnavailable(
            sql<KeptEntry>`SELECT ${columns} FROM allowlist_entry WHERE org_id = ${orgId} ORDER BY position`
              .withoutTransform,
          ),
        ),

      versionHash: (orgId, scopes) =>
        Effect.map(versions.get(orgId, loadVersions(orgId)), (known) => {
          const lines = scopes.map(keyOf).map((key) => `${key} ${known.get(key) ?? 0}`)
          return createHash("sha256").update(lines.sort().join("\n")).digest("hex")
        }),

      storedPosture: Effect.map(
        firstRow(sql<{ value: string }>`SELECT value FROM firewall_setting WHERE name = ${postureSetting}`),
        (row) => row?.value,
      ),

      storePosture: (posture) =>
        sql`
          INSERT INTO firewall_setting VALUES (${postureSetting}, ${posture})
          ON CONFLICT (name) DO UPDATE SET value = excluded.value`.pipe(Effect.asVoid, orUnavailable),
    })
  }),
)

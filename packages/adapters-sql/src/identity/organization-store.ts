import { OrganizationStore, type OrganizationView } from "@glacis/domain/identity/organizations/organization-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"
import { seedStarterRules } from "./default-organization.ts"
import { requireFreeName } from "./free-name.ts"
import { insertedId, updateRow } from "./row-changes.ts"

export const organizationStoreLayer = Layer.effect(
  OrganizationStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const organizations = listing<OrganizationView>(sql, {
      columns: `id, name, tier::text, is_default, global_intel_tier::text, global_intel_seats,
        (SELECT count(*)::int FROM app_user WHERE org_id = o.id) AS user_count, ${instantColumn("created_at", "o")}`,
      from: "organization o",
      order: "o.created_at DESC, id",
    })

    const naming = { table: "organization", among: sql`true`, refusal: "Another organisation has that name" } as const

    return OrganizationStore.of({
      create: (name, tier) =>
        requireFreeName(sql, { ...naming, name }).pipe(
          Effect.andThen(insertedId(sql`INSERT INTO organization (name, tier) VALUES (${name}, ${tier}) RETURNING id`)),
          Effect.tap((id) => seedStarterRules(sql, id)),
          (write) => changing("policy", write),
        ),
      find: (id) => organizations.find(sql`id = ${id}`),
      list: (onlyId, page) => organizations.page(equalIfGiven(sql, "id", onlyId), page),
      update: (id, change) =>
        changing(
          "access",
          Effect.gen(function* () {
            if (change.name) yield* requireFreeName(sql, { ...naming, name: change.name, id })
            yield* updateRow(sql, "organization", id, change)
          }),
        ),
      remove: (id) =>
        changing(
          "access",
          Effect.gen(function* () {
            yield* sql`SELECT 1 FROM organization WHERE id = ${id} FOR UPDATE`
            if ((yield* sql`SELECT 1 FROM app_user WHERE org_id = ${id} LIMIT 1`).length > 0) return false
            // The organisation's internal keys stay on record, and would otherwise keep working without an
            // organisation.
            yield* sql`
              UPDATE internal_key SET revoked_at = now(), epoch = epoch + 1 WHERE org_id = ${id} AND revoked_at IS NULL`
            yield* sql`DELETE FROM organization WHERE id = ${id}`
            return true
          }),
        ),
    })
  }),
)

import { TeamStore, type TeamView } from "@glacis/domain/identity/organizations/team-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { instantColumn, listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"
import { requireFreeName } from "./free-name.ts"
import { duplicateMeans, insertedId, updateRow } from "./row-changes.ts"

const refusal = "The organisation already has a team of that name"

export const teamStoreLayer = Layer.effect(
  TeamStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const teams = listing<TeamView>(sql, {
      columns: `id, org_id, name, global_intel_tier::text, ${instantColumn("created_at", "t")},
        (SELECT count(*)::int FROM team_member WHERE team_id = t.id) AS member_count`,
      from: "team t",
      order: "t.created_at DESC, id",
    })

    return TeamStore.of({
      create: (orgId, name) =>
        requireFreeName(sql, { table: "team", among: sql`org_id = ${orgId}`, name, refusal }).pipe(
          Effect.andThen(insertedId(sql`INSERT INTO team (org_id, name) VALUES (${orgId}, ${name}) RETURNING id`)),
          sql.withTransaction,
          orUnavailable,
        ),
      find: (id) => teams.find(sql`id = ${id}`),
      list: (orgId, page) => teams.page(sql`org_id = ${orgId}`, page),
      update: (id, change) =>
        changing(
          "access",
          Effect.gen(function* () {
            const among = sql`org_id = (SELECT org_id FROM team WHERE id = ${id})`
            if (change.name) yield* requireFreeName(sql, { table: "team", among, name: change.name, id, refusal })
            yield* duplicateMeans(refusal)(updateRow(sql, "team", id, change))
          }),
        ),
      remove: (id) => Effect.asVoid(changing("access", sql`DELETE FROM team WHERE id = ${id}`)),
    })
  }),
)

import { UserStore, type UserView } from "@glacis/domain/identity/accounts/user-store"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"
import { duplicateMeans, insertedId, updateRow } from "./row-changes.ts"

const unlessEmailIsTaken = duplicateMeans("That account exists already")

export const userStoreLayer = Layer.effect(
  UserStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const users = listing<UserView>(sql, {
      columns: `u.id, email, org_id, role, coalesce(u.tier, o.tier)::text AS tier, disabled,
        password_hash IS NULL AS service_account, u.global_intel_tier::text,
        ${instantColumn("global_intel_expires_at", "u")}, ${instantColumn("created_at", "u")},
        (SELECT coalesce(jsonb_agg(jsonb_build_object('team_id', team_id, 'role', role) ORDER BY team_id), '[]')
         FROM team_member WHERE user_id = u.id) AS teams`,
      from: "app_user u JOIN organization o ON o.id = u.org_id",
      order: "u.created_at DESC, u.id",
    })

    const join = (id: string, teams: UserView["teams"]) => sql`
      INSERT INTO team_member (user_id, team_id, role)
      SELECT ${id}::uuid, team_id, role FROM jsonb_populate_recordset(NULL::team_member, ${toJson(teams)})`

    return UserStore.of({
      create: ({ org_id, email, password_hash, role, tier, teams }) =>
        insertedId(sql`
          INSERT INTO app_user (org_id, email, password_hash, role, tier)
          VALUES (${org_id}, ${email}, ${password_hash}, ${role}, ${tier}) RETURNING id`).pipe(
          unlessEmailIsTaken,
          Effect.tap((id) => join(id, teams)),
          sql.withTransaction,
          orUnavailable,
        ),

      find: (id) => users.find(sql`u.id = ${id}`),

      list: ({ orgId, email, serviceAccount }, page) =>
        users.page(
          sql.and([
            equalIfGiven(sql, "org_id", orgId),
            equalIfGiven(sql, "email", email),
            equalIfGiven(sql, "(password_hash IS NULL)", serviceAccount),
          ]),
          page,
        ),

      update: (id, { teams, ...columns }, keptSession) =>
        changing(
          "access",
          Effect.gen(function* () {
            yield* sql`SELECT 1 FROM app_user WHERE id = ${id} FOR UPDATE`
            yield* unlessEmailIsTaken(updateRow(sql, "app_user", id, columns))
            if (teams !== undefined) {
              yield* sql`DELETE FROM team_member WHERE user_id = ${id}`
              yield* join(id, teams)
            }
            if (columns.disabled || columns.password_hash) {
              yield* sql`DELETE FROM session WHERE user_id = ${id} AND id IS DISTINCT FROM ${keptSession ?? null}::uuid`
            }
            if (columns.disabled) {
              yield* sql`UPDATE api_key SET revoked_at = now() WHERE user_id = ${id} AND revoked_at IS NULL`
            }
            yield* sql`
              UPDATE device d SET revoked_at = now() FROM app_user u
              WHERE u.id = ${id} AND d.user_id = u.id AND d.revoked_at IS NULL AND (u.disabled OR u.org_id <> d.org_id)`
            // Enabling the user again, or moving them back, must not bring their tokens back.
            yield* sql`
              UPDATE enrollment_token t SET expires_at = now() FROM app_user u
              WHERE u.id = ${id} AND t.issued_by = u.id AND t.redeemed_at IS NULL AND t.expires_at > now()
                AND (u.disabled OR (u.org_id <> t.org_id AND u.role <> 'global_admin'))`
          }),
        ),

      remove: (id) =>
        Effect.asVoid(
          changing(
            "access",
            Effect.gen(function* () {
              // Their devices stay on record as revoked, so that a later enrollment under the same id is known to be a
              // different device.
              yield* sql`UPDATE device SET user_id = NULL, revoked_at = coalesce(revoked_at, now()) WHERE user_id = ${id}`
              yield* sql`DELETE FROM app_user WHERE id = ${id}`
            }),
          ),
        ),
    })
  }),
)

import { AccountStore, type Login, type Organization } from "@glacis/domain/identity/accounts/account-store"
import type { Member } from "@glacis/domain/kernel/access/caller"
import { Effect, Layer } from "effect"
import { SqlClient, type Statement } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { firstRow } from "../database/rows.ts"
import { memberJson } from "./member-query.ts"

export const accountStoreLayer = Layer.effect(
  AccountStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const findMember = (userId: Statement.Fragment) =>
      firstRow(sql<{ member: Member }>`
        SELECT ${sql.literal(memberJson)} AS member FROM app_user u JOIN organization o ON o.id = u.org_id
        WHERE u.id = ${userId} AND NOT u.disabled`).pipe(Effect.map((row) => row?.member))
    const globalAdmins = sql`SELECT 1 FROM app_user WHERE role = 'global_admin' LIMIT 1`

    return AccountStore.of({
      findOrganization: (idOrName) =>
        firstRow(sql<Organization>`
          SELECT id, name, tier::text FROM organization
          WHERE ${idOrName === undefined ? sql`is_default` : sql`id::text = ${idOrName} OR name = ${idOrName}`}
          ORDER BY created_at LIMIT 1`),

      organizationsNamed: (name) =>
        sql<{ id: string }>`SELECT id FROM organization WHERE name = ${name} ORDER BY created_at`.pipe(
          Effect.map((rows) => rows.map(({ id }) => id)),
          orUnavailable,
        ),

      hasGlobalAdmin: Effect.map(firstRow(globalAdmins), (row) => row !== undefined),

      createFirstAdmin: ({ orgId, email, passwordHash, role }) =>
        sql`SELECT 1 FROM organization WHERE is_default FOR UPDATE`.pipe(
          Effect.andThen(sql`
            INSERT INTO app_user (org_id, email, password_hash, role)
            SELECT ${orgId}::uuid, ${email}, ${passwordHash}, ${role} WHERE NOT EXISTS (${globalAdmins})
            ON CONFLICT DO NOTHING RETURNING id`),
          Effect.map((created) => created.length > 0),
          sql.withTransaction,
          orUnavailable,
        ),

      findLogin: (email) =>
        firstRow(sql<Login>`SELECT id AS user_id, password_hash FROM app_user WHERE email = ${email} AND NOT disabled`),

      findMember: (userId) => findMember(sql`${userId}::uuid`),

      openSession: ({ userId, passwordHash }, expiresAt) =>
        firstRow(sql<{ id: string }>`
          WITH expired AS (DELETE FROM session WHERE user_id = ${userId} AND expires_at < now())
          INSERT INTO session (user_id, expires_at)
          SELECT id, ${new Date(expiresAt)} FROM app_user
          WHERE id = ${userId} AND password_hash = ${passwordHash} AND NOT disabled FOR SHARE
          RETURNING id`).pipe(Effect.map((row) => row?.id)),

      findSession: (id) => findMember(sql`(SELECT user_id FROM session WHERE id = ${id})`),

      closeSession: (id) => Effect.asVoid(orUnavailable(sql`DELETE FROM session WHERE id = ${id}`)),
    })
  }),
)

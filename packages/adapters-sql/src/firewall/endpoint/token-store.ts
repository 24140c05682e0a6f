import { type EnrollmentToken, EnrollmentTokenStore, type Sponsor } from "@glacis/domain/firewall/endpoint/token-store"
import type { ViewScope } from "@glacis/domain/identity/view-scope"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { instantColumn, listing } from "../../database/listing.ts"
import { firstRow, onlyRow } from "../../database/rows.ts"
import { memberJson } from "../../identity/member-query.ts"
import { inViewScope } from "../../identity/view-scope.ts"

const columns = `token_id, org_id, name, team_id, issued_by, ${instantColumn("created_at", "t")}, ${instantColumn("expires_at", "t")},
  CASE WHEN redeemed_at IS NOT NULL THEN 'redeemed' WHEN expires_at <= now() THEN 'expired' ELSE 'issued' END AS status`

export const enrollmentTokenStoreLayer = Layer.effect(
  EnrollmentTokenStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const tokens = listing<EnrollmentToken>(sql, {
      columns,
      from: "enrollment_token t",
      order: "t.created_at DESC, token_id",
    })
    const seenBy = (viewScope: ViewScope) => inViewScope(sql, viewScope, { user: "issued_by", teams: "'{}'::uuid[]" })
    const redeemable = (digest: string) => sql`t.digest = ${digest} AND t.redeemed_at IS NULL AND t.expires_at > now()`

    return EnrollmentTokenStore.of({
      issue: ({ org_id, issued_by, name, team_id, digest, expires_at }) =>
        onlyRow(sql<{ tokenId: string }>`
          INSERT INTO enrollment_token (org_id, issued_by, name, team_id, digest, expires_at)
          VALUES (${org_id}, ${issued_by}, ${name}, ${team_id}, ${digest}, ${new Date(expires_at)}) RETURNING token_id`).pipe(
          Effect.map(({ tokenId }) => tokenId),
        ),

      findSponsor: (digest) =>
        firstRow(sql<Sponsor>`
          SELECT t.org_id, tenant.tier::text AS org_tier, ${sql.literal(memberJson)} AS member,
            jsonb_build_object('token_id', t.token_id, 'name', t.name, 'team_id', t.team_id) AS token
          FROM enrollment_token t JOIN organization tenant ON tenant.id = t.org_id
            JOIN app_user u ON u.id = t.issued_by JOIN organization o ON o.id = u.org_id
          WHERE ${redeemable(digest)} AND NOT u.disabled`),

      redeem: (digest) =>
        Effect.map(
          firstRow(
            sql`UPDATE enrollment_token t SET redeemed_at = now() WHERE ${redeemable(digest)} RETURNING token_id`,
          ),
          (row) => row !== undefined,
        ),

      list: (viewScope, page) => tokens.page(seenBy(viewScope), page),

      find: (viewScope, tokenId) => tokens.find(sql`token_id = ${tokenId} AND ${seenBy(viewScope)}`),

      withdraw: (tokenId) =>
        sql`UPDATE enrollment_token SET expires_at = least(expires_at, now()) WHERE token_id = ${tokenId}`.pipe(
          Effect.asVoid,
          orUnavailable,
        ),
    })
  }),
)

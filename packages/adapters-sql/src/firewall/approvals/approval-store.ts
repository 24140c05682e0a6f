import type { Approval } from "@glacis/domain/firewall/approvals/approval"
import { ApprovalStore } from "@glacis/domain/firewall/approvals/approval-store"
import type { Member } from "@glacis/domain/kernel/access/caller"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { equalIfGiven, instantColumn, listing } from "../../database/listing.ts"
import { Revisions } from "../../database/revisions.ts"
import { firstRow } from "../../database/rows.ts"
import { memberJson } from "../../identity/member-query.ts"
import { inViewScope } from "../../identity/view-scope.ts"

const presentStatus = "CASE WHEN status = 'pending' AND expires_at <= now() THEN 'expired' ELSE status END"

const teams = `CASE WHEN a.device_id IS NULL
  THEN ARRAY(SELECT m.team_id FROM team_member m JOIN team t ON t.id = m.team_id
             WHERE m.user_id = a.user_id AND t.org_id = a.org_id ORDER BY 1)
  ELSE ARRAY(SELECT d.team_id FROM device d WHERE d.device_id = a.device_id AND d.team_id IS NOT NULL) END`

export const approvalStoreLayer = Layer.effect(
  ApprovalStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { changing } = yield* Revisions
    const approvals = listing<Approval>(sql, {
      columns: `id, ${presentStatus} AS status, ecosystem, package_name, package_version, rule_id, reason, org_id,
        user_id, device_id, to_jsonb(${teams}) AS team_ids, decided_by, decision_reason, entry_id, revoked_by,
        revocation_reason, build_context,
        ${["created_at", "expires_at", "decided_at", "revoked_at"].map((name) => instantColumn(name, "a"))}`,
      from: "approval a",
      order: "a.created_at DESC, id",
    })
    const find = (id: string) => approvals.find(sql`id = ${id}`)

    return ApprovalStore.of({
      find,

      list: (viewScope, status, page) =>
        approvals.page(
          sql.and([inViewScope(sql, viewScope, { user: "user_id", teams }), equalIfGiven(sql, presentStatus, status)]),
          page,
        ),

      decide: (id, { status, decidedBy, reason }, grant) =>
        changing(
          "approvals",
          Effect.gen(function* () {
            const claimed = yield* sql`
              UPDATE approval
              SET status = ${status}, decided_by = ${decidedBy}, decided_at = now(), decision_reason = ${reason}
              WHERE id = ${id} AND status = 'pending' AND expires_at > now() RETURNING id`
            if (claimed.length === 0) return undefined
            const entryId = yield* grant
            yield* sql`UPDATE approval SET entry_id = ${entryId} WHERE id = ${id}`
            return yield* find(id)
          }),
        ),

      findDecider: (email) =>
        firstRow(sql<{ member: Member }>`
          SELECT ${sql.literal(memberJson)} AS member FROM app_user u JOIN organization o ON o.id = u.org_id
          WHERE u.email = ${email.toLowerCase()} AND NOT u.disabled AND u.password_hash IS NOT NULL`).pipe(
          Effect.map((row) => row?.member),
        ),
    })
  }),
)

import { type AdminAction, AdminLog, type AdminLogEntry } from "@glacis/domain/identity/admin-log"
import type { Caller } from "@glacis/domain/kernel/access/caller"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"

export const adminLogLayer = Layer.effect(
  AdminLog,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const entries = listing<AdminLogEntry>(sql, {
      columns: `id, ${instantColumn("created_at", "l")}, org_id, actor_id, actor, address, action, target, detail`,
      from: "admin_log l",
      order: "position DESC",
    })

    const append = ({ kind, member, address }: Caller, { orgId, action, target, detail = {} }: AdminAction) => {
      const actorId = kind === "operator" ? null : (member?.userId ?? null)
      return orUnavailable(sql`
        INSERT INTO admin_log (org_id, actor_id, actor, address, action, target, detail)
        VALUES (${orgId}, ${actorId}, coalesce((SELECT email FROM app_user WHERE id = ${actorId}), ${kind}),
          ${address}, ${action}, ${target}, ${toJson(detail)})`)
    }

    return AdminLog.of({
      record: (caller, write, describe) =>
        orUnavailable(sql.withTransaction(Effect.tap(write, (result) => append(caller, describe(result))))),
      list: ({ orgId, action }, page) =>
        entries.page(sql.and([equalIfGiven(sql, "org_id", orgId), equalIfGiven(sql, "action", action)]), page),
    })
  }),
)

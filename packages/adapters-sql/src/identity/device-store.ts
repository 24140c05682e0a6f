import type { Device } from "@glacis/domain/identity/devices/device"
import { type AgentKey, DeviceStore } from "@glacis/domain/identity/devices/device-store"
import type { DeviceRef } from "@glacis/domain/kernel/access/caller"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { equalIfGiven, instantColumn, listing } from "../database/listing.ts"
import { Revisions } from "../database/revisions.ts"
import { countOf, firstRow } from "../database/rows.ts"
import { lastUseMarker } from "./last-use.ts"
import { memberJson } from "./member-query.ts"
import { inViewScope } from "./view-scope.ts"

const presentStatus = "CASE WHEN revoked_at IS NULL THEN 'active' ELSE 'revoked' END"

const columns = `device_id, org_id, hostname, platform, agent_version, team_id, user_id, api_key_id,
  ${presentStatus} AS status, ${["enrolled_at", "last_seen_at", "revoked_at"].map((name) => instantColumn(name, "d"))}`

const asMember = `CASE WHEN u.id IS NOT NULL THEN ${memberJson}
  ELSE ${memberJson} || jsonb_build_object('userId', d.device_id, 'orgId', d.org_id, 'role', 'member') END`

export const deviceStoreLayer = Layer.effect(
  DeviceStore,
  Effect.gen(function* () {
    const sql = yield* SqlClient.SqlClient
    const { cache, changing } = yield* Revisions
    const agentKeys = cache<AgentKey | undefined>("access", 50_000)
    const devices = listing<Device>(sql, { columns, from: "device d", order: "d.enrolled_at DESC, device_id" })

    return DeviceStore.of({
      enroll: (device, permit, whenTaken) =>
        Effect.gen(function* () {
          const { device_id, org_id, user_id, team_id, hostname, platform, agent_version, key_digest } = device
          yield* sql`SELECT 1 FROM organization WHERE id = ${org_id} FOR NO KEY UPDATE`
          const replaced = yield* sql`
            DELETE FROM device WHERE device_id = ${device_id} AND org_id = ${org_id} AND revoked_at IS NOT NULL RETURNING 1`
          const active = yield* countOf(
            sql`SELECT count(*) FROM device WHERE org_id = ${org_id} AND revoked_at IS NULL`,
          )
          yield* permit(active, replaced.length > 0)
          // The caches must forget the approvals that went with the old device.
          if (replaced.length > 0) yield* changing("approvals", Effect.void)
          const [stored] = yield* sql<Device>`
            INSERT INTO device AS d (device_id, org_id, user_id, team_id, hostname, platform, agent_version, key_digest)
            VALUES (coalesce(${device_id}::uuid, gen_random_uuid()), ${org_id}, ${user_id}, ${team_id}, ${hostname},
              ${platform}, ${agent_version}, ${key_digest})
            ON CONFLICT (device_id) DO NOTHING RETURNING ${sql.literal(columns)}`.withoutTransform
          return stored ?? (yield* Effect.fail(whenTaken()))
        }).pipe(sql.withTransaction, orUnavailable),

      findEnrolled: (orgId, deviceId) =>
        firstRow(sql<DeviceRef>`
          SELECT device_id AS id, team_id FROM device
          WHERE org_id = ${orgId} AND device_id = ${deviceId} AND revoked_at IS NULL`),

      findByKey: (digest) =>
        agentKeys.get(
          digest,
          firstRow(sql<AgentKey>`
            SELECT d.api_key_id AS key_id, jsonb_build_object('id', d.device_id, 'teamId', d.team_id) AS device,
              ${sql.literal(asMember)} AS member
            FROM device d JOIN organization o ON o.id = d.org_id LEFT JOIN app_user u ON u.id = d.user_id
            WHERE d.key_digest = ${digest} AND d.revoked_at IS NULL
              AND (u.id IS NULL OR (NOT u.disabled AND u.org_id = d.org_id))`),
        ),

      find: (deviceId) => devices.find(sql`device_id = ${deviceId}`),

      list: (viewScope, status, page) =>
        devices.page(
          sql.and([
            inViewScope(sql, viewScope, { user: "user_id", teams: "ARRAY[team_id]" }),
            equalIfGiven(sql, presentStatus, status),
          ]),
          page,
        ),

      markSeen: lastUseMarker(sql, "device"),

      recordHeartbeat: (deviceId, agentVersion) =>
        sql`
          UPDATE device SET last_seen_at = now(), agent_version = coalesce(${agentVersion}, agent_version)
          WHERE device_id = ${deviceId}`.pipe(Effect.asVoid, orUnavailable),

      revoke: (deviceId) =>
        Effect.asVoid(
          changing(
            "access",
            sql`UPDATE device SET revoked_at = now() WHERE device_id = ${deviceId} AND revoked_at IS NULL`,
          ),
        ),
    })
  }),
)

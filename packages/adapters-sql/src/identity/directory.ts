import { Directory, type Named } from "@glacis/domain/identity/directory"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../database/errors.ts"
import { toJson } from "../database/json.ts"
import { equalIfGiven } from "../database/listing.ts"
import { inViewScope } from "./view-scope.ts"

const everyone = `(
  SELECT 'user' AS kind, id, email AS name, org_id, id AS user_id, true AS present,
    ARRAY(SELECT team_id FROM team_member m WHERE m.user_id = u.id) AS teams FROM app_user u
  UNION ALL SELECT 'team', id, name, org_id, NULL, true, ARRAY[id] FROM team
  UNION ALL SELECT 'device', device_id, hostname, org_id, user_id, revoked_at IS NULL, ARRAY[team_id] FROM device
  UNION ALL SELECT 'organization', id, name, id, NULL, true, NULL FROM organization) everyone`

export const directoryLayer = Layer.effect(
  Directory,
  Effect.map(SqlClient.SqlClient, (sql) =>
    Directory.of({
      named: (ids, orgId) =>
        orUnavailable(sql<Named>`
          SELECT DISTINCT ON (id) id, kind, name FROM (
            SELECT id, kind, name, org_id, false AS former FROM ${sql.literal(everyone)}
            UNION ALL SELECT id, kind, name, org_id, true FROM former_name) ever
          WHERE id = ANY(${ids}::text[]::uuid[]) AND ${equalIfGiven(sql, "org_id", orgId)} ORDER BY id, former`),

      known: (orgId, idsOrNames) =>
        orUnavailable(sql<Named>`
          WITH asked AS (SELECT lower(jsonb_array_elements_text(${toJson(idsOrNames)})) AS text)
          SELECT id, kind, name FROM ${sql.literal(everyone)}
          WHERE org_id = ${orgId} AND present AND (id::text IN (SELECT text FROM asked)
            OR lower(replace(name, '@' || org_id || '.invalid', '')) IN (SELECT text FROM asked))`),

      search: ({ kind, text, limit }, viewScope) =>
        orUnavailable(sql<Named>`
          SELECT id, kind, name FROM ${sql.literal(everyone)}
          WHERE kind = ${kind} AND present AND strpos(lower(name), lower(${text})) > 0
            AND ${viewScope === undefined ? sql`true` : inViewScope(sql, viewScope, { user: "user_id", teams: "teams" })}
          ORDER BY lower(name), id LIMIT ${limit}`),
    }),
  ),
)

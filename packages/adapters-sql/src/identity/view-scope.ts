import type { ViewScope } from "@glacis/domain/identity/view-scope"
import type { SqlClient, Statement } from "effect/sql"

/** The rows that a member sees, given the expressions for a row's user and for the array of its teams. */
export const inViewScope = (
  sql: SqlClient.SqlClient,
  { orgId, wholeTenant, userId, ledTeamIds }: ViewScope,
  row: { readonly user: string; readonly teams: string },
): Statement.Fragment =>
  wholeTenant
    ? sql`org_id = ${orgId}`
    : sql`org_id = ${orgId} AND (${sql.literal(row.user)} = ${userId}
            OR ${sql.literal(row.teams)} && ${`{${ledTeamIds.join(",")}}`}::text::uuid[])`

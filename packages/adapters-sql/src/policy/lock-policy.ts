import type { SqlClient } from "effect/sql"

const policyLocks = 0x706f6c69

/** Makes writers of one tenant's rules and allowlist take turns until their transactions end, so that caps are exact. */
export const lockPolicy = (sql: SqlClient.SqlClient, orgId: string) =>
  sql`SELECT 1 FROM pg_advisory_xact_lock(${policyLocks}::int, hashtext(${orgId}))`

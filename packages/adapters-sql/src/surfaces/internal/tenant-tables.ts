import type { SqlClient, Statement } from "effect/sql"

export interface TenantTable {
  /** What the reply of a merge calls its rows. */
  readonly rows: string
  /** Run before the rows move: they settle what would clash with the target's. */
  readonly first?: ReadonlyArray<Statement.Statement<unknown>>
}

/** How a merge treats each table that has an `org_id`. It refuses to run while one is missing here. */
export const tenantTables = (
  sql: SqlClient.SqlClient,
  source: string,
  target: string,
): Readonly<Record<string, TenantTable>> => {
  /** Holds for a row `s` of the source that the target has too, going by these columns. */
  const twinned = (table: string, ...columns: ReadonlyArray<string>) => sql`
    s.org_id = ${source} AND EXISTS (SELECT 1 FROM ${sql(table)} t WHERE t.org_id = ${target}
      AND ${sql.literal(columns.map((column) => `t.${column} IS NOT DISTINCT FROM s.${column}`).join(" AND "))})`
  const targetWins = (table: string, ...columns: ReadonlyArray<string>) =>
    sql`DELETE FROM ${sql(table)} s WHERE ${twinned(table, ...columns)}`
  const addedUp = (table: string, key: ReadonlyArray<string>, ...amounts: ReadonlyArray<string>) => [
    sql`UPDATE ${sql(table)} t SET ${sql.literal(amounts.map((name) => `${name} = t.${name} + s.${name}`).join(", "))}
        FROM ${sql(table)} s WHERE s.org_id = ${source} AND t.org_id = ${target}
          AND ${sql.literal(key.map((column) => `t.${column} = s.${column}`).join(" AND "))}`,
    targetWins(table, ...key),
  ]

  return {
    app_user: {
      rows: "users",
      first: [
        sql`UPDATE app_user SET role = 'member' WHERE org_id = ${source} AND role = 'tenant_admin'`,
        // A service account is found by a name within its organisation.
        sql`UPDATE app_user s SET email = split_part(email, '@', 1)
              || CASE WHEN EXISTS (SELECT 1 FROM app_user WHERE email = split_part(s.email, '@', 1) || ${`@${target}.invalid`})
                   THEN '-' || left(id::text, 8) ELSE '' END || ${`@${target}.invalid`}
            WHERE org_id = ${source} AND email LIKE ${`%@${source}.invalid`}`,
      ],
    },
    team: {
      rows: "teams",
      first: [
        sql`UPDATE team s SET name = name || ' ' || left(id::text, 8)
            WHERE org_id = ${source} AND lower(name) IN (SELECT lower(name) FROM team WHERE org_id = ${target})`,
      ],
    },
    // Comes after the users and teams, because moving them has just recorded their names in this table.
    former_name: {
      rows: "former_names",
      first: [
        sql`DELETE FROM former_name WHERE org_id = ${source} AND id IN (SELECT id FROM app_user WHERE org_id = ${target})`,
        targetWins("former_name", "id"),
      ],
    },
    internal_key: { rows: "internal_keys" },
    admin_log: { rows: "admin_log_entries" },
    usage_counter: { rows: "usage_counters", first: addedUp("usage_counter", ["day", "user_id", "name"], "used") },

    firewall_rule: {
      rows: "rules",
      first: [targetWins("firewall_rule", "name", "action", "enabled", "conditions", "on_unknown", "notifications")],
    },
    allowlist_entry: { rows: "allowlist_entries" },
    allowlist_version: {
      rows: "allowlist_versions",
      first: addedUp("allowlist_version", ["scope", "scope_ref"], "version"),
    },
    firewall_audit: { rows: "audit_rows" },
    exception_request: {
      rows: "exception_requests",
      first: [
        sql`UPDATE exception_request s
            SET status = 'rejected', decided_at = now(), decision_reason = 'The merged organisation has the same request'
            WHERE status = 'pending' AND ${twinned("exception_request", "status", "subject", "scope", "scope_ref")}`,
      ],
    },
    approval: { rows: "approvals" },
    device: { rows: "devices" },
    enrollment_token: { rows: "enrollment_tokens" },
    firewall_license: {
      rows: "licenses",
      first: [
        sql`INSERT INTO firewall_license (org_id) VALUES (${target}) ON CONFLICT DO NOTHING`,
        sql`UPDATE firewall_license t
            SET purchased_seats = t.purchased_seats + s.purchased_seats, endpoint_topup = t.endpoint_topup + s.endpoint_topup
            FROM firewall_license s WHERE s.org_id = ${source} AND t.org_id = ${target}`,
        sql`DELETE FROM firewall_license WHERE org_id = ${source}`,
      ],
    },
    seat_request: { rows: "seat_requests" },
    scan_report: { rows: "scan_reports" },
    outbox: { rows: "notifications" },
    told_news: { rows: "told_news", first: [targetWins("told_news", "key")] },
    // The target keeps its own salt, so that its webhook receivers can still verify signatures.
    signing_salt: { rows: "signing_secrets", first: [sql`DELETE FROM signing_salt WHERE org_id = ${source}`] },

    research_job: {
      rows: "research_jobs",
      first: [
        sql`UPDATE research_job s SET job_state = CASE job_state WHEN 'QUEUED' THEN 'REJECTED' ELSE 'EXPIRED' END,
              finished_at = clock_timestamp(), error = 'The merged organisation has the same job'
            WHERE org_id = ${source} AND job_state IN ('QUEUED', 'RUNNING') AND (kind, target) IN (
              SELECT kind, target FROM research_job WHERE org_id = ${target} AND job_state IN ('QUEUED', 'RUNNING'))`,
      ],
    },
    release_scan: {
      rows: "private_scans",
      // When both tenants scanned a release, a scan confirmed as malicious is kept first, and then a suspect one.
      first: [
        sql`DELETE FROM release_scan WHERE org_id = ${target} AND review->>'verdict' IS DISTINCT FROM 'MALICIOUS'
            AND (ecosystem, name, version) IN (
              SELECT ecosystem, name, version FROM release_scan
              WHERE org_id = ${source} AND coalesce(review->>'verdict', result->>'verdict') <> 'CLEAN')`,
        targetWins("release_scan", "ecosystem", "name", "version"),
      ],
    },
    model_key: { rows: "model_keys", first: [targetWins("model_key", "platform", "vendor")] },
    model_failure: { rows: "model_failures", first: [targetWins("model_failure", "platform", "vendor")] },
    model_opinion: { rows: "model_opinions", first: [targetWins("model_opinion", "purl")] },
  }
}

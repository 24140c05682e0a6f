const packageKey = "ecosystem || ' ' || name"

/** Triggers, so that a cascade or a merge is logged as any other write is. Each statement makes one entry. */
const logged = (table: string, part: string, key: string, matters = "true"): ReadonlyArray<string> =>
  [
    { event: "INSERT", tables: "NEW TABLE AS new_rows", rows: "new_rows" },
    { event: "DELETE", tables: "OLD TABLE AS old_rows", rows: "old_rows" },
    {
      event: "UPDATE",
      tables: "OLD TABLE AS old_rows NEW TABLE AS new_rows",
      rows: "(TABLE old_rows UNION ALL TABLE new_rows) AS both_rows",
    },
  ].flatMap(({ event, tables, rows }) => {
    const name = `log_${table}_${event.toLowerCase()}`
    return [
      `CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        INSERT INTO change_log (part, keys)
        SELECT '${part}', array_agg(DISTINCT ${key}) FROM ${rows} WHERE ${matters} HAVING count(*) > 0;
        RETURN NULL;
      END $$`,
      `CREATE TRIGGER ${name} AFTER ${event} ON ${table} REFERENCING ${tables}
        FOR EACH STATEMENT EXECUTE FUNCTION ${name}()`,
    ]
  })

export const changeLog: ReadonlyArray<string> = [
  // An entry gets its position after it is committed. Without keys, it stands for every record of its part.
  `CREATE TABLE change_log (
    id text PRIMARY KEY DEFAULT gen_random_uuid(),
    position bigint UNIQUE,
    logged_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    part text NOT NULL,
    keys text[]
  )`,
  `INSERT INTO change_log (position, part) VALUES (0, 'packages')`,
  ...logged("advisory_package", "packages", packageKey),
  ...logged("cve", "signals", "id", "cvss IS NOT NULL"),
  ...logged("sighting", "signals", "cve_id", "honeypot"),
  ...logged("release_scan", "verdicts", packageKey),
  ...logged("malware_decision", "verdicts", packageKey),
  ...logged("registry_listing", "listings", `${packageKey} || ' ' || registry`),
]

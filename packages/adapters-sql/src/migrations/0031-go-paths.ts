const spelt = `ecosystem = 'Go' AND name <> lower(name)`

const approvalKey = `encode(sha256(${[
  "org_id",
  "user_id",
  "device_id",
  "ecosystem",
  "lower(package_name)",
  "package_version",
]
  .map((part) => `convert_to(coalesce(${part}::text, ''), 'UTF8')`)
  .join(" || decode('00', 'hex') || ")}), 'hex')`

/** Go paths are kept in lower case. */
export const goPaths: ReadonlyArray<string> = [
  // A record may name a module under two spellings, each with ranges of its own.
  `WITH old AS (
    DELETE FROM advisory_package
    WHERE ecosystem = 'Go' AND advisory_id IN (SELECT advisory_id FROM advisory_package WHERE ${spelt})
    RETURNING ecosystem, lower(name) AS name, advisory_id, malware, cve_ids, advisory
  ), merged AS (
    SELECT name, advisory_id, bool_or(malware) AS malware, jsonb_agg(advisory) AS parts FROM old GROUP BY name, advisory_id
  )
  INSERT INTO advisory_package (ecosystem, name, advisory_id, malware, cve_ids, advisory)
  SELECT DISTINCT ON (name, advisory_id) ecosystem, name, advisory_id, merged.malware, cve_ids,
    advisory || jsonb_build_object(
      'malware', merged.malware,
      'versions', jsonb_path_query_array(parts, 'strict $[*].versions[*]'),
      'ranges', jsonb_path_query_array(parts, 'strict $[*].ranges[*]'))
  FROM old JOIN merged USING (name, advisory_id)
  ORDER BY name, advisory_id, (advisory ->> 'cvss')::float8 DESC NULLS LAST`,

  `WITH old AS (DELETE FROM report_trace WHERE ${spelt} RETURNING *)
  INSERT INTO report_trace (ecosystem, name, advisory_id, campaign, indicators)
  SELECT ecosystem, lower(name), advisory_id, campaign, indicators FROM old ON CONFLICT DO NOTHING`,

  // Of two decisions on one release, the one that calls it malicious stays, and else the later.
  `DELETE FROM malware_decision a USING malware_decision b
  WHERE a.ecosystem = 'Go' AND (b.ecosystem, lower(b.name), b.version) = ('Go', lower(a.name), a.version)
    AND (a.verdict = 'MALICIOUS', a.decided_at, a.name) < (b.verdict = 'MALICIOUS', b.decided_at, b.name)`,
  `UPDATE malware_decision SET name = lower(name) WHERE ${spelt}`,

  // Asking again must find the request that is pending. Of several spellings the first takes the key, and all stay.
  `UPDATE approval a SET request_key = folded.key FROM (
    SELECT DISTINCT ON (key) id, key FROM approval, ${approvalKey} AS key
    WHERE status = 'pending' AND ecosystem = 'Go' ORDER BY key, request_key = key DESC, created_at
  ) AS folded WHERE a.id = folded.id`,
  `UPDATE exception_request r SET subject = folded.key FROM (
    SELECT DISTINCT ON (org_id, scope, scope_ref, key) id, key
    FROM exception_request, replace(subject, package_name, lower(package_name)) AS key
    WHERE status = 'pending' AND subject LIKE '["Go",%'
    ORDER BY org_id, scope, scope_ref, key, subject = key DESC, position
  ) AS folded WHERE r.id = folded.id`,
]

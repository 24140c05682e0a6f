const bundlesJson = `(
  SELECT coalesce(jsonb_agg(jsonb_build_object('source', source, 'tier', tier, 'expiresAt', expires_at) ORDER BY rank), '[]')
  FROM (
    SELECT 1, 'user', u.global_intel_tier, (extract(epoch FROM u.global_intel_expires_at) * 1000)::float8
    UNION ALL SELECT 2, 'team', t.global_intel_tier, NULL
      FROM team_member m JOIN team t ON t.id = m.team_id WHERE m.user_id = u.id
    UNION ALL SELECT 3, 'org', o.global_intel_tier, NULL
  ) AS grants (rank, source, tier, expires_at)
  WHERE tier IS NOT NULL)`

/** Builds a `Member` from `app_user u` joined with `organization o`. */
export const memberJson = `jsonb_build_object(
  'userId', u.id, 'orgId', u.org_id, 'role', u.role, 'tier', coalesce(u.tier, o.tier), 'orgTier', o.tier,
  'serviceAccount', u.password_hash IS NULL, 'bundles', ${bundlesJson},
  'teams', (SELECT coalesce(jsonb_agg(jsonb_build_object('teamId', team_id, 'role', role) ORDER BY team_id), '[]')
            FROM team_member WHERE user_id = u.id))`

export const accountsAndDevices: ReadonlyArray<string> = [
  `ALTER TABLE enrollment_token ADD team_id uuid REFERENCES team ON DELETE SET NULL`,
  // The tokens of a disabled or moved issuer would work again once that was undone.
  `UPDATE enrollment_token t SET expires_at = now() FROM app_user u
    WHERE t.issued_by = u.id AND t.redeemed_at IS NULL AND t.expires_at > now()
      AND (u.disabled OR (u.org_id <> t.org_id AND u.role <> 'global_admin'))`,
  // A key that was made for an organisation, and has none now, outlived it.
  `UPDATE internal_key k SET revoked_at = now(), epoch = epoch + 1
    WHERE org_id IS NULL AND revoked_at IS NULL AND k.id::text IN (
      SELECT target FROM admin_log WHERE action = 'internal_key.create' AND detail ->> 'org_id' IS NOT NULL)`,
  // A tenant admin's word on the scan of a private package, as {verdict, reason, decidedAt}.
  `ALTER TABLE release_scan ADD review jsonb`,
]

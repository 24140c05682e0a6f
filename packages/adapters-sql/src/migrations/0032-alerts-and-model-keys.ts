export const alertsAndModelKeys: ReadonlyArray<string> = [
  // What a tenant's targets were lately told, so that no replica repeats it. The key is a hash.
  `CREATE TABLE told_news (
    org_id uuid REFERENCES organization ON DELETE CASCADE,
    key text,
    told_at timestamptz NOT NULL,
    PRIMARY KEY (org_id, key)
  )`,
  `CREATE INDEX ON told_news (told_at)`,

  // A key from before these columns has no owner, so only tenant admins change it.
  `ALTER TABLE model_key ADD added_by uuid, ADD model text`,
  // Apart from the key, which may be in Vault. The fingerprint tells whether the slot still holds the key that failed.
  `CREATE TABLE model_failure (
    org_id uuid REFERENCES organization ON DELETE CASCADE,
    platform text,
    vendor text,
    fingerprint text NOT NULL,
    detail text NOT NULL,
    failed_at timestamptz NOT NULL,
    PRIMARY KEY (org_id, platform, vendor)
  )`,
]

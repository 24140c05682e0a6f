const revocation = "ADD revoked_by uuid, ADD revoked_at timestamptz, ADD revocation_reason text"

export const decisions: ReadonlyArray<string> = [
  // Logs, entries and requests go on naming a user or a team that has left the organisation.
  `CREATE TABLE former_name (
    org_id uuid REFERENCES organization ON DELETE CASCADE,
    id uuid,
    kind text NOT NULL,
    name text NOT NULL,
    PRIMARY KEY (id, org_id)
  )`,
  // Its arguments are the kind, and the column that holds the name. Nothing is kept when the organisation goes too.
  `CREATE FUNCTION keep_former_name() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO former_name
    SELECT o.id, OLD.id, TG_ARGV[0], to_jsonb(OLD) ->> TG_ARGV[1] FROM organization o
    WHERE o.id = OLD.org_id AND OLD.org_id IS DISTINCT FROM NEW.org_id
    ON CONFLICT (id, org_id) DO UPDATE SET name = excluded.name;
    RETURN NULL;
  END $$`,
  `CREATE TRIGGER user_left AFTER DELETE OR UPDATE OF org_id ON app_user
    FOR EACH ROW EXECUTE FUNCTION keep_former_name('user', 'email')`,
  `CREATE TRIGGER team_left AFTER DELETE ON team FOR EACH ROW EXECUTE FUNCTION keep_former_name('team', 'name')`,
  `INSERT INTO former_name
    SELECT org_id, target::uuid, 'user', detail ->> 'email' FROM admin_log
    WHERE action = 'user.remove' AND detail ->> 'email' IS NOT NULL AND org_id IN (SELECT id FROM organization)
    ON CONFLICT DO NOTHING`,

  // origin is the exception request or the approval that wrote the entry, as {kind, id}.
  `ALTER TABLE allowlist_entry ADD reason text, ADD origin jsonb`,
  // An approval that another's entry let through also names that entry, but did not write it.
  `UPDATE allowlist_entry e
    SET origin = jsonb_build_object('kind', 'approval', 'id', a.id), reason = a.decision_reason
    FROM approval a
    WHERE a.entry_id = e.entry_id AND a.decision_reason IS DISTINCT FROM 'An allowlist entry allows this release'`,
  `UPDATE allowlist_entry e
    SET origin = jsonb_build_object('kind', 'exception', 'id', r.id), reason = coalesce(r.decision_reason, r.reason)
    FROM exception_request r WHERE r.entry_id = e.entry_id`,

  `ALTER TABLE exception_request ${revocation}`,
  `ALTER TABLE approval ${revocation}`,
  `CREATE INDEX ON exception_request (entry_id) WHERE entry_id IS NOT NULL`,
  `CREATE INDEX ON approval (entry_id) WHERE entry_id IS NOT NULL`,
]

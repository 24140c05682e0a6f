import { instant } from "../../database/instant.ts"

/** Selects a `KeptEntry`. */
export const entryColumns = `
  entry_id, package_name, version, ecosystem, target_kind, scope, scope_ref, verdict, overridable,
  ${instant("expires_at")} AS expires_at, malicious_ack_at IS NOT NULL AS malicious_override_ack, malicious_ack_by,
  ${instant("malicious_ack_at")} AS malicious_ack_at, created_by, ${instant("created_at")} AS created_at, reason, origin`

/** Selects what an allow accepts. */
export const acceptedColumn = `CASE verdict WHEN 'allow' THEN
  coalesce(accepted, jsonb_build_object('before', floor(extract(epoch FROM created_at) * 1000))) END AS accepted`

import { Schema, Struct } from "effect"
import { extended, OpenStruct, open } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import { TargetKind } from "../../policy/facts/facts.ts"
import { LoggedDecision, type LoggedEntry, ReasonCategory } from "./audit-log.ts"

const Strings = Schema.Array(Schema.String)

const adminFields = {
  user_id: Schema.NullOr(Schema.String),
  rule_id: Schema.NullOr(Schema.String),
  matching_rules: Schema.Array(OpenStruct({ rule_id: Schema.String, name: Schema.String, priority: Schema.Int })),
  mpi_signals: Strings,
  mpi_confidence: Schema.Finite,
  ps_oss_score: Schema.NullOr(Schema.Int),
  notifications_sent: Strings,
  build_context: Schema.Record(Schema.String, Schema.String),
}

export const AuditRow = Schema.Struct({
  ...open({
    log_id: Schema.String,
    package_name: Schema.String,
    package_version: Schema.String,
    ecosystem: Schema.String,
    action_taken: Schema.String,
    target_kind: TargetKind,
    created_at: Instant,
    reason_category: ReasonCategory,
    ...Struct.map(adminFields, Schema.optionalKey),
  }),
  ...extended({
    reason: Schema.NullOr(Schema.String),
    entry_id: Schema.NullOr(Schema.String),
    decision: LoggedDecision,
  }),
}).annotate({ identifier: "FirewallAuditRow" })
type AuditRow = typeof AuditRow.Type

/** Lists the visible fields one by one, so that a detail added to the log later stays hidden from members. */
export const memberView = (entry: LoggedEntry): AuditRow => ({
  log_id: entry.logId,
  package_name: entry.name,
  package_version: entry.version,
  ecosystem: entry.ecosystem,
  action_taken: entry.action,
  target_kind: entry.targetKind,
  created_at: entry.createdAt,
  reason_category: entry.detail.reason_category ?? "Policy rule",
})

export const adminView = (entry: LoggedEntry): AuditRow => {
  const { detail } = entry
  const { kind, id = null, reason = null } = detail.decided_by ?? {}
  return {
    ...memberView(entry),
    user_id: entry.userId,
    rule_id: kind === "rule" ? id : null,
    matching_rules: detail.matching_rules ?? [],
    mpi_signals: detail.mpi_signals ?? [],
    mpi_confidence: detail.mpi_confidence ?? 0,
    ps_oss_score: detail.ps_oss_score ?? null,
    notifications_sent: detail.notifications_sent ?? [],
    build_context: detail.build_context ?? {},
    reason,
    ...(detail.decision && { decision: detail.decision }),
    entry_id: detail.entry_id ?? (kind === "rule" ? null : id),
  }
}

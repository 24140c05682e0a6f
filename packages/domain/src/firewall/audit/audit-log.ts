import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import type { Action } from "../../policy/action.ts"
import { Scope } from "../../policy/cascade.ts"
import type { DecidedBy } from "../../policy/decide.ts"
import type { TargetKind } from "../../policy/facts/facts.ts"
import type { Rule } from "../../policy/rules/rule.ts"

export const ReasonCategory = Schema.Literals([
  "Malware indicators",
  "Vulnerability",
  "Package reputation",
  "Policy rule",
])
export type ReasonCategory = typeof ReasonCategory.Type

export type AllowlistEvent =
  "allowlist.malicious_indeterminate_pass" | "allowlist.malicious_override" | "allowlist.delete_denied_hard_block"

export type DecisionEvent = `${"exception" | "approval"}.${"approved" | "rejected" | "revoked"}`

/** People are recorded under the names that they had at the time of the decision. */
export const LoggedDecision = OpenStruct({
  request_id: Schema.String,
  by: Schema.String,
  asked_by: Schema.String,
  scope: Scope,
  for: Schema.String,
  reason: Schema.NullOr(Schema.String),
})

/** What a decision rested on, as it was then: rules get renamed and advisories withdrawn. */
export interface AuditDetail {
  readonly reason_category?: ReasonCategory
  readonly decided_by?: DecidedBy
  readonly matching_rules?: ReadonlyArray<Pick<Rule, "rule_id" | "name" | "priority">>
  readonly mpi_signals?: ReadonlyArray<string>
  readonly mpi_confidence?: number
  readonly ps_oss_score?: number
  readonly notifications_sent?: ReadonlyArray<string>
  /** Where the call came from, such as a device or a repository. */
  readonly build_context?: Readonly<Record<string, string>>
  readonly entry_id?: string
  readonly decision?: typeof LoggedDecision.Type
}

/** One verdict, as the audit log keeps it. */
export interface AuditEntry {
  readonly orgId: string
  readonly userId: string | null
  readonly targetKind: TargetKind
  readonly ecosystem: string
  readonly name: string
  readonly version: string
  readonly action: Action | AllowlistEvent | DecisionEvent
  readonly detail: AuditDetail
}

export interface LoggedEntry extends AuditEntry {
  readonly logId: string
  readonly createdAt: string
}

interface AuditQuery extends PageRequest {
  readonly user_id?: string
  readonly action_taken?: string
  readonly package_name?: string
  /** In epoch milliseconds. */
  readonly since?: number
  readonly before?: number
  readonly countUpTo: number
}

/** An `AuditSink` that can be read back. */
export class AuditLog extends Context.Service<
  AuditLog,
  {
    /** Returns once the entries are on disk. */
    append(entries: ReadonlyArray<AuditEntry>): Effect.Effect<void, Unavailable>
    /** Newest first. */
    list(orgId: string, query: AuditQuery): Effect.Effect<Page<LoggedEntry>, Unavailable>
  }
>()("glacis/firewall/AuditLog") {}

import type { Member } from "../../kernel/access/caller.ts"
import type { Linkage } from "../../kernel/errors.ts"
import type { AllowlistEvent, AuditEntry } from "../audit/audit-log.ts"
import type { StoredEntry } from "./entry.ts"

export const entryEvent = (
  action: AllowlistEvent,
  { orgId, userId }: Pick<Member, "orgId" | "userId">,
  entry: StoredEntry,
  linkage?: Linkage,
): AuditEntry => ({
  orgId,
  userId,
  targetKind: entry.target_kind,
  ecosystem: entry.ecosystem ?? "*",
  name: entry.package_name,
  version: entry.version ?? "*",
  action,
  detail: {
    entry_id: entry.entry_id,
    ...(linkage && { reason_category: "Malware indicators", mpi_signals: [...linkage.sources, ...linkage.signals] }),
  },
})

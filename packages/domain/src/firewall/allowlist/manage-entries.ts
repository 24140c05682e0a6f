import { Clock, Effect, Schema } from "effect"
import { type AdminAction, audited } from "../../access/admin-log.ts"
import { memberOf } from "../../access/caller.ts"
import { useCase } from "../../access/use-case.ts"
import { OpenStruct } from "../../access/visibility.ts"
import { Forbidden, NotFound } from "../../errors.ts"
import { PageOf, pageFields } from "../../paging.ts"
import { Text, Uuid } from "../../text.ts"
import { settleApprovals } from "../approvals/settle.ts"
import { AuditLog } from "../audit-log.ts"
import { administers } from "../authority.ts"
import { Scope } from "../cascade.ts"
import { actingIn, tenantField } from "../tenant.ts"
import { allowlistAdmins, tierRefusal } from "./access.ts"
import { AllowlistStore } from "./allowlist-store.ts"
import { StoredEntry } from "./entry.ts"
import { entryEvent } from "./entry-event.ts"
import { EntryInput, toDraft } from "./entry-input.ts"
import { writeEntry } from "./write-entries.ts"

export const listEntries = useCase({
  name: "listAllowlistEntries",
  summary: "List the tenant's allowlist entries",
  policy: allowlistAdmins,
  input: Schema.Struct({
    scope: Schema.optionalKey(Scope),
    scope_ref: Schema.optionalKey(Text(128)),
    package_name: Schema.optionalKey(Text(512)),
    ...pageFields(),
    ...tenantField,
  }),
  output: PageOf(StoredEntry),
  run: Effect.fnUntraced(function* (query, { caller }) {
    const { orgId } = yield* actingIn(caller, query.org_id)
    return yield* (yield* AllowlistStore).list(orgId, query)
  }),
})

const logged = (action: AdminAction["action"], orgId: string, entry: StoredEntry): AdminAction => ({
  action,
  orgId,
  target: entry.entry_id,
  detail: entry,
})

export const addEntry = useCase({
  name: "addAllowlistEntry",
  summary: "Allow or block a package at one scope",
  policy: allowlistAdmins,
  input: Schema.Struct({ ...EntryInput.fields, ...tenantField }),
  output: StoredEntry,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const admin = yield* actingIn(caller, input.org_id)
    const draft = yield* toDraft(input, admin.orgTier, yield* Clock.currentTimeMillis)
    const entry = yield* audited(caller, writeEntry(admin, draft), (it) => logged("allowlist.create", admin.orgId, it))
    if (entry.verdict === "allow") yield* settleApprovals(admin.orgId, admin.userId, [entry.entry_id])
    return entry
  }),
})

const entryNotFound = (): NotFound => new NotFound({ detail: "Allowlist entry not found" })

export const deleteEntry = useCase({
  name: "deleteAllowlistEntry",
  summary: "Delete an allowlist entry. A floor needs force and a global admin.",
  policy: allowlistAdmins,
  input: Schema.Struct({ entry_id: Uuid, force: Schema.optionalKey(Schema.Boolean) }),
  output: OpenStruct({ entry_id: Schema.String, deleted: Schema.Boolean }),
  run: Effect.fnUntraced(function* ({ entry_id, force }, { caller }) {
    const store = yield* AllowlistStore
    const entry = yield* store.find(entry_id)
    if (entry === undefined || !administers(yield* memberOf(caller), entry.org_id)) return yield* entryNotFound()
    const admin = yield* actingIn(caller, entry.org_id)
    const refusal = tierRefusal(admin.orgTier, entry.scope)
    if (refusal !== undefined) return yield* refusal
    if (!entry.overridable && !(force && admin.role === "global_admin")) {
      yield* (yield* AuditLog).append([entryEvent("allowlist.delete_denied_hard_block", admin, entry)])
      return yield* new Forbidden({ detail: "This entry is a floor. Only a global admin can delete it, with force." })
    }
    const removal = store.writing(admin.orgId, (writer) => writer.remove(entry_id))
    const deleted = yield* audited(
      caller,
      Effect.filterOrFail(removal, (found) => found, entryNotFound),
      () => logged("allowlist.delete", admin.orgId, entry),
    )
    return { entry_id, deleted }
  }),
})

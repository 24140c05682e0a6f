import { Clock, Effect, Schema, Struct } from "effect"
import { type AdminAction, audited } from "../../identity/admin-log.ts"
import { holderName } from "../../identity/directory.ts"
import { actingIn, tenantField } from "../../identity/tenant.ts"
import { memberOf } from "../../kernel/access/caller.ts"
import { administers } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden, NotFound } from "../../kernel/errors.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { extended, OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Text, Uuid } from "../../kernel/text.ts"
import { Scope } from "../../policy/cascade.ts"
import { settleApprovals } from "../approvals/settle.ts"
import { AuditSink } from "../audit/audit-sink.ts"
import { allowlistAdmins, tierRefusal } from "./access.ts"
import { AllowlistStore } from "./allowlist-store.ts"
import { EntryOrigin, StoredEntry } from "./entry.ts"
import { entryEvent } from "./entry-event.ts"
import { EntryInput, namedHolder, toDraft } from "./entry-input.ts"
import { holdersAmong } from "./holders.ts"
import { whyInert } from "./inert-entries.ts"
import { writeEntry } from "./write-entries.ts"

const ListedEntry = Schema.Struct({
  ...StoredEntry.fields,
  ...extended({
    origin: Schema.NullOr(EntryOrigin),
    /** Why the entry can never apply. */
    matches_nothing: Schema.NullOr(Schema.String),
  }),
})

const inertIds = Effect.fnUntraced(function* (orgId: string) {
  const allowlistStore = yield* AllowlistStore
  const entries = yield* allowlistStore.all(orgId)
  return entries.filter(yield* whyInert(orgId, entries)).map(({ entry_id }) => entry_id)
})

export const listEntries = useCase({
  name: "listAllowlistEntries",
  summary: "List the tenant's allowlist entries",
  policy: allowlistAdmins,
  input: Schema.Struct({
    scope: Schema.optionalKey(Scope),
    scope_ref: Schema.optionalKey(Text(128)),
    package_name: Schema.optionalKey(Text(512)),
    matches_nothing: Schema.optionalKey(Schema.Boolean.annotate({ description: "True keeps to such entries" })),
    ...pageFields(),
    ...tenantField,
  }),
  output: PageOf(ListedEntry),
  run: Effect.fnUntraced(function* (query, { caller }) {
    const allowlistStore = yield* AllowlistStore
    const { orgId } = yield* actingIn(caller, query.org_id)
    const filter = { ...query, ...(query.matches_nothing && { ids: yield* inertIds(orgId) }) }
    const { items, total } = yield* allowlistStore.list(orgId, filter)
    const why = yield* whyInert(orgId, items)
    return { items: items.map((entry) => ({ ...entry, matches_nothing: why(entry) })), total }
  }),
})

const logged = (action: AdminAction["action"], orgId: string, entry: StoredEntry, holder: string): AdminAction => ({
  action,
  orgId,
  target: entry.entry_id,
  detail: { for: holder, ...Struct.pick(entry, Struct.keys(StoredEntry.fields)) },
})

export const addEntry = useCase({
  name: "addAllowlistEntry",
  summary: "Allow or block a package at one scope",
  policy: allowlistAdmins,
  input: Schema.Struct({ ...EntryInput.fields, ...tenantField }),
  output: StoredEntry,
  run: Effect.fnUntraced(function* (input, { caller }) {
    const admin = yield* actingIn(caller, input.org_id)
    const { orgId, orgTier } = admin
    const [findHolder, now] = [yield* holdersAmong(orgId, namedHolder(input)), yield* Clock.currentTimeMillis]
    const draft = yield* toDraft(input, { orgTier, findHolder, now })
    const holder = yield* holderName(orgId, draft)
    const entry = yield* audited(caller, writeEntry(admin, draft), (it) =>
      logged("allowlist.create", orgId, it, holder),
    )
    if (entry.verdict === "allow") yield* settleApprovals(caller, orgId, [entry.entry_id])
    return entry
  }),
})

const entryNotFound = (): NotFound => new NotFound({ detail: "Allowlist entry not found" })

export const deleteEntry = useCase({
  name: "deleteAllowlistEntry",
  summary: "Delete an allowlist entry. A floor that can match needs force and a global admin.",
  policy: allowlistAdmins,
  input: Schema.Struct({ entry_id: Uuid, force: Schema.optionalKey(Schema.Boolean) }),
  output: OpenStruct({ entry_id: Schema.String, deleted: Schema.Boolean }),
  run: Effect.fnUntraced(function* ({ entry_id, force }, { caller }) {
    const store = yield* AllowlistStore
    const entry = yield* store.find(entry_id)
    if (entry === undefined || !administers(yield* memberOf(caller), entry.org_id)) return yield* entryNotFound()
    const admin = yield* actingIn(caller, entry.org_id)
    // An entry that can never match has no effect, so the tier check does not apply to it.
    const isInert = (yield* whyInert(admin.orgId, [entry]))(entry) !== null
    const refusal = isInert ? undefined : tierRefusal(admin.orgTier, entry.scope)
    if (refusal !== undefined) return yield* refusal
    const auditSink = yield* AuditSink
    if (!isInert && !entry.overridable && !(force && admin.role === "global_admin")) {
      yield* auditSink.append([entryEvent("allowlist.delete_denied_hard_block", admin, entry)])
      return yield* new Forbidden({ detail: "This entry is a floor. Only a global admin can delete it, with force." })
    }
    const removal = store.writing(admin.orgId, (writer) => writer.remove(entry_id, admin.userId, null))
    const holder = yield* holderName(admin.orgId, entry)
    const deleted = yield* audited(
      caller,
      Effect.filterOrFail(removal, (found) => found, entryNotFound),
      () => logged("allowlist.delete", admin.orgId, entry, holder),
    )
    return { entry_id, deleted }
  }),
})

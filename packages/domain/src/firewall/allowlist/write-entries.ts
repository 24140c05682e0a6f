import { Array as Arrays, Clock, Effect, Result } from "effect"
import type { Member } from "../../kernel/access/caller.ts"
import { Refused, Unavailable } from "../../kernel/errors.ts"
import { plural } from "../../kernel/text.ts"
import type { Scope } from "../../policy/cascade.ts"
import type { AuditEntry } from "../audit/audit-log.ts"
import { AuditSink } from "../audit/audit-sink.ts"
import { withAcceptance } from "./accepting.ts"
import { AllowlistStore, type AllowlistWriter } from "./allowlist-store.ts"
import { type EntryDraft, isLive, type StoredEntry } from "./entry.ts"
import { entryEvent } from "./entry-event.ts"
import { asStored, type Screened, screen } from "./malicious-gate.ts"

/** Who writes, and into which tenant. Whether they may is for the caller to check. */
export type Author = Pick<Member, "orgId" | "userId">

const capacity: Readonly<Record<Scope, number>> = { org: 50_000, team: 200, user: 5000, endpoint: 5000 }

type Written = Result.Result<StoredEntry, NonNullable<Screened["refusal"]> | Unavailable>

/**
 * Makes the step that admits a screened draft, or refuses it when its scope is full. Each scope is counted in the
 * database once, and in memory after that.
 */
const admitting = (writer: AllowlistWriter) => {
  const held = new Map<string, number>()
  return Effect.fnUntraced(function* (item: Screened) {
    const { draft, refusal } = item
    if (refusal !== undefined) return yield* refusal
    const key = `${draft.scope} ${draft.scope_ref}`
    const before = held.get(key) ?? (yield* writer.count(draft))
    const after = before + Number(isLive(draft, yield* Clock.currentTimeMillis))
    const fits = after <= capacity[draft.scope]
    held.set(key, fits ? after : before)
    if (!fits) {
      const limit = plural(capacity[draft.scope], "entry", "entries")
      return yield* new Refused({ detail: `The ${draft.scope} allowlist is full: it holds at most ${limit}` })
    }
    return asStored(item)
  })
}

/**
 * Inserts in one statement where possible, since the embedded engine serves no one else meanwhile. If the database
 * refuses it, each half is retried under its own savepoint, until the faulty rows are found.
 */
const store = Effect.fnUntraced(function* (
  writer: AllowlistWriter,
  userId: string,
  items: ReadonlyArray<Screened>,
): Effect.fn.Return<ReadonlyArray<Written>> {
  const admit = admitting(writer)
  const admitted = yield* Effect.forEach(items, (item) => Effect.result(admit(item)))
  const drafts = Arrays.getSuccesses(admitted)
  const inserted = yield* Effect.result(drafts.length === 0 ? Effect.succeed([]) : writer.insert(drafts, userId))
  if (Result.isSuccess(inserted)) {
    const entries = [...inserted.success]
    return admitted.map(
      Result.flatMap(() =>
        Result.fromNullishOr(entries.shift(), () => new Unavailable({ detail: "The database gave no entry back" })),
      ),
    )
  }
  if (items.length === 1) return [Result.fail(inserted.failure)]
  const halves = Arrays.chunksOf(items, Math.ceil(items.length / 2))
  return (yield* Effect.forEach(halves, (half) => store(writer, userId, half))).flat()
})

const passEvents = (author: Author, { linkage }: Screened, written: Written): ReadonlyArray<AuditEntry> => {
  if (linkage === undefined || Result.isFailure(written)) return []
  const event = linkage.status === "exact" ? "allowlist.malicious_override" : "allowlist.malicious_indeterminate_pass"
  return [entryEvent(event, author, written.success, linkage)]
}

/**
 * The only way in which entries are added: POST, import, exceptions and approvals all end here.
 * Gives one result for each draft. It joins the caller's transaction if there is one.
 */
export const writeEntries = Effect.fnUntraced(function* (author: Author, drafts: ReadonlyArray<EntryDraft>) {
  const allowlistStore = yield* AllowlistStore
  const screened = yield* screen(author.orgId, yield* withAcceptance(drafts))
  return yield* allowlistStore.writing(
    author.orgId,
    Effect.fnUntraced(function* (writer) {
      const auditSink = yield* AuditSink
      const written = yield* store(writer, author.userId, screened)
      yield* auditSink.append(
        Arrays.zip(screened, written).flatMap(([item, result]) => passEvents(author, item, result)),
      )
      return written
    }),
  )
})

/** As `writeEntries`, for one draft whose refusal is a failure. */
export const writeEntry = Effect.fnUntraced(function* (author: Author, draft: EntryDraft) {
  const [written] = yield* writeEntries(author, [draft])
  return yield* written === undefined ? Effect.die("A draft gave no result") : Effect.fromResult(written)
})

import { Duration } from "effect"
import type { EntryDraft } from "../entry.ts"
import { asStored, type Screened } from "../malicious-gate.ts"
import { subjectKey } from "../subject.ts"

const keyOf = (entry: EntryDraft): string =>
  [subjectKey(entry), entry.target_kind, entry.scope, entry.scope_ref, entry.verdict, entry.overridable].join(" ")

/**
 * An expiry given in days falls a little later each time that its file is imported, so this much difference is ignored.
 */
const slackMillis = Duration.toMillis("1 hour")

const endTogether = ({ expires_at: one }: EntryDraft, { expires_at: other }: EntryDraft): boolean =>
  one === null || other === null ? one === other : Math.abs(Date.parse(one) - Date.parse(other)) < slackMillis

/**
 * Whether the draft accepts no finding beyond those of the stored entry. A new allow accepts whatever has become known
 * since; a row of an export does not.
 */
const acceptsNoMore = ({ accepted: wanted, firstWritten }: EntryDraft, { accepted: held }: EntryDraft): boolean =>
  !wanted ||
  "before" in wanted ||
  firstWritten !== undefined ||
  (["findings", "exploited"] as const).every((kind) =>
    wanted[kind].every((id) => held && !("before" in held) && held[kind].includes(id)),
  )

const repeats = (draft: EntryDraft, twin: EntryDraft): boolean =>
  endTogether(draft, twin) &&
  acceptsNoMore(draft, twin) &&
  (twin.malicious_override_ack || !draft.malicious_override_ack)

/** Makes a test of whether a draft adds anything to the stored entries and to the drafts admitted before it. */
export const addsTo = (stored: ReadonlyArray<EntryDraft>): ((item: Screened) => boolean) => {
  const seen = new Map<string, ReadonlyArray<EntryDraft>>()
  const note = (entry: EntryDraft) => seen.set(keyOf(entry), [...(seen.get(keyOf(entry)) ?? []), entry])
  stored.forEach(note)
  return (item) => {
    const draft = asStored(item)
    const isRepeat = seen.get(keyOf(draft))?.some((twin) => repeats(draft, twin))
    if (!isRepeat && item.refusal === undefined) note(draft)
    return !isRepeat
  }
}

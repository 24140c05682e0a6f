import { Clock, Effect, Schema } from "effect"
import { audited } from "../identity/admin-log.ts"
import { actingIn, tenantField } from "../identity/tenant.ts"
import { type ScanReview, type StoredMalwareScan, VerdictStore } from "../intel/malware/verdict-store.ts"
import type { Caller } from "../kernel/access/caller.ts"
import { forManagers } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { NotFound } from "../kernel/errors.ts"
import { PageOf, pageFields } from "../kernel/paging.ts"
import { OpenStruct, open } from "../kernel/shaping/visibility.ts"
import { FilledText, Instant, toInstant, Uuid } from "../kernel/text.ts"
import { Decided, Suspect, toSuspect } from "./review.ts"

const PrivateSuspect = Schema.Struct({
  ...Suspect.fields,
  ...open({ review: Schema.NullOr(OpenStruct({ verdict: Decided, reason: Schema.String, decided_at: Instant })) }),
})

const toPrivateSuspect = (scan: StoredMalwareScan): typeof PrivateSuspect.Type => ({
  ...toSuspect(scan),
  review: scan.review ? { ...scan.review, decided_at: scan.review.decidedAt } : null,
})

export const listPrivateSuspects = useCase({
  name: "listPrivateSuspects",
  summary: "List the organisation's scans of private packages that came out SUSPECT, with their reviews",
  policy: forManagers,
  input: Schema.Struct({ ...tenantField, ...pageFields() }),
  output: PageOf(PrivateSuspect),
  run: Effect.fnUntraced(function* ({ org_id, ...page }, { caller }) {
    const verdictStore = yield* VerdictStore
    const { orgId } = yield* actingIn(caller, org_id)
    const { items, total } = yield* verdictStore.privateSuspects(orgId, page)
    return { total, items: items.map(toPrivateSuspect) }
  }),
})

const ByScan = Schema.Struct({ scan_id: Uuid, ...tenantField })

const saveReview = Effect.fnUntraced(function* (
  caller: Caller,
  { scan_id, org_id }: typeof ByScan.Type,
  review: ScanReview | null,
) {
  const verdictStore = yield* VerdictStore
  const { orgId } = yield* actingIn(caller, org_id)
  const save = Effect.flatMap(verdictStore.saveReview(orgId, scan_id, review), (scan) =>
    scan
      ? Effect.succeed(toPrivateSuspect(scan))
      : Effect.fail(new NotFound({ detail: "No such suspect. It may have been scanned again." })),
  )
  return yield* audited(caller, save, ({ purl }) => ({
    action: review ? "malware.review" : "malware.withdraw_review",
    orgId,
    target: purl,
    detail: review ? { verdict: review.verdict, reason: review.reason } : {},
  }))
})

export const reviewPrivateSuspect = useCase({
  name: "reviewPrivateSuspect",
  summary: "Confirm a private release as malware, or clear it, for its organisation alone",
  policy: forManagers,
  input: Schema.Struct({ ...ByScan.fields, verdict: Decided, reason: FilledText(2000) }),
  output: PrivateSuspect,
  run: Effect.fnUntraced(function* ({ verdict, reason, ...scan }, { caller }) {
    return yield* saveReview(caller, scan, { verdict, reason, decidedAt: toInstant(yield* Clock.currentTimeMillis) })
  }),
})

export const withdrawPrivateReview = useCase({
  name: "withdrawPrivateReview",
  summary: "Make a reviewed private release a suspect again",
  policy: forManagers,
  input: ByScan,
  output: PrivateSuspect,
  run: (scan, { caller }) => saveReview(caller, scan, null),
})

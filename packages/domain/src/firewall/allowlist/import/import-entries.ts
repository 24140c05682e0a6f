import { Array as Arrays, Clock, Effect, Predicate, Result, Schema } from "effect"
import { audited } from "../../../identity/admin-log.ts"
import { actingIn } from "../../../identity/tenant.ts"
import type { Member } from "../../../kernel/access/caller.ts"
import { useCase } from "../../../kernel/access/use-case.ts"
import type { DomainError } from "../../../kernel/errors.ts"
import { extended, OpenStruct, open } from "../../../kernel/shaping/visibility.ts"
import { settleApprovals } from "../../approvals/settle.ts"
import { withAcceptance } from "../accepting.ts"
import { allowlistAdmins } from "../access.ts"
import { AllowlistStore } from "../allowlist-store.ts"
import type { EntryDraft } from "../entry.ts"
import { namedHolder, parseInstant, toDraft } from "../entry-input.ts"
import { holdersAmong } from "../holders.ts"
import { LinkageView } from "../linkage.ts"
import { screen } from "../malicious-gate.ts"
import { writeEntries } from "../write-entries.ts"
import type { ImportRow } from "./allowlist-csv.ts"
import { decodeRow, ImportInput, readRows } from "./import-rows.ts"
import { addsTo } from "./repeats.ts"

interface Place {
  readonly index: number
  readonly row: ImportRow
}

type Placed<Value> = Place & { readonly value: Value }

type Rejection = Placed<DomainError>

const sortOut = <Value>(
  outcomes: ReadonlyArray<readonly [Place, Result.Result<Value, DomainError>]>,
): readonly [ReadonlyArray<Placed<Value>>, ReadonlyArray<Rejection>] =>
  Arrays.separate(
    outcomes.map(([place, outcome]) =>
      Result.mapBoth(outcome, {
        onSuccess: (value) => ({ ...place, value }),
        onFailure: (value) => ({ ...place, value }),
      }),
    ),
  )

const stepEach = <Item extends Place, Value>(
  items: ReadonlyArray<Item>,
  step: (item: Item) => Effect.Effect<Value, DomainError>,
) =>
  Effect.map(
    Effect.forEach(items, (item) => Effect.result(step(item))),
    (outcomes) => sortOut(Arrays.zip(items, outcomes)),
  )

/** Looks for repeats under the writers' lock, so that a file which is sent twice at once is stored once. */
const writeNew = (admin: Member, drafts: ReadonlyArray<Placed<EntryDraft>>) =>
  AllowlistStore.use((store) =>
    store.writing(
      admin.orgId,
      Effect.fnUntraced(function* (writer) {
        const isNew = addsTo(yield* writer.named(drafts.map(({ value }) => value.package_name)))
        const screened = yield* screen(admin.orgId, yield* withAcceptance(drafts.map(({ value }) => value)))
        const fresh = Arrays.zip(drafts, screened).flatMap(([place, item]) => (isNew(item) ? place : []))
        const outcomes = yield* writeEntries(
          admin,
          fresh.map(({ value }) => value),
        )
        const [stored, refused] = sortOut(Arrays.zip(fresh, outcomes))
        const malware = stored
          .filter(({ value }) => value.malicious_override_ack)
          .map(({ index, value: { package_name, version } }) => ({ index, package_name, version }))
        return { stored, refused, malware, skipped: drafts.length - fresh.length }
      }),
    ),
  )

const textAt = ({ fields }: ImportRow, name: string): string | null =>
  Predicate.hasProperty(fields, name) && Predicate.isString(fields[name]) ? fields[name].slice(0, 512) : null

const leftOut = (rejections: ReadonlyArray<Rejection>) => {
  const [flagged, errors] = Arrays.separate(
    rejections
      .toSorted((a, b) => a.index - b.index)
      .map(({ index, row, value: error }) => {
        const place = { index, package_name: textAt(row, "package_name") }
        const reason = (row.line === undefined ? "" : `Line ${row.line}: `) + error.detail
        return error._tag === "NeedsAcknowledgement"
          ? Result.succeed({ ...place, version: textAt(row, "version"), linkage: error.linkage })
          : Result.fail({
              ...place,
              reason,
              ...(error._tag === "Refused" && error.linkage && { linkage: error.linkage }),
            })
      }),
  )
  return { failed: errors.length, errors, flagged }
}

const placeFields = { index: Schema.Int, package_name: Schema.NullOr(Schema.String) }
const releaseFields = { ...placeFields, version: Schema.NullOr(Schema.String) }

export const importEntries = useCase({
  name: "importAllowlist",
  summary: "Append the entries of JSON or CSV that are not there yet. Each row passes or fails alone.",
  policy: allowlistAdmins,
  input: ImportInput,
  output: Schema.Struct({
    ...open({
      status: Schema.Literal("ok"),
      imported: Schema.Int,
      failed: Schema.Int,
      errors: Schema.Array(
        OpenStruct({ ...placeFields, reason: Schema.String, linkage: Schema.optionalKey(LinkageView) }),
      ),
      flagged: Schema.Array(OpenStruct({ ...releaseFields, linkage: LinkageView })),
    }),
    ...extended({
      /** Rows that were there already. */
      skipped: Schema.Int,
      /** Imported rows that acknowledged a malicious release, which can now be installed. */
      malware_allowed: Schema.Array(OpenStruct(releaseFields)),
    }),
  }),
  run: Effect.fnUntraced(function* (input, { caller }) {
    const admin = yield* actingIn(caller, input.org_id)
    const { orgId, orgTier } = admin
    const rows = (yield* readRows(input)).map((row, index) => ({ index, row }))
    const [decoded, unreadable] = yield* stepEach(rows, ({ row }) => decodeRow(row))
    const findHolder = yield* holdersAmong(
      orgId,
      decoded.flatMap(({ value }) => namedHolder(value)),
    )
    const now = yield* Clock.currentTimeMillis
    const [drafts, invalid] = yield* stepEach(decoded, ({ value }) =>
      Effect.map(toDraft(value, { orgTier, findHolder, now }), (draft) =>
        value.created_at ? { ...draft, firstWritten: parseInstant(value.created_at) } : draft,
      ),
    )
    const { stored, refused, malware, skipped } = yield* audited(caller, writeNew(admin, drafts), (written) => ({
      action: "allowlist.import",
      orgId,
      target: orgId,
      detail: {
        imported: written.stored.length,
        ...(written.malware.length > 0 && {
          malware_allowed: written.malware.map(({ package_name, version }) => `${package_name}@${version}`),
        }),
      },
    }))
    const allows = stored.flatMap(({ value }) => (value.verdict === "allow" ? value.entry_id : []))
    yield* settleApprovals(caller, orgId, allows)
    const rejections = leftOut([...unreadable, ...invalid, ...refused])
    return { status: "ok" as const, imported: stored.length, ...rejections, skipped, malware_allowed: malware }
  }),
})

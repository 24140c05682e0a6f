import { Clock, Effect, Option, Stream } from "effect"
import type { DomainError, Unavailable } from "../../../kernel/errors.ts"
import type { IndexPart, IndexRecord, IndexValues } from "../../../policy/lookup-index/records.ts"
import type { DownloadedPart, downloadIndex, getIndexChanges } from "./serve-copy.ts"
import { type DataState, entriesOf, type Terms } from "./terms.ts"

/** What a copy was made from, and under which terms it is judged by. */
export interface CopyStamp {
  readonly cursor: string
  readonly policyVersion: string
  readonly terms: Terms
  readonly data: DataState
  /** When it last had all that the server had, in epoch milliseconds. */
  readonly currentAt: number
}

interface PartUpdate {
  readonly mode: "replace" | "amend"
  readonly records: Stream.Stream<IndexRecord, DomainError>
}

export interface CopyUpdate {
  readonly stamp: CopyStamp
  /** Read in this order. A part that is left out stays as it is. */
  readonly parts: Readonly<Partial<Record<IndexPart, PartUpdate>>>
}

export interface FormerCopy {
  readonly stamp: CopyStamp
  readonly withKnownSignals: (
    records: ReadonlyArray<IndexRecord>,
  ) => Effect.Effect<ReadonlyArray<IndexRecord>, Unavailable>
}

/** A device's lookup index. Each update is one step, which a kill leaves whole or undone. */
export interface KeptCopy {
  update(
    plan: (former: FormerCopy | undefined) => Effect.Effect<CopyUpdate | undefined, DomainError>,
  ): Effect.Effect<void, DomainError>
}

type Reply = typeof getIndexChanges.output.Type

export interface CopySource {
  changes(asked: typeof getIndexChanges.input.Type): Effect.Effect<Reply, DomainError>
  page(part: DownloadedPart, after: string): Effect.Effect<typeof downloadIndex.output.Type, DomainError>
}

export interface Renewal {
  /** A download takes a while, so a command that someone waits for leaves it to others. */
  readonly mayDownload: boolean
  readonly onDownloaded?: (packages: number) => void
}

export interface Renewed {
  /** False when a download is needed and was not allowed. */
  readonly isCurrent: boolean
  readonly isDownloaded: boolean
  /** The packages whose advisories were written. */
  readonly packages: number
  readonly policy: Reply["policy"]
  /** Whether any verdict may differ from before. */
  readonly hasChanged: boolean
}

const pagesOf = (source: CopySource, part: DownloadedPart) =>
  Stream.paginate("", (after) =>
    Effect.map(source.page(part, after), (page) => [[page], Option.fromNullOr(page.next)] as const),
  )

const replacing = (records: PartUpdate["records"]): PartUpdate => ({ mode: "replace", records })

const amending = (records: ReadonlyArray<IndexRecord>): PartUpdate => ({
  mode: "amend",
  records: Stream.fromIterable(records),
})

const allVerdicts = (source: CopySource): PartUpdate =>
  replacing(Stream.flattenIterable(Stream.map(pagesOf(source, "verdicts"), ({ records }) => records)))

const policyPart = ({ policy, terms }: Reply): CopyUpdate["parts"] => {
  if (policy === undefined) return {}
  const tenant: IndexValues["tenants"] = { rules: policy.rules, entries: entriesOf(policy) }
  return { tenants: replacing(Stream.make([terms.org_id, JSON.stringify(tenant)] as const)) }
}

/** The pages are no snapshot, but each is at least as new as the cursor, and the changes after that follow. */
const wholeParts = (source: CopySource, onPage: (packages: number) => void): CopyUpdate["parts"] => {
  const signals = new Map<string, string | null>()
  const packages = Stream.map(pagesOf(source, "packages"), (page) => {
    for (const [id, json] of page.signals) signals.set(id, json)
    onPage(page.records.length)
    return page.records
  })
  return {
    packages: replacing(Stream.flattenIterable(packages)),
    signals: replacing(Stream.suspend(() => Stream.fromIterable(signals))),
    verdicts: allVerdicts(source),
  }
}

const changedParts = Effect.fnUntraced(function* (
  source: CopySource,
  former: FormerCopy,
  { terms }: Reply,
  changes: NonNullable<Reply["changes"]>,
) {
  const signals = [...new Map([...changes.signals, ...(yield* former.withKnownSignals(changes.changed_signals))])]
  const parts: CopyUpdate["parts"] = {
    ...(changes.packages.length > 0 && { packages: amending(changes.packages) }),
    ...(signals.length > 0 && { signals: amending(signals) }),
    ...((changes.verdicts_changed || terms.org_id !== former.stamp.terms.org_id) && { verdicts: allVerdicts(source) }),
  }
  return parts
})

/** Brings a device's copy up to what its server has, a page of changes at a time. */
export const renewCopy = Effect.fnUntraced(function* (
  source: CopySource,
  copy: KeptCopy,
  { mayDownload, onDownloaded }: Renewal,
) {
  let renewed: Renewed = { isCurrent: false, isDownloaded: false, packages: 0, policy: undefined, hasChanged: false }
  let hasMore = true
  const count = (packages: number): number => {
    renewed = { ...renewed, packages: renewed.packages + packages }
    return renewed.packages
  }

  const nextUpdate = Effect.fnUntraced(function* (former: FormerCopy | undefined) {
    const askedAt = yield* Clock.currentTimeMillis
    const known = former?.stamp
    const reply = yield* source.changes(known ? { cursor: known.cursor, policy_version: known.policyVersion } : {})
    const { cursor, terms, data, policy, policy_version: policyVersion, changes } = reply
    const current: CopyStamp = { cursor, policyVersion, terms, data, currentAt: askedAt }
    const step = (stamp: CopyStamp, records: CopyUpdate["parts"]): CopyUpdate => {
      const parts = { ...records, ...policyPart(reply) }
      const hasChanged = renewed.hasChanged || Object.keys(parts).length > 0
      renewed = { ...renewed, policy: policy ?? renewed.policy, hasChanged }
      return { stamp, parts }
    }

    if (former !== undefined && changes !== undefined) {
      hasMore = changes.more
      renewed = { ...renewed, isCurrent: !hasMore }
      count(changes.packages.length)
      const stamp = hasMore ? { ...former.stamp, cursor, policyVersion, terms } : current
      return step(stamp, yield* changedParts(source, former, reply, changes))
    }
    // A server that is in its first sync may send a device back to the start again, which the next renewal heeds.
    hasMore = mayDownload && !renewed.isDownloaded
    if (!hasMore) return former && step({ ...former.stamp, policyVersion, terms }, {})
    renewed = { ...renewed, isDownloaded: true }
    return step(
      current,
      wholeParts(source, (packages) => {
        const done = count(packages)
        onDownloaded?.(done)
      }),
    )
  })

  while (hasMore) yield* copy.update(nextUpdate)
  return renewed
})

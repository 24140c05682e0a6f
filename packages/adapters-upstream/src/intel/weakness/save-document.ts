import { type DocumentName, type WeaknessDocuments, WeaknessStore } from "@glacis/domain/intel/weakness/weakness-store"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { noRecords } from "../../sync/ingest.ts"

interface Edition {
  readonly date: string | null
}

interface Replacement<Name extends DocumentName> extends Edition {
  readonly name: Name
  readonly file: string
  readonly records: number
  /** The part of the stored document that this file would replace. */
  readonly replaces: (stored: WeaknessDocuments[Name]) => Edition | undefined
  readonly document: (stored: WeaknessDocuments[Name] | undefined) => WeaknessDocuments[Name]
}

/** For a catalogue that comes whole: the newest edition stays, and an empty one is a fault. */
export const saveDocument = Effect.fnUntraced(function* <Name extends DocumentName>(
  run: SyncRun,
  { name, file, date, records, replaces, document }: Replacement<Name>,
) {
  if (records === 0) return yield* noRecords(file)
  const store = yield* WeaknessStore
  const stored = yield* store.read(name)
  const storedDate = stored === undefined ? undefined : replaces(stored)?.date
  if ((date ?? "") < (storedDate ?? "")) return run.complete(storedDate ?? undefined)
  const changed = yield* store.write(name, document(stored))
  run.tally({ read: records, changed: changed ? records : 0 })
  run.complete(date ?? undefined)
})

/** Decodes a catalogue's records. One that cannot be understood is counted and skipped. */
export const readable = <Raw, Item>(
  run: SyncRun,
  records: ReadonlyArray<Raw>,
  decode: (raw: Raw) => Item | undefined,
): ReadonlyArray<Item> => {
  const items = records.map((raw) => decode(raw)).filter((item) => item !== undefined)
  run.tally({ rejected: records.length - items.length })
  return items
}

export const countIn = <Name extends DocumentName>(name: Name, count: (document: WeaknessDocuments[Name]) => number) =>
  WeaknessStore.use((store) => Effect.map(store.read(name), (stored) => (stored === undefined ? 0 : count(stored))))

export const mitreNotice = (work: string): string =>
  `${work} © The MITRE Corporation. This work is reproduced and distributed with the permission of The MITRE Corporation.`

import { CveListStore } from "@glacis/domain/intel/cve/cve-list-store"
import { CveStore } from "@glacis/domain/intel/cve/cve-store"
import { ExploitIndex, type Listed } from "@glacis/domain/intel/exploitation/exploit"
import {
  ActivityStore,
  ExploitationStore,
  type SourceLists,
} from "@glacis/domain/intel/exploitation/exploitation-store"
import { ActorSource } from "@glacis/domain/intel/exploitation/threat-actor"
import type { Unavailable } from "@glacis/domain/kernel/errors"
import type { Advisory } from "@glacis/domain/packages/advisories/advisory"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { Ecosystem } from "@glacis/domain/packages/ecosystem"
import { advisorySource } from "@glacis/domain/sync/coverage"
import { FeedFailed, type SyncError, type SyncRun } from "@glacis/domain/sync/source"
import { Array as Arrays, Effect, Predicate, type Stream } from "effect"
import { readNvdRecord } from "../../intel/cve/nvd-record.ts"
import { readOsvRecord } from "../../packages/osv-record.ts"
import { removeUncarried } from "../../packages/osv-removal.ts"
import type { FeedServices } from "../../sync/feed.ts"
import { saveInBatches } from "../../sync/ingest.ts"
import {
  readActorLine,
  readEpssLine,
  readExploitLine,
  readKevLine,
  readListedCveLine,
  readSightingLine,
} from "./records.ts"

/** All of one source's records. The stream fails, instead of ending, when one is missing or cannot be read. */
export type Records = <Item>(read: (line: unknown) => Item | undefined) => Stream.Stream<Item, FeedFailed>

type Loader = (run: SyncRun, records: Records) => Effect.Effect<unknown, SyncError, FeedServices>

const field = (line: unknown, name: string): unknown => (Predicate.hasProperty(line, name) ? line[name] : undefined)

interface Mirrored<Item> {
  readonly stored: Effect.Effect<Iterable<string>, Unavailable>
  readonly save: (batch: ReadonlyArray<Item>) => Effect.Effect<number, Unavailable>
  readonly remove: (ids: ReadonlyArray<string>) => Effect.Effect<unknown, Unavailable>
}

/**
 * A snapshot is the whole source, so records that it lacks are removed. A snapshot that lacks most of the source is a
 * fault.
 */
const mirror = Effect.fnUntraced(function* <Item extends { readonly id: string }>(
  run: SyncRun,
  items: Stream.Stream<Item, FeedFailed>,
  { stored, save, remove }: Mirrored<Item>,
) {
  const gone = new Set(yield* stored)
  const before = gone.size
  yield* saveInBatches(run, (batch: ReadonlyArray<Item>) => {
    for (const { id } of batch) gone.delete(id)
    return save(batch)
  })(items)
  if (gone.size > before / 2) {
    return yield* new FeedFailed({ detail: `the snapshot lacks ${gone.size} of ${before} records; they were kept` })
  }
  yield* Effect.forEach(Arrays.chunksOf(gone, 500), remove)
  run.tally({ changed: gone.size })
})

const advisoriesOf = (ecosystem: Ecosystem): Loader =>
  Effect.fnUntraced(function* (run, records) {
    const { save } = yield* AdvisoryStore
    const carried = new Set<string>()
    yield* saveInBatches(run, (batch: ReadonlyArray<Advisory>) => {
      for (const { id } of batch) carried.add(id)
      return save(batch)
    })(records((line) => readOsvRecord(field(line, "osv"), ecosystem)))
    yield* removeUncarried(run, ecosystem, "the snapshot", (id) => carried.has(id))
  })

const listed =
  <Item extends Listed>(
    source: string,
    read: (line: unknown) => Item | undefined,
    listingOf: (store: ExploitationStore["Service"]) => SourceLists<Item>,
  ): Loader =>
  (run, records) =>
    ExploitationStore.use((store) => {
      const { idsOf, save, remove } = listingOf(store)
      return mirror(run, records(read), { stored: idsOf(source), save, remove: (ids) => remove(source, ids) })
    })

const replaced = (
  replace: (store: CveStore["Service"], records: Records) => Effect.Effect<number, SyncError>,
): Loader =>
  Effect.fnUntraced(function* (run, records) {
    yield* run.beforeWrite
    run.tally({ changed: yield* replace(yield* CveStore, records) })
  })

const nvd: Loader = (run, records) =>
  CveStore.use(({ save }) => saveInBatches(run, save)(records((line) => readNvdRecord({ cve: field(line, "nvd") }))))

const cveList: Loader = (run, records) =>
  CveListStore.use(({ save }) => saveInBatches(run, save)(records(readListedCveLine)))

const sightings: Loader = (run, records) =>
  ActivityStore.use(({ saveSightings }) => saveInBatches(run, saveSightings)(records(readSightingLine)))

/** By source. OSV's and NVD's records are read by the code that reads their feeds. */
export const loaders: ReadonlyMap<string, Loader> = new Map([
  ...Ecosystem.literals.map((ecosystem) => [advisorySource(ecosystem), advisoriesOf(ecosystem)] as const),
  ...ExploitIndex.literals.map((name) => [name, listed(name, readExploitLine, ({ exploits }) => exploits)] as const),
  ...ActorSource.literals.map((name) => [name, listed(name, readActorLine, ({ actors }) => actors)] as const),
  ["kev", replaced((store, records) => store.replaceKev(records(readKevLine)))],
  ["epss", replaced((store, records) => store.replaceEpss(records(readEpssLine)))],
  ["nvd", nvd],
  ["cvelist", cveList],
  ["sightings", sightings],
])

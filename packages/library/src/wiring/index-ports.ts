import type { LookupIndex } from "@glacis/adapters-index/files/open-index"
import type { Segment } from "@glacis/adapters-index/files/read-segment"
import { journalActs } from "@glacis/adapters-index/firewall/journalled-acts"
import { journalledListings } from "@glacis/adapters-index/packages/journalled-listings"
import { lookupsOver, reading } from "@glacis/adapters-index/policy/lookups"
import { ActJournal } from "@glacis/domain/firewall/act-journal"
import { ApprovalQueue } from "@glacis/domain/firewall/approvals/approval-queue"
import { AuditSink } from "@glacis/domain/firewall/audit/audit-sink"
import { SeatLookup } from "@glacis/domain/firewall/seats/seat-lookup"
import { FlagStore, resolveFlags } from "@glacis/domain/kernel/access/flags"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { unmetered } from "@glacis/domain/kernel/metering/unmetered"
import { Outbox } from "@glacis/domain/notifications/outbox"
import { ListingStore } from "@glacis/domain/packages/registry/registry"
import { registryFactsLayer } from "@glacis/domain/packages/registry/registry-facts"
import { Array as Arrays, Context, Effect, Layer } from "effect"
import { type FindSignals, withFirstArchives } from "../lookup-index/archive-lookups.ts"
import { layoutOf } from "../lookup-index/layout.ts"
import type { Settings } from "../settings/settings.ts"
import { registriesOf } from "./registries.ts"
import { webOf } from "./web.ts"

const needsDatabase = () => Effect.fail(new Unavailable({ detail: "That needs the database" }))

/** Seats are not counted, and acts go to the journal, so no verdict reaches these. */
export const databaseOnly = Context.make(SeatLookup, { terms: needsDatabase }).pipe(
  Context.add(AuditSink, { append: needsDatabase }),
  Context.add(ApprovalQueue, { raise: needsDatabase }),
  Context.add(Outbox, { enqueue: needsDatabase, enqueueUntold: needsDatabase }),
)

/** The ports of the operator's verdicts, over a data directory's index and the listings that wait in its journal. */
export const indexPortsLayer = (settings: Settings, index: LookupIndex, waiting: ReadonlyArray<Segment>) => {
  const { journal } = layoutOf(settings.dataDir)
  const flags = { ...settings.flags, stored: new Map(index.head.flags) }
  const ports = Context.merge(lookupsOver(index, settings.staleAfterDays), databaseOnly).pipe(
    Context.add(FlagStore, {
      current: Effect.succeed({ ...flags, enabled: resolveFlags(flags) }),
      store: needsDatabase,
    }),
    Context.add(ActJournal, (acts) => journalActs(journal, acts)),
  )
  const findSignals: FindSignals = (cveIds) =>
    reading(
      () => new Map(cveIds.flatMap((id) => Arrays.fromNullishOr(index.get("signals", id)).map((found) => [id, found]))),
    )
  const archives = Layer.effectContext(Effect.map(withFirstArchives(settings, findSignals), ({ lookups }) => lookups))
  return Layer.merge(registryFactsLayer, archives).pipe(
    Layer.provide(registriesOf(settings)),
    Layer.provide(Layer.effect(ListingStore, journalledListings(index, waiting, journal))),
    Layer.provideMerge(Layer.mergeAll(webOf(settings), unmetered, Layer.succeedContext(ports))),
  )
}

export type IndexPorts = Layer.Success<ReturnType<typeof indexPortsLayer>>

import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Ecosystem } from "../ecosystem.ts"
import type { Advisory } from "./advisory.ts"
import type { AdvisoryLookup } from "./advisory-lookup.ts"

/** A record that the operator loaded, and that no upstream feed has ever delivered. */
export interface OwnRecord {
  readonly id: string
  readonly modified: string
  readonly ecosystems: ReadonlyArray<Ecosystem>
  readonly packages: ReadonlyArray<string>
}

/**
 * Who is responsible for a record. Once an upstream feed has delivered it, it stays the upstream's, even if the
 * operator loads a later copy.
 */
export type AdvisoryOrigin = "upstream" | "operator"

/** Where a sync puts advisories. It answers lookups too, so that what is read is what was written. */
export class AdvisoryStore extends Context.Service<
  AdvisoryStore,
  AdvisoryLookup["Service"] & {
    /** The records as their feeds gave them. They hold indicator values, and are for the internal plane alone. */
    documents(ids: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<unknown>, Unavailable>
    /** Of two copies of a record the later one stays. Gives the number of records that changed. */
    save(advisories: ReadonlyArray<Advisory>, origin?: AdvisoryOrigin): Effect.Effect<number, Unavailable>
    /** When each of the upstream's records of an ecosystem was modified, in epoch milliseconds, by id. */
    modifiedTimes(ecosystem: Ecosystem): Effect.Effect<ReadonlyMap<string, number>, Unavailable>
    /** Takes records out of one ecosystem, because its feed no longer carries them. */
    remove(ecosystem: Ecosystem, ids: ReadonlyArray<string>): Effect.Effect<void, Unavailable>
    readonly ownRecords: Effect.Effect<ReadonlyArray<OwnRecord>, Unavailable>
    readonly ownCounts: Effect.Effect<ReadonlyMap<Ecosystem, number>, Unavailable>
    /** Makes stored records the operator's. */
    adopt(ids: ReadonlyArray<string>): Effect.Effect<void, Unavailable>
    count(ecosystem: Ecosystem): Effect.Effect<number, Unavailable>
  }
>()("glacis/packages/AdvisoryStore") {}

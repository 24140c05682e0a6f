import { Context, type Effect } from "effect"
import type { Unavailable } from "../../kernel/errors.ts"
import type { Ecosystem } from "../ecosystem.ts"
import type { PackageDossier } from "./assess.ts"

/** A package under its normalised name. Nothing is known of one without an ecosystem. */
export interface LookupKey {
  readonly ecosystem: Ecosystem | undefined
  readonly name: string
}

/** What the advisories say of packages. */
export class AdvisoryLookup extends Context.Service<
  AdvisoryLookup,
  {
    /**
     * One lookup for the whole batch, in its order. A package that no advisory names has no dossier.
     * `compileDossier` makes one of plain records. Keep it for as long as they stand, since it remembers its answers.
     */
    dossiers(keys: ReadonlyArray<LookupKey>): Effect.Effect<ReadonlyArray<PackageDossier | undefined>, Unavailable>
    /** Without any advisory, verdicts are refused: they would call everything clean. */
    readonly isEmpty: Effect.Effect<boolean, Unavailable>
  }
>()("glacis/packages/AdvisoryLookup") {}

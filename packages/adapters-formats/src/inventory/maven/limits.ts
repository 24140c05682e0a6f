import { plural } from "@glacis/domain/kernel/text"
import { Data, Effect } from "effect"

export const maxAncestors = 64
export const maxImportDepth = 64
export const maxTreeDepth = 200
export const maxArtifactsPerModule = 10_000
export const maxModules = 5000
export const maxPublishedPoms = 20_000

/** A dependency is resolved and reported, which takes about as long as this many other declarations. */
export const stepsPerDependency = 25

/** One step is one declaration, counted each time that a module or a POM meets it. */
const maxSteps = { inAll: 5_000_000, forEachOwnPom: 50_000 }

/** `detail` goes on from the name of the POM that was being resolved. */
export class PastLimit extends Data.TaggedError("PastLimit")<{ readonly detail: string }> {}

export const pastLimit = (most: number, thing: string): PastLimit =>
  new PastLimit({ detail: `needs more than the limit of ${plural(most, thing)}` })

/** Bounds the work of a scan, which a few small POMs can multiply through inheritance and imports. */
export class Budget {
  readonly #most: number
  #spent = 0

  constructor(ownPoms = 1) {
    this.#most = maxSteps.inAll + ownPoms * maxSteps.forEachOwnPom
  }

  spend(steps: number): Effect.Effect<void, PastLimit> {
    this.#spent += steps
    return this.#spent > this.#most ? Effect.fail(pastLimit(this.#most, "step")) : Effect.void
  }
}

import { plural } from "@glacis/domain/kernel/text"
import { Data, Effect } from "effect"

export const maxAncestors = 64
export const maxImportDepth = 64
export const maxTreeDepth = 200
export const maxArtifactsPerModule = 10_000
export const maxModules = 5000
export const maxPublishedPoms = 20_000

/** Declarations that one scan may go through, counted each time that a module or a POM meets them. */
const maxDeclarations = { inAll: 3_000_000, forEachOwnPom: 50_000 }

/** `detail` goes on from the name of the POM that was being resolved. */
export class PastLimit extends Data.TaggedError("PastLimit")<{ readonly detail: string }> {}

export const pastLimit = (most: number, thing: string): PastLimit =>
  new PastLimit({ detail: `needs more than the limit of ${plural(most, thing)}` })

/** Bounds the work of a scan, which a few small POMs can multiply through inheritance and imports. */
export class Budget {
  readonly #most: number
  #spent = 0

  constructor(ownPoms = 1) {
    this.#most = maxDeclarations.inAll + ownPoms * maxDeclarations.forEachOwnPom
  }

  spend(declarations: number): Effect.Effect<void, PastLimit> {
    this.#spent += declarations
    return this.#spent > this.#most ? Effect.fail(pastLimit(this.#most, "declaration")) : Effect.void
  }
}

import { Effect, Result } from "effect"
import type { EffectiveEntry } from "./entry.ts"
import { holderKinds, holdersAmong } from "./holders.ts"
import { subjectFault } from "./subject.ts"

/**
 * Makes the test that says why one of these entries can match nothing, or gives null. A user or a team may have gone
 * since it was written, and earlier releases stored whatever they were given.
 */
export const whyInert = Effect.fnUntraced(function* (orgId: string, entries: ReadonlyArray<EffectiveEntry>) {
  const findHolder = yield* holdersAmong(
    orgId,
    entries.flatMap(({ scope_ref }) => scope_ref ?? []),
  )
  return (entry: EffectiveEntry): string | null => {
    const { scope, scope_ref } = entry
    if (scope !== "org" && scope_ref !== null) {
      const holder = findHolder(scope, scope_ref)
      if (Result.isFailure(holder)) return `Its ${holderKinds[scope]} is not in the organisation`
      if (holder.success !== scope_ref) return `It holds the ${holderKinds[scope]}'s name in place of the id`
    }
    return subjectFault(entry)?.errors[0]?.message ?? null
  }
})

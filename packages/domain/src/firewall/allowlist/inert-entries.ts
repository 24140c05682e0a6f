import { Effect, Result } from "effect"
import type { EffectiveEntry } from "./entry.ts"
import { holderKinds, holdersAmong } from "./holders.ts"
import { subjectFault } from "./subject.ts"

/**
 * Makes a function that says why an entry can never match, or gives null. Its user or team may have been removed, and
 * earlier releases stored entries without validating them.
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

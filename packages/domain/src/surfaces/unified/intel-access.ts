import { Schema } from "effect"
import { cveReaders } from "../../intel/cve/cve-access.ts"
import type { Caller } from "../../kernel/access/caller.ts"
import type { Policy } from "../../kernel/access/policy.ts"
import { reaches } from "../../kernel/shaping/tier.ts"
import { Text } from "../../kernel/text.ts"
import { seesSuspects } from "../../policy/facts/malware-view.ts"
import { EntityName } from "./entity.ts"
import type { Viewer } from "./subject.ts"

export const listingPolicy = { flags: ["enable_intel_query_surface"], accepts: cveReaders } as const satisfies Policy

export const queryPolicy = {
  ...listingPolicy,
  quota: { meter: "search" },
  usage: ["intel_query_lookups"],
} as const satisfies Policy

/** Plain text, so that an unknown entity is not found instead of invalid. */
export const EntityInput: Schema.String = Text(100).annotate({ description: EntityName.literals.join(", ") })

/**
 * Fails closed: SUSPECT verdicts are hidden when the entity is not spelt exactly, on the internal plane, and for
 * `--tier` below enterprise.
 */
export const viewerOf = (caller: Caller, typedEntity: string): Viewer => ({
  caller,
  seesSuspects:
    seesSuspects(caller) &&
    caller.plane !== "internal" &&
    Schema.is(EntityName)(typedEntity) &&
    (caller.kind !== "operator" || reaches(caller.audience, "enterprise")),
})

import { Effect, Schema, Struct } from "effect"
import type { Flags } from "../../kernel/access/flags.ts"
import { open, visibleFrom } from "../../kernel/shaping/visibility.ts"
import type { CweIndex } from "./cwe-index.ts"
import { withCatalogue } from "./cwe-row.ts"
import { cwesOf } from "./statistics.ts"
import { Taxonomy, taxonomyOf } from "./taxonomy.ts"
import { WeaknessStore } from "./weakness-store.ts"

const taxonomyNames = ["threat_class", "impact"] as const

export const CweIntel = Schema.Struct({
  ...open({ id: Schema.String, name: Schema.String, description: Schema.String, source: Schema.String }),
  ...visibleFrom("pro", Struct.pick(Taxonomy.fields, taxonomyNames)),
}).annotate({ identifier: "CweIntel" })
type CweIntel = typeof CweIntel.Type

const itemsOf = (index: CweIndex, cweIds: ReadonlyArray<string>): ReadonlyArray<CweIntel> =>
  cwesOf(cweIds)
    .flatMap((cwe) => index.entry(cwe) ?? [])
    .map(({ id, name, description }) => ({
      id: `CWE-${id}`,
      name,
      description,
      source: `MITRE CWE ${index.catalogue.version ?? ""}`.trim(),
      ...Struct.pick(taxonomyOf(index, id), taxonomyNames),
    }))

/** Gives the `cwe_intel` field of a CVE, or no field when the catalogue knows none of its CWEs. */
export const cweIntelViewer = Effect.fnUntraced(function* (flags: Flags) {
  const weaknessStore = yield* WeaknessStore
  const index = flags.has(withCatalogue) ? yield* weaknessStore.cweIndex : undefined
  return (cweIds: ReadonlyArray<string>): { readonly cwe_intel?: ReadonlyArray<CweIntel> } => {
    const items = index === undefined ? [] : itemsOf(index, cweIds)
    return items.length === 0 ? {} : { cwe_intel: items }
  }
})

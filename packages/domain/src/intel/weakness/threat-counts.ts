import { type CweIndex, shortName } from "./cwe-index.ts"
import type { Counts, CweStatistics } from "./statistics.ts"
import { taxonomyOf } from "./taxonomy.ts"

export type Dimension = "threat_class" | "impact" | "owasp"

/** The key of a group in `CweStatistics.byGroup`. An OWASP category goes by its id. */
export const groupKey = (dimension: Dimension, name: string): string => `${dimension}:${name}`

export const groupsOf = (index: CweIndex, cwe: string): ReadonlyArray<string> => {
  const { threat_class, impact } = taxonomyOf(index, cwe)
  const owasp = index.owaspEditions
    .flatMap(({ id }) => index.categoriesOfView(id))
    .filter(({ memberIds }) => memberIds.includes(cwe))
  return [
    groupKey("threat_class", threat_class),
    groupKey("impact", impact),
    ...owasp.map(({ id }) => groupKey("owasp", id)),
  ]
}

export interface NamedCounts extends Counts {
  readonly name: string
}

export const groupsIn = ({ byGroup }: CweStatistics, dimension: Dimension): ReadonlyArray<NamedCounts> => {
  const prefix = groupKey(dimension, "")
  return Object.entries(byGroup)
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, counts]) => ({ ...counts, name: key.slice(prefix.length) }))
}

/** All that the threat frequencies are made from, so that it can outlive the catalogue and the CVEs. */
export interface ThreatCounts {
  readonly generatedAt: string
  readonly classified: Counts
  readonly groups: Readonly<Record<Dimension, ReadonlyArray<NamedCounts>>>
}

export const threatCountsOf = (index: CweIndex, statistics: CweStatistics): ThreatCounts => ({
  generatedAt: statistics.generatedAt,
  classified: statistics.classified,
  groups: {
    threat_class: groupsIn(statistics, "threat_class"),
    impact: groupsIn(statistics, "impact"),
    owasp: index.categoriesOfView(index.owaspEditions[0]?.id ?? "").flatMap((category) => {
      const counts = statistics.byGroup[groupKey("owasp", category.id)]
      return counts === undefined ? [] : [{ ...counts, name: shortName(category) }]
    }),
  },
})

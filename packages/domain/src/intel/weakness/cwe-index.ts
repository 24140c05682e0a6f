import type { CweCatalogue, CweGroup, Weakness } from "./catalogues.ts"

const researchView = "1000"

/** A view that is published anew in some years. */
export interface Edition extends CweGroup {
  readonly year: number
}

export interface CweIndex {
  readonly catalogue: CweCatalogue
  readonly weakness: (cwe: string) => Weakness | undefined
  /** NVD also classifies by category. */
  readonly entry: (cwe: string) => Weakness | CweGroup | undefined
  /** The weakness, then its primary parents up to a pillar. */
  readonly lineage: (cwe: string) => ReadonlyArray<Weakness>
  readonly categoriesOfView: (viewId: string) => ReadonlyArray<CweGroup>
  readonly categoryIn: (viewId: string, cwe: string) => CweGroup | undefined
  /** The latest first. */
  readonly owaspEditions: ReadonlyArray<Edition>
  /** The latest first. Members are in the order of their rank. */
  readonly top25Editions: ReadonlyArray<Edition>
}

const editionsOf = (views: ReadonlyArray<CweGroup>, title: RegExp): ReadonlyArray<Edition> =>
  views
    .map((view) => ({ ...view, year: Number(title.exec(view.name)?.[1]) }))
    .filter(({ year }) => year >= 2017)
    .toSorted((a, b) => b.year - a.year || Number(b.id) - Number(a.id))

const byId = <Entry extends { readonly id: string }>(entries: ReadonlyArray<Entry>): ReadonlyMap<string, Entry> =>
  new Map(entries.map((entry) => [entry.id, entry]))

export const indexCwes = (catalogue: CweCatalogue): CweIndex => {
  const [weaknesses, categories] = [byId(catalogue.weaknesses), byId(catalogue.categories)]
  const ofView = new Map(
    catalogue.views.map(({ id, memberIds }) => [id, memberIds.flatMap((member) => categories.get(member) ?? [])]),
  )
  const categoriesOfView = (viewId: string): ReadonlyArray<CweGroup> => ofView.get(viewId) ?? []
  return {
    catalogue,
    weakness: (cwe) => weaknesses.get(cwe),
    entry: (cwe) => weaknesses.get(cwe) ?? categories.get(cwe),
    lineage: (cwe) => {
      // Iterating a Set also visits what is added meanwhile, and stops on a cycle of parents.
      const line = new Set([cwe])
      for (const id of line) {
        line.add(
          weaknesses.get(id)?.parents.find(({ viewId, primary }) => primary && viewId === researchView)?.id ?? id,
        )
      }
      return [...line].flatMap((id) => weaknesses.get(id) ?? [])
    },
    categoriesOfView,
    categoryIn: (viewId, cwe) => categoriesOfView(viewId).find(({ memberIds }) => memberIds.includes(cwe)),
    owaspEditions: editionsOf(catalogue.views, /OWASP Top Ten.*\((\d{4})\)/),
    top25Editions: editionsOf(catalogue.views, /(\d{4}) CWE Top 25/),
  }
}

/** "OWASP Top Ten 2021 Category A03:2021 - Injection" gives "A03:2021 - Injection". */
export const shortName = ({ name }: CweGroup): string =>
  name.replace(/^(OWASP Top Ten \d{4} Category|Comprehensive Categorization:) /, "")

export const rankIn = (edition: Edition | undefined, cwe: string): number | null =>
  (edition?.memberIds.indexOf(cwe) ?? -1) + 1 || null

/** CWE ids are bare numbers here: weaknesses, categories and views share one range of them. */
export const cweNumberOf = (text: string): string | undefined => /^(?:CWE-)?0*([1-9]\d{0,8})$/i.exec(text.trim())?.[1]

export const cweUrl = (cwe: string): string => `https://cwe.mitre.org/data/definitions/${cwe}.html`

export interface Weakness {
  readonly id: string
  readonly name: string
  /** Such as XSS. */
  readonly otherNames?: ReadonlyArray<string>
  readonly description: string
  readonly extendedDescription: string | null
  readonly abstraction: string | null
  readonly status: string | null
  readonly likelihood: string | null
  readonly parents: ReadonlyArray<{ readonly id: string; readonly viewId: string; readonly primary: boolean }>
  readonly capecIds: ReadonlyArray<string>
  /** The technical impacts, in the catalogue's words. */
  readonly impacts: ReadonlyArray<string>
}

/** A category or a view. */
export interface CweGroup {
  readonly id: string
  readonly name: string
  readonly description: string
  readonly status: string | null
  readonly memberIds: ReadonlyArray<string>
}

export interface CweCatalogue {
  readonly version: string | null
  readonly date: string | null
  readonly weaknesses: ReadonlyArray<Weakness>
  readonly categories: ReadonlyArray<CweGroup>
  readonly views: ReadonlyArray<CweGroup>
}

export interface Technique {
  readonly id: string
  readonly name: string
  readonly tactics: ReadonlyArray<string>
  readonly url: string
}

/** One domain of ATT&CK, such as enterprise or ICS. */
export interface AttackMatrix {
  readonly version: string
  readonly date: string
  /** The current ones, without sub-techniques. */
  readonly techniques: ReadonlyArray<Technique>
  /** From a revoked technique to the one that took its place. */
  readonly successors: Readonly<Record<string, string>>
}

/** A CAPEC pattern: the link between weaknesses and techniques. */
export interface AttackPattern {
  readonly id: string
  readonly cwes: ReadonlyArray<string>
  readonly techniqueIds: ReadonlyArray<string>
}

export interface PatternCatalogue {
  readonly date: string
  readonly patterns: ReadonlyArray<AttackPattern>
}

/** Techniques that analysts have assigned to a CVE. */
export interface Mapping {
  readonly cveId: string
  readonly techniqueIds: ReadonlyArray<string>
}

export interface MappingSet {
  readonly date: string | null
  readonly mappings: ReadonlyArray<Mapping>
}

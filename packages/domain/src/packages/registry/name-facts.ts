import type { Registries, RegistryKey } from "./registry.ts"

/** What a package's name and the settings tell, before any registry is asked. */
export interface NameFacts {
  /** The operator named it as the company's own. */
  readonly isPrivate?: boolean | undefined
  /** Whether a report on the public package of this name is about another package. */
  readonly namesake?: "certain" | "possible" | undefined
  /** The popular name that this one resembles; null for none, and undefined when that cannot be told. */
  readonly imitates?: string | null | undefined
}

/** Only the operator can declare a package private. If a project could, it could waive the rules for any scope. */
export const nameFactsOf = (
  registries: Registries["Service"],
  lookalike: (key: RegistryKey) => NameFacts["imitates"],
  key: RegistryKey,
  home = registries.homeOf(key),
): NameFacts => {
  const isElsewhere = home !== undefined && home.chosenBy !== "default"
  if (registries.isPrivate(key))
    return { isPrivate: true, namesake: isElsewhere ? "certain" : "possible", imitates: null }
  return { namesake: isElsewhere ? "possible" : undefined, imitates: lookalike(key) }
}

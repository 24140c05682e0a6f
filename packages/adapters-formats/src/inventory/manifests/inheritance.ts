import { Array as Arrays } from "effect"
import type { CatalogEntry, Dependency } from "./manifest.ts"
import type { ManifestFile } from "./read-manifest.ts"
import { withVariables } from "./variables.ts"

interface Index {
  readonly catalog: Readonly<Record<string, ReadonlyArray<CatalogEntry>>>
  readonly variables: Readonly<Record<string, ReadonlyArray<readonly [string, string]>>>
}

const mostMeanings = 64

/** Keys open with a colon, so that none is a property of every object. */
export const indexVersions = ({ catalog = [], variables = [] }: ManifestFile): Index => ({
  catalog: Arrays.groupBy(catalog, ({ catalogKey }) => `:${catalogKey}`),
  variables: Arrays.groupBy(variables, ([name]) => `:${name}`),
})

/** The versions that a manifest gets from catalogs and variables, its own and those of others. */
export class Inheritance {
  readonly #manifest: ManifestFile
  readonly #generations: ReadonlyArray<ReadonlyArray<ManifestFile>>
  readonly #indexOf: typeof indexVersions

  /** `generations` are nearest first, and the first holds the manifest itself. */
  constructor(
    manifest: ManifestFile,
    generations: ReadonlyArray<ReadonlyArray<ManifestFile>>,
    indexOf: typeof indexVersions,
  ) {
    this.#manifest = manifest
    this.#generations = generations
    this.#indexOf = indexOf
  }

  /** The dependency as the catalogs resolve it. There are several results when catalog entries are conditional. */
  meaningsOf(dependency: Dependency): ReadonlyArray<Dependency> {
    const entries = this.#entriesFor(dependency.catalogKey)
    // A version that is forced on a package outranks that of its alias.
    const forced = dependency.isAlias ? entries.flatMap(({ name }) => this.#entriesFor(name)) : []
    const meanings = [forced, entries].find(({ length }) => length > 0) ?? [dependency]
    return meanings.map((meant) => withVariables(meant, (variable) => this.#valuesOf(variable)))
  }

  /** Whether the dependency's version is set in a file that is not available. */
  lacks(dependency: Dependency): boolean {
    return this.meaningsOf(dependency).some(({ wanted, accepts, catalogKey }) =>
      wanted ? accepts === undefined : catalogKey !== undefined && this.#entriesFor(catalogKey).length === 0,
    )
  }

  /** One dependency for each pin, which accepts any of the versions that the pin can resolve to. */
  pins(): ReadonlyArray<Dependency> {
    return (this.#manifest.pins ?? []).map((pin) => {
      const meanings = this.meaningsOf(pin)
      const accepts = (version: string) => meanings.some((meant) => meant.accepts?.(version) ?? true)
      return { name: meanings[0]?.name ?? pin.name, accepts }
    })
  }

  #entriesFor(key: string | undefined): ReadonlyArray<Dependency> {
    let entries: ReadonlyArray<Dependency> = []
    for (const generation of key === undefined ? [] : this.#generations) {
      entries = [
        ...entries,
        ...generation.flatMap((each) =>
          (this.#indexOf(each).catalog[`:${key}`] ?? [])
            .slice(0, mostMeanings)
            .filter(({ isOwn }) => !isOwn || each === this.#manifest),
        ),
      ]
      if (entries.some(({ isConditional }) => !isConditional)) break
    }
    return entries
  }

  #valuesOf(variable: string): ReadonlyArray<string> {
    for (const generation of this.#generations) {
      const settings = generation.flatMap((each) =>
        (this.#indexOf(each).variables[`:${variable}`] ?? []).slice(0, mostMeanings),
      )
      if (settings.length > 0) return settings.map(([, value]) => value)
    }
    return []
  }
}

import { Effect, Schema } from "effect"
import { type DomainError, invalidField, NotFound } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { Deterministic } from "./deterministic.ts"
import type { PackageSubject, Viewer } from "./subject.ts"

export const EntityName = Schema.Literals([
  "cve",
  "cwe",
  "vendor",
  "product",
  "library",
  "library_version",
  "malware",
  "cpe",
])
export type EntityName = typeof EntityName.Type

/** The description of one item of an entity, before it is wrapped in an envelope and shaped. */
export interface Description {
  readonly id: string
  readonly deterministic: Deterministic
  /** The feeds that it reads, loaded or not. */
  readonly feeds: ReadonlyArray<string>
  /** This instance's own sources, such as a scan, each with its time. */
  readonly findings?: ReadonlyMap<string, number>
  /** The package, which opinions and expanded blocks are about. */
  readonly subject?: PackageSubject
}

export const termNames = ["q", "vendor", "product", "purl"] as const

/** None is blank. */
export type SearchTerms = Readonly<Partial<Record<(typeof termNames)[number], string | undefined>>>

export interface Matches extends Page<Description> {
  readonly totalCapped?: boolean
}

export interface Entity<R> {
  readonly get: (id: string, viewer: Viewer) => Effect.Effect<Description, DomainError, R>
  /** Those that its search understands. */
  readonly terms: ReadonlyArray<keyof SearchTerms>
  readonly search: (terms: SearchTerms, page: PageRequest, viewer: Viewer) => Effect.Effect<Matches, DomainError, R>
}

export const entityNamed = (typed: string): Effect.Effect<EntityName, NotFound> => {
  const name = EntityName.literals.find((known) => known === typed.toLowerCase())
  return name === undefined
    ? Effect.fail(new NotFound({ detail: `Unknown entity. Expected one of ${EntityName.literals.join(", ")}` }))
    : Effect.succeed(name)
}

/** An entity that cannot be listed: its search is a get of the id that the terms spell. */
export const exactEntity = <R, Finding>(
  terms: Entity<R>["terms"],
  idOf: (terms: SearchTerms) => Effect.Effect<string | undefined, DomainError, Finding>,
  get: Entity<R>["get"],
): Entity<R | Finding> => ({
  get,
  terms,
  search: Effect.fnUntraced(
    function* (given, _page, viewer) {
      const id = yield* idOf(given)
      if (id === undefined) return yield* invalidField("q", `Expected ${terms.join(" or ")}`)
      return { items: [yield* get(id, viewer)], total: 1 }
    },
    Effect.catchTag("NotFound", () => Effect.succeed({ items: [], total: 0 })),
  ),
})

import { Effect, Result } from "effect"
import { isPrerelease } from "../../packages/advisories/upgrades.ts"
import { conventions } from "../../packages/ecosystem.ts"
import type { VersionScheme } from "../../packages/versions/scheme.ts"
import { readVersion, type Version } from "../../packages/versions/version.ts"
import type { NotInCatalogue, PublishedVersion, ReleaseCatalogue, ReleaseMetadata } from "./catalogue.ts"
import type { FixableEcosystem } from "./project.ts"
import type { Standing } from "./risk.ts"
import { keyOf, type Release, type Tree } from "./tree.ts"

/** Gives one standing for each release, in their order. */
export type Judge<E> = (releases: ReadonlyArray<Release>) => Effect.Effect<ReadonlyArray<Standing>, E>

export interface Candidate extends Version {
  readonly deprecated: boolean
  readonly prerelease: boolean
}

const requestsAtOnce = 16

/**
 * What the registry and the policy have said so far. The planner is a plain function over this. Where it asks what is
 * not known yet, it gets a harmless stand-in and the question is noted; the caller drops that result, has all the noted
 * questions answered in one batch, and plans again. So a plan takes tens of calls to a server instead of thousands.
 */
export class Knowledge {
  readonly scheme: VersionScheme
  /** Rises with each stand-in that is given out. */
  guesses = 0
  private readonly versions = new Map<string, Result.Result<ReadonlyArray<Candidate>, NotInCatalogue>>()
  private readonly metadata = new Map<string, Result.Result<ReleaseMetadata, NotInCatalogue>>()
  private readonly standings: Map<string, Standing>
  private readonly answered = new WeakMap<object, Map<string, Tree>>()
  private waiting = new WeakMap<object, Set<string>>()
  private readonly open = {
    versions: new Set<string>(),
    metadata: new Map<string, Release>(),
    standings: new Map<string, Release>(),
  }

  constructor(ecosystem: FixableEcosystem, standings: ReadonlyMap<string, Standing>) {
    this.scheme = conventions[ecosystem].versions
    this.standings = new Map(standings)
  }

  private guess<A>(standIn: A): A {
    this.guesses++
    return standIn
  }

  /** Ascending. Empty if the registry does not tell. */
  versionsOf(name: string): ReadonlyArray<Candidate> {
    const known = this.versions.get(name)
    if (known !== undefined) return Result.getOrElse(known, () => [])
    this.open.versions.add(name)
    return this.guess([])
  }

  /** Undefined if the registry does not tell. */
  metadataOf(release: Release): ReleaseMetadata | undefined {
    const known = this.metadata.get(keyOf(release))
    if (known !== undefined) return Result.getOrUndefined(known)
    this.open.metadata.set(keyOf(release), release)
    return this.guess({ needs: [] })
  }

  standingOf(release: Release): Standing {
    const known = this.standings.get(keyOf(release))
    if (known !== undefined) return known
    this.open.standings.set(keyOf(release), release)
    return this.guess({ findings: [] })
  }

  /** Why the registry told nothing of this package, or of this release. */
  failureOf(release: Release): string | undefined {
    const answers = [this.versions.get(release.name), this.metadata.get(keyOf(release))]
    return answers.flatMap((answer) => (answer?._tag === "Failure" ? [answer.failure.detail] : []))[0]
  }

  /** The items that pass a test. Past the first that is not known yet, it looks as far again, and at 8 at least. */
  *passing<A>(items: ReadonlyArray<A>, passes: (item: A) => boolean): Generator<A> {
    for (const [index, item] of items.entries()) {
      const before = this.guesses
      const passed = passes(item)
      if (this.guesses > before) {
        for (const next of items.slice(index + 1, 2 * index + 8)) passes(next)
        return yield item
      }
      if (passed) yield item
    }
  }

  /** Many findings lead to the same move of one tree. It is worked out once, or once a round while it lacks answers. */
  remember(tree: Tree, move: string, compute: () => Tree | undefined): Tree | undefined {
    const known = this.answered.get(tree)?.get(move)
    if (known !== undefined) return known
    if (this.waiting.get(tree)?.has(move)) return this.guess(undefined)
    const before = this.guesses
    const moved = compute()
    if (this.guesses > before) this.waiting.set(tree, (this.waiting.get(tree) ?? new Set<string>()).add(move))
    else if (moved !== undefined)
      this.answered.set(tree, (this.answered.get(tree) ?? new Map<string, Tree>()).set(move, moved))
    return moved
  }

  private toCandidates(published: ReadonlyArray<PublishedVersion>): ReadonlyArray<Candidate> {
    return published
      .flatMap(({ version: text, deprecated = false }) => {
        const version = readVersion(this.scheme, text)
        return version ? [{ ...version, deprecated, prerelease: isPrerelease(this.scheme, version) }] : []
      })
      .sort((a, b) => this.scheme.compare(a.parsed, b.parsed))
  }

  /** Has the noted questions answered. */
  learn<E>(catalogue: ReleaseCatalogue, judge: Judge<E>): Effect.Effect<void, E> {
    const { versions, metadata, standings } = this.open
    const asked = [...standings.values()]
    const requests = [
      ...[...versions].map((name) =>
        catalogue.versionsOf(name).pipe(
          Effect.map((published) => this.toCandidates(published)),
          Effect.result,
          Effect.map((answer) => void this.versions.set(name, answer)),
        ),
      ),
      ...[...metadata].map(([key, release]) =>
        Effect.map(Effect.result(catalogue.metadataOf(release)), (answer) => void this.metadata.set(key, answer)),
      ),
    ]
    for (const questions of [versions, metadata, standings]) questions.clear()
    this.waiting = new WeakMap()
    const verdicts = Effect.map(asked.length === 0 ? Effect.succeed([]) : judge(asked), (answers) => {
      for (const [index, release] of asked.entries())
        this.standings.set(keyOf(release), answers[index] ?? { findings: [], stop: "it got no verdict" })
    })
    return Effect.asVoid(
      Effect.all([Effect.all(requests, { concurrency: requestsAtOnce }), verdicts], { concurrency: 2 }),
    )
  }
}

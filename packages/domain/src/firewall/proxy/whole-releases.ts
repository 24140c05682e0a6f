import { Array as Arrays, Effect, Order } from "effect"
import type { DomainError } from "../../kernel/errors.ts"
import { ask, type Checkpoint } from "./enforcement.ts"
import { type PackageIndex, PackageIndexes, type Pin } from "./package-index.ts"
import { withProofOfAge } from "./prove-age.ts"
import { bestFirst, isStable } from "./select.ts"
import type { Offer, Ruling } from "./verdicts.ts"

/**
 * A release that pins a refused one cannot be installed whole. With an optional pin it would even install, without
 * its binary, and leave a lockfile that no longer does. So it is left out, and a range takes an older one.
 */

/** A pin that is refused, and why. */
interface Obstacle extends Ruling {
  readonly name: string
  readonly optional: boolean
}

const deepest = 3
const linesChecked = 3
const mostSteps = 10

/** Each pin is judged once for a listing, however many releases share it. */
const obstacleFinder = <R>(checkpoint: Checkpoint<R>) => {
  type Search = Effect.Effect<Obstacle | undefined, DomainError, R | PackageIndexes>
  const searches = new Map<string, Search>()

  const search = Effect.fnUntraced(function* ({ name, version, optional }: Pin, depth: number) {
    const key = { ecosystem: "npm", name } as const
    const indexes = yield* PackageIndexes
    const file = `${name.replace(/^@.*\//, "")}-${version}.tgz`
    // The client will hear of a registry's trouble when it asks for this package itself.
    const index = yield* Effect.orElseSucceed(indexes.open(key, file), () => undefined)
    const located = index?.locate(file)
    if (index === undefined || located === undefined) return undefined
    const [ruling] = (yield* ask(checkpoint, "screen", key, [yield* withProofOfAge(key, located)])).rulings
    const obstacle = ruling ? { ...ruling, name, optional } : yield* among(index.pinsOf(version), depth + 1)
    return obstacle && { ...obstacle, optional }
  })

  const searchOnce = Effect.fnUntraced(function* (pin: Pin, depth: number) {
    const id = `${pin.name}@${pin.version} ${depth}`
    const known = searches.get(id) ?? (yield* Effect.cached(search(pin, depth)))
    searches.set(id, known)
    return yield* known
  })

  const among = (pins: ReadonlyArray<Pin>, depth: number): Search =>
    depth > deepest || pins.length === 0
      ? Effect.undefined
      : Effect.map(
          Effect.forEach(pins, (pin) => searchOnce(pin, depth), { concurrency: 16 }),
          (found) => found.find((each) => each?.optional) ?? found.find((each) => each !== undefined),
        )

  return (pins: ReadonlyArray<Pin>) => among(pins, 1)
}

/** The versions that one caret range can take. */
const lineOf = (version: string): string => /^(?:0\.)*\d+/.exec(version)?.[0] ?? ""

/** Each line's releases, best first; the line of `latest` and those with the newest releases come first. */
const likelyLines = ({ tags }: PackageIndex, allowed: ReadonlyArray<Offer>) => {
  const stable = bestFirst("npm", allowed).filter(({ version }) => isStable("npm", version))
  const lines = Object.values(Arrays.groupBy(stable, ({ version }) => ` ${lineOf(version)}`))
  const recency = ([{ version, published_at = 0 }]: Arrays.NonEmptyReadonlyArray<Offer>): number =>
    lineOf(version) === lineOf(tags.latest ?? "") ? Number.POSITIVE_INFINITY : published_at
  return Arrays.sortWith(lines, (line) => -recency(line), Order.Number).slice(0, linesChecked)
}

const toRuling = ({ file, version }: Offer, { name, optional: _optional, ...ruling }: Obstacle): Ruling => ({
  ...ruling,
  file,
  version,
  recommended_version: undefined,
  reason: `It needs ${name}@${ruling.version}: ${ruling.reason}`,
  needs: { name, version: ruling.version },
})

/** Rules on the best allowed releases that cannot be installed whole. */
export const brokenReleases = Effect.fnUntraced(function* <R>(
  checkpoint: Checkpoint<R>,
  index: PackageIndex,
  refusals: ReadonlyArray<Ruling>,
) {
  if (!index.hasPins) return []
  const refused = new Set(refusals.map(({ file }) => file))
  const obstacleAmong = obstacleFinder(checkpoint)
  const inLine = Effect.fnUntraced(function* (line: ReadonlyArray<Offer>) {
    const broken: Array<readonly [Offer, Obstacle]> = []
    for (const offer of line.slice(0, mostSteps)) {
      const obstacle = yield* obstacleAmong(index.pinsOf(offer.version))
      if (obstacle === undefined) return broken
      broken.push([offer, obstacle])
    }
    // With nothing to fall back to, the pin's own refusal says more, and an override of the pin still works.
    return broken.filter(([, { optional, passes_at }]) => optional && passes_at !== null)
  })
  const allowed = index.offers.filter(({ file }) => !refused.has(file))
  const broken = yield* Effect.forEach(likelyLines(index, allowed), inLine, { concurrency: "unbounded" })
  return broken.flat().map(([offer, obstacle]) => toRuling(offer, obstacle))
})

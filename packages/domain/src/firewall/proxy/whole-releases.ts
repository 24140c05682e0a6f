import { Array as Arrays, Effect, Order } from "effect"
import type { DomainError } from "../../kernel/errors.ts"
import { type ProxiedEcosystem, proxiedEcosystems } from "./ecosystems.ts"
import { ask, type Enforcement } from "./enforcement.ts"
import { type PackageIndex, PackageIndexes, type Pin, type ProxiedPackage } from "./package-index.ts"
import { withProofOfAge } from "./prove-age.ts"
import { bestFirst, isStable } from "./select.ts"
import type { FileVerdict, ReleaseFile } from "./verdicts.ts"

/**
 * A release that pins a refused one cannot be installed whole. If the pin is optional, it installs without its binary
 * and leaves a broken lockfile. So it is left out of the listing, and a range takes an older release.
 */

/** A pin that is refused, and why. */
interface Obstacle extends FileVerdict {
  readonly name: string
  readonly optional: boolean
}

const deepest = 3
const linesChecked = 3
const mostSteps = 10

/** Each pin is judged once for a listing, however many releases share it. */
const obstacleFinder = <R>(enforcement: Enforcement<R>, ecosystem: ProxiedEcosystem) => {
  type Search = Effect.Effect<Obstacle | undefined, DomainError, R | PackageIndexes>
  const searches = new Map<string, Search>()

  const search = Effect.fnUntraced(function* ({ name, version, optional }: Pin, depth: number) {
    const key = { ecosystem, name }
    const indexes = yield* PackageIndexes
    const file = proxiedEcosystems[ecosystem].soleFileOf(name, version)
    if (file === undefined) return undefined
    // The client will hear of a registry's trouble when it asks for this package itself.
    const index = yield* Effect.orElseSucceed(indexes.open(key, file), () => undefined)
    const located = index?.locate(file)
    if (index === undefined || located === undefined) return undefined
    const [verdict] = (yield* ask(enforcement, "screen", key, [yield* withProofOfAge(key, located)])).rulings
    const obstacle = verdict ? { ...verdict, name, optional } : yield* among(index.pinsOf(version), depth + 1)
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
const likelyLines = (ecosystem: ProxiedEcosystem, { tags }: PackageIndex, allowed: ReadonlyArray<ReleaseFile>) => {
  const stable = bestFirst(ecosystem, allowed).filter(({ version }) => isStable(ecosystem, version))
  const lines = Object.values(Arrays.groupBy(stable, ({ version }) => ` ${lineOf(version)}`))
  const recency = ([{ version, published_at = 0 }]: Arrays.NonEmptyReadonlyArray<ReleaseFile>): number =>
    lineOf(version) === lineOf(tags.latest ?? "") ? Number.POSITIVE_INFINITY : published_at
  return Arrays.sortWith(lines, (line) => -recency(line), Order.Number).slice(0, linesChecked)
}

const toFileVerdict = (
  { file, version }: ReleaseFile,
  { name, optional: _optional, ...verdict }: Obstacle,
): FileVerdict => ({
  ...verdict,
  file,
  version,
  recommended_version: undefined,
  reason: `It needs ${name}@${verdict.version}: ${verdict.reason}`,
  needs: { name, version: verdict.version },
})

/** Verdicts that leave out those of the best allowed releases that pin a refused one. */
export const brokenReleases = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  { ecosystem }: ProxiedPackage,
  index: PackageIndex,
  refusals: ReadonlyArray<FileVerdict>,
) {
  if (!index.hasPins) return []
  const refused = new Set(refusals.map(({ file }) => file))
  const obstacleAmong = obstacleFinder(enforcement, ecosystem)
  const inLine = Effect.fnUntraced(function* (line: ReadonlyArray<ReleaseFile>) {
    const broken: Array<readonly [ReleaseFile, Obstacle]> = []
    for (const releaseFile of line.slice(0, mostSteps)) {
      const obstacle = yield* obstacleAmong(index.pinsOf(releaseFile.version))
      if (obstacle === undefined) return broken
      broken.push([releaseFile, obstacle])
    }
    // With nothing to fall back to, the pin's own refusal says more, and an override of the pin still works.
    return broken.filter(([, { optional, passes_at }]) => optional && passes_at !== null)
  })
  const allowed = index.files.filter(({ file }) => !refused.has(file))
  const broken = yield* Effect.forEach(likelyLines(ecosystem, index, allowed), inLine, { concurrency: "unbounded" })
  return broken.flat().map(([releaseFile, obstacle]) => toFileVerdict(releaseFile, obstacle))
})

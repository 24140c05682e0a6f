import {
  compareLists,
  compareNumbers,
  compareValues,
  dottedNumbers,
  dropTrailing,
  type Segment,
  segmentOrder,
  toSegment,
  type VersionScheme,
} from "./scheme.ts"

const pep440 = new RegExp(
  [
    "^v?(?:(?<epoch>\\d+)!)?(?<release>\\d+(?:\\.\\d+)*)",
    "(?:[-_.]?(?<phase>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<pre>\\d*))?",
    "(?:-(?<barePost>\\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\\d*))?",
    "(?:[-_.]?dev[-_.]?(?<dev>\\d*))?",
    "(?:\\+(?<local>[a-z\\d]+(?:[-_.][a-z\\d]+)*))?$",
  ].join(""),
)

interface PypiVersion {
  /** -1 for a version from before PEP 440, which sorts below all others and by `tail` alone. */
  readonly epoch: bigint
  readonly release: ReadonlyArray<bigint>
  /** Phase, its number, post-release, whether it is past development, development number. */
  readonly stage: ReadonlyArray<bigint>
  readonly tail: ReadonlyArray<Segment>
}

const phases = { development: 0n, alpha: 1n, beta: 2n, candidate: 3n, final: 4n }

const phaseOf = (label: string): bigint =>
  label.startsWith("a") ? phases.alpha : label.startsWith("b") ? phases.beta : phases.candidate

const legacySpellings = new Map([
  ["pre", "c"],
  ["preview", "c"],
  ["rc", "c"],
  ["dev", "@"],
  ["-", "final-"],
])

/** The order that setuptools gave to any text. */
const legacySegments = (text: string): ReadonlyArray<Segment> => {
  let segments: ReadonlyArray<Segment> = []
  for (const word of [...(text.match(/\d+|[a-z]+|-|[^\da-z.-]+/g) ?? []), "final"]) {
    const segment = toSegment(legacySpellings.get(word) ?? word)
    if (typeof segment === "string") {
      if (segment < "final") segments = dropTrailing(segments, (last) => last === "final-")
      segments = dropTrailing(segments, (last) => last === 0n)
    }
    segments = [...segments, segment]
  }
  return segments
}

/** Most versions are numbers alone, and an advisory lists hundreds. */
const numbersAlone = /^\d+(?:\.\d+)*$/
const finalStage = [phases.final, 0n, -1n, 1n, 0n]

const parse = (text: string): PypiVersion => {
  if (numbersAlone.test(text)) return { epoch: 0n, release: dottedNumbers(text), stage: finalStage, tail: [] }
  const lowerCase = text.toLowerCase()
  const parts = pep440.exec(lowerCase)?.groups
  if (parts === undefined) return { epoch: -1n, release: [], stage: [], tail: legacySegments(lowerCase) }
  const { epoch = "0", release = "", phase, pre = "0", barePost, post = barePost, dev, local } = parts
  const unlabelled = post === undefined && dev !== undefined ? phases.development : phases.final
  return {
    epoch: BigInt(epoch),
    release: dottedNumbers(release),
    stage: [
      phase === undefined ? unlabelled : phaseOf(phase),
      BigInt(pre),
      BigInt(post ?? -1),
      BigInt(dev === undefined),
      BigInt(dev ?? 0),
    ],
    tail: local?.split(/[-_.]/).map(toSegment) ?? [],
  }
}

const compareTail = segmentOrder("below numbers")

export const pypiVersion: VersionScheme<PypiVersion> = {
  isWellFormed: (text) => pep440.test(text.toLowerCase()),
  // A local version, such as 1.0+cpu, is somebody's build of 1.0.
  releaseOf: (version) => (version.tail.length === 0 ? version : { ...version, tail: [] }),
  parse,
  compare: (a, b) =>
    compareValues(a.epoch, b.epoch) ||
    compareNumbers(a.release, b.release) ||
    compareNumbers(a.stage, b.stage) ||
    compareLists(a.tail, b.tail, compareTail),
}
